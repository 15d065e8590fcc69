"""`vvb backup`, `vvb restore` and `vvb check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.wording import counted

_File = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a zip file.")]


def backup(
    file: _File,
    include_linked: Annotated[
        bool, typer.Option("--include-linked", help="Also copy images imported with --link.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option("--force", help="Replace FILE even if it holds what this backup will not."),
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Copy the workspace into one file, even while people are answering."""
    from vvb_core.store.backup import back_up
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        made = back_up(
            Workspace(workspace),
            file,
            include_linked=include_linked,
            force=force,
            progress=progress,
        )
    if as_json:
        print_json(asdict(made))
    else:
        print(f"Wrote {', '.join(made.databases)} and {counted(made.images, 'image')} to {file}.")
        if made.linked_left_out:
            left_out = counted(len(made.linked_left_out), "linked image")
            print(f"Left out {left_out}, which --include-linked would copy:")
            print(*made.linked_left_out, sep="\n")
    for problem in made.problems:
        note(f"Not in the backup: {problem}.")
    if made.problems:
        raise typer.Exit(EXIT_INCOMPLETE)


def restore(file: _File, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Fill a new workspace folder from a backup. Everyone's links still work."""
    from vvb_core.store import restore as restoring
    from vvb_core.store.workspace import Workspace

    target = Workspace(workspace)
    with progress_bar() as progress:
        contents = restoring.restore(file, target, progress)
    images = counted(contents.images, "image")
    print(f"Restored the workspace as of {contents.created_at}, with {images}, to {target.folder}.")
    if contents.linked_left_out:
        linked = counted(len(contents.linked_left_out), "linked image")
        note(f"The backup left out {linked}. `vvb check` tells which cannot be found from here.")


def check(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Look for damaged databases, and for images that are missing or altered."""
    from vvb_core.store.integrity import check_workspace
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        checkup = check_workspace(Workspace(workspace), progress)
    if as_json:
        print_json(asdict(checkup))
    else:
        for problem in checkup.problems:
            print(f"{problem}.")
        found = counted(len(checkup.problems), "problem") if checkup.problems else "no problem"
        images = counted(checkup.images, "image")
        print(f"Checked {', '.join(checkup.databases)} and {images}: {found}.")
    if checkup.problems:
        note("Importing an image again mends it. A damaged database needs `vvb restore`.")
        raise typer.Exit(EXIT_INCOMPLETE)
