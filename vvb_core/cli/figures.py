"""`vvb export figures`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.analysis import PublishedOption, RetiredOption, chosen_analysis
from vvb_core.cli.console import EXIT_INCOMPLETE, note, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, JudgeOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted

_FOLDER = Path("figures")


def figures(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the figures.")] = _FOLDER,
    published: PublishedOption = False,
    evaluation: EvaluationOption = None,
    judge: JudgeOption = None,
    include_retired: RetiredOption = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the paper-style figures as SVG, PNG and PDF, each with its data."""
    from vvb_core.reports.browser import ImagesUnavailableError
    from vvb_core.reports.figures import PAGE, export_figures
    from vvb_core.store.exports import Destination

    analysis = chosen_analysis(
        workspace, evaluation, published, judges=judge or (), include_retired=include_retired
    )
    print(f"{analysis.source.label}.")
    try:
        with progress_bar() as progress:
            count = export_figures(analysis, Destination(out, force=force), progress)
    except ImagesUnavailableError as error:
        print(f"Wrote the figures' data to {out}. Open {out / PAGE} to see them and save images.")
        note(str(error))
        raise typer.Exit(EXIT_INCOMPLETE) from error
    print(f"Wrote {counted(count, 'figure')} to {out}. {out / PAGE} shows them with captions.")
