"""`vvb export`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.analysis import PublishedOption, RetiredOption
from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_table, progress_bar
from vvb_core.cli.figures import figures
from vvb_core.cli.generate import prompts
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted

app = typer.Typer(no_args_is_help=True, help="Write figures and other files for use elsewhere.")
app.command()(figures)
app.command()(prompts)


@app.command()
def site(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier export.")
    ],
    published: PublishedOption = False,
    evaluation: EvaluationOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the presentation as a site that opens with no server and no network."""
    from vvb_core.reports.site import export_site
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        written = export_site(
            Workspace(workspace), folder, evaluation, published=published, progress=progress
        )
    print(f"{written.source}.")
    steps, images = counted(written.steps, "step"), counted(written.images, "image")
    print(f"Wrote {steps} and {images}. Open {written.index} in a browser.")
    for problem in written.problems:
        note(problem)
    if written.problems:
        raise typer.Exit(EXIT_INCOMPLETE)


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
