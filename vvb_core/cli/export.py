"""`vvb export`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.analysis import RetiredOption
from vvb_core.cli.console import note, print_table
from vvb_core.cli.figures import figures
from vvb_core.cli.generate import prompts
from vvb_core.cli.materials import materials
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, WorkspaceOption
from vvb_core.cli.paper import paper
from vvb_core.cli.sheet import sheet
from vvb_core.cli.site import site
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted

app = typer.Typer(no_args_is_help=True, help="Write figures and other files for use elsewhere.")
app.command()(figures)
app.command()(materials)
app.command()(paper)
app.command()(prompts)
app.command()(sheet)
app.command()(site)


@app.command()
def votes(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The file to write: .json.gz or .json.")
    ] = Path("votes.json.gz"),
    evaluation: EvaluationOption = None,
    include_retired: RetiredOption = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write an evaluation's votes in the format of the authors' votes.json.gz."""
    from vvb_core.reports.votes import export_votes
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    destination = Destination(out, force=force)
    written = export_votes(
        Workspace(workspace), destination, evaluation, include_retired=include_retired
    )
    print(
        f"Wrote the votes of {written.evaluation} on {counted(written.samples, 'sample')} to {out}."
    )
    for notice in written.notices:
        note(notice)


@app.command()
def parquet(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")] = Path(
        "parquet"
    ),
    include_retired: RetiredOption = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write every table and view of the results, and the stored calls, as Parquet."""
    from vvb_core.reports.parquet import export_parquet
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    destination = Destination(out, force=force)
    written = export_parquet(Workspace(workspace), destination, include_retired=include_retired)
    print_table(("File", "Rows"), ((out / name, f"{n:,}") for name, n in written.rows.items()))
    if written.retired_left_out:
        left_out = counted(written.retired_left_out, "removed or replaced scenario")
        note(f"Left out {left_out}, with any samples and votes. --include-retired keeps them.")
