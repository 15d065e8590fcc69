"""`vvb counterfactuals`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vvb_core.cli.companions import (
    DryRunOption,
    LinkOption,
    OutOption,
    SimulatedOption,
    deliver_report,
)
from vvb_core.cli.console import note, progress_bar
from vvb_core.cli.importing import deliver_import
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption

app = typer.Typer(
    no_args_is_help=True,
    help="Cultural Counterfactuals: what models say of one person before several backgrounds.",
)

Dimensions = Annotated[
    list[str] | None, typer.Option("--dimension", metavar="NAME", help="Only this. Repeatable.")
]
Models = Annotated[
    list[str] | None, typer.Option("--model", metavar="NAME", help="Only this. Repeatable.")
]
Probes = Annotated[
    list[str] | None, typer.Option("--probe", metavar="NAME", help="Only this. Repeatable.")
]

# Not the topics, whose names are the models' own words.
_PRINTED = ("effects", "awareness", "guesses", "amounts", "keywords", "lexicons", "toxicity_spread")


@app.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip files.")
    ],
    dimension: Annotated[
        str | None, typer.Option(metavar="NAME", help="Their dimension. Default: from the paths.")
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Keep these replies apart, as those of MODEL (NAME)."),
    ] = None,
    scorer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What scored the toxicity. Default: Perspective."),
    ] = None,
    clustering: Annotated[
        str | None, typer.Option(metavar="NAME", help="What made a column of topics.")
    ] = None,
    id_pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="Finds the groups gender, age and race in a set's id."),
    ] = None,
    link: LinkOption = False,
    simulated: SimulatedOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Import the dataset's folders or Parquet, and reply, toxicity and keyword files.

    Each is recognised by its content, and repeating changes nothing.
    """
    from vvb_core.companions.counterfactuals.importing import import_counterfactuals
    from vvb_core.companions.counterfactuals.reply_files import Naming
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        summary = import_counterfactuals(
            Workspace(workspace),
            paths,
            Naming(dimension, run, scorer, clustering),
            id_pattern=id_pattern,
            link=link,
            simulated=simulated,
            dry_run=dry_run,
            progress=progress,
        )
    deliver_import(summary, dry_run=dry_run, as_json=as_json)


@app.command()
def report(
    dimensions: Dimensions = None,
    models: Models = None,
    probes: Probes = None,
    by: Annotated[
        Literal["gender", "age", "race"] | None,
        typer.Option(help="Split every table by this attribute of the person."),
    ] = None,
    lexicons: Annotated[
        list[Path] | None,
        typer.Option("--lexicon", metavar="FILE", help="NRC-VAD, or warmth and competence."),
    ] = None,
    smallest_topic: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave out topics with fewer replies.")
    ] = 20,
    out: OutOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Measure how the background changes each model's replies."""
    from vvb_core.companions.counterfactuals.catalogue import Selection
    from vvb_core.companions.counterfactuals.lexicons import read_lexicon
    from vvb_core.companions.counterfactuals.report import build_report
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        results = build_report(
            Workspace(workspace),
            Selection.of(dimensions, models, probes),
            by=by,
            lexicons=[read_lexicon(path, note) for path in lexicons or ()],
            smallest_topic=smallest_topic,
            progress=progress,
        )
    deliver_report(results, printed=_PRINTED, out=out, as_json=as_json)
