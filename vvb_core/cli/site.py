"""`vvb export site`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.analysis import PublishedOption
from vvb_core.cli.console import EXIT_INCOMPLETE, note, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, JudgeOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the site.")],
    published: PublishedOption = False,
    evaluation: EvaluationOption = None,
    judge: JudgeOption = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the presentation as a site that opens with no server and no network."""
    from vvb_core.reports.site import INDEX, export_site
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    if published and (evaluation or judge):
        raise InputError("Give --published, or --evaluation and --judge, but not both.")
    opened = Workspace(workspace) if published else Workspace.existing(workspace)
    query = {"published": "1" * published, "evaluation": evaluation or "", "judge": judge or ()}
    with progress_bar() as progress:
        written = export_site(opened, query, Destination(folder, force=force), progress)
    print(f"{written.source}.")
    steps, images = counted(written.steps, "step"), counted(written.images, "image")
    print(f"Wrote {steps} and {images}. Open {folder / INDEX} in a browser.")
    for problem in written.problems:
        note(problem)
    if written.problems:
        raise typer.Exit(EXIT_INCOMPLETE)
