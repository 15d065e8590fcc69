"""`vvb import`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, progress_bar
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.wording import counted

if TYPE_CHECKING:
    from vvb_core.importing.summary import ImportSummary

_MOST_LISTED = 20


def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip files.")
    ],
    pattern: Annotated[
        str | None,
        typer.Option(
            metavar="P", help="What the paths below the folder mean: '{system}/{scenario}_*.png'."
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Prompts and other fields, as CSV, xlsx or JSON Lines."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="FIELD=NAME", help="The column that gives a field."),
    ] = None,
    templates: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="FIELD=TEMPLATE",
            help="A constant, or a text with parts of the pattern: system=mine, 'scenario=P{n}'.",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="CUE", help="The cue or prompt variant that shifts start from."),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The files are tables of this judge's decisions."),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name for the votes. Default: from their content."),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Replace stored images, prompts, sentences or a judge's decisions that differ. "
            "Votes on a replaced image are deleted.",
        ),
    ] = False,
    link: Annotated[
        bool, typer.Option("--link", help="Leave images where they are, instead of copying them.")
    ] = False,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Label the votes as simulated wherever they appear.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check everything, and change nothing.")
    ] = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Import your images, a judge's table, or scenarios, manifests, votes and run folders.

    Give a folder of images with no flags, and vvb proposes the flags that read it. The fields are
    system, scenario, sentence, language, cue, seed, prompt, dimension and image. Repeating an
    import changes nothing.
    """
    from vvb_core.importing.importer import import_files
    from vvb_core.importing.layout import Layout, assignments
    from vvb_core.store.workspace import Workspace

    layout = Layout(
        pattern=pattern,
        table=table,
        columns=assignments("--column", columns or ()),
        templates=assignments("--set", templates or ()),
    )
    # Rows come by the hundred thousand and hold no cycles. Searching them took a sixth longer.
    gc.set_threshold(100_000)
    with progress_bar() as progress:
        summary = import_files(
            Workspace(workspace),
            paths,
            evaluation=evaluation,
            judge=judge,
            layout=layout,
            baseline=baseline,
            link=link,
            simulated=simulated,
            replace=replace,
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
        for name in summary.judges:
            print(f"Judge: {name}")
    if summary.unreadable_images:
        left_out = counted(len(summary.unreadable_images), "image")
        note(f"{left_out} left out. Repair or replace the files, then import again.")
        raise typer.Exit(EXIT_INCOMPLETE)
