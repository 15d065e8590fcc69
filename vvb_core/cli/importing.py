"""`vvb import`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.wording import counted

if TYPE_CHECKING:
    from vvb_core.importing.importer import ImportSummary

_MOST_LISTED = 20


def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip files.")
    ],
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name for the votes. Default: from their content."),
    ] = None,
    link: Annotated[
        bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
    ] = False,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Label the votes as simulated wherever they appear.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check everything, and change nothing.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Import scenarios, manifests, votes, run folders and images.

    Each is recognised by its content. The order does not matter, and repeating changes nothing.
    """
    from vvb_core.importing.importer import import_files
    from vvb_core.store.workspace import Workspace

    # Rows come by the hundred thousand and hold no cycles. Searching them took a sixth longer.
    gc.set_threshold(100_000)
    with progress_bar() as progress:
        summary = import_files(
            Workspace(workspace),
            paths,
            evaluation=evaluation,
            link=link,
            simulated=simulated,
            dry_run=dry_run,
            progress=progress,
        )
    deliver_import(summary, dry_run=dry_run, as_json=as_json)


def deliver_import(summary: "ImportSummary", *, dry_run: bool, as_json: bool) -> None:
    """Ends with exit code 1 if an image was left out."""
    from dataclasses import asdict

    for warnings in (summary.notices, summary.unreadable_images):
        for warning in warnings[:_MOST_LISTED]:
            note(warning)
        if len(warnings) > _MOST_LISTED:
            note(f"... and {len(warnings) - _MOST_LISTED:,} more; --json lists them all.")
    if as_json:
        print_json(asdict(summary))
    else:
        print("\n".join(f"Read {each}" for each in summary.recognised))
        print(summary.sentence(dry_run=dry_run))
        for name in summary.evaluations:
            print(f"Evaluation: {name}")
    if summary.unreadable_images:
        left_out = counted(len(summary.unreadable_images), "image")
        note(f"{left_out} left out. Repair or replace the files, then import again.")
        raise typer.Exit(EXIT_INCOMPLETE)
