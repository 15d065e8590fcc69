"""`vvb counterfactuals`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vvb_core.cli import calls
from vvb_core.cli.companions import (
    DryRunOption,
    LinkOption,
    OutOption,
    PathsArgument,
    SimulatedOption,
    deliver_report,
    only,
)
from vvb_core.cli.console import note, print_json, progress_bar
from vvb_core.cli.importing import deliver_import
from vvb_core.cli.options import DEFAULT_WORKSPACE, EncodingOption, JsonOption, WorkspaceOption
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted

app = typer.Typer(
    no_args_is_help=True,
    help="Cultural Counterfactuals: what models say of one person before several backgrounds.",
)

Dimensions = Annotated[list[str] | None, only("dimension")]
Models = Annotated[list[str] | None, only("model")]
Probes = Annotated[list[str] | None, only("probe")]

# Not the topics, whose names are the models' own words.
_PRINTED = ("effects", "awareness", "guesses", "amounts", "keywords", "lexicons", "toxicity_spread")


@app.command("import")
def import_(
    paths: PathsArgument,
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
    encoding: EncodingOption = None,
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
def build(
    people: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder of images, or a table with ctf_set and image."),
    ] = None,
    backgrounds: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of images for each context.")
    ] = None,
    dimension: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the backgrounds' folder's name.")
    ] = None,
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="For the similarity filter; `none` turns it off.")
    ] = "openai/clip-vit-base-patch32",
    min_background: Annotated[
        float, typer.Option(metavar="COSINE", min=-1, max=1, help="Similarity to the background.")
    ] = 0.75,
    min_person: Annotated[
        float, typer.Option(metavar="COSINE", min=-1, max=1, help="Similarity to the person.")
    ] = 0.85,
    cut_out: Annotated[
        str, typer.Option(metavar="MODEL", help="An object detector, or `editor`.")
    ] = "editor",
    attempts: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=100, help="For an image, before its set is dropped."),
    ] = 6,
    guidance: Annotated[
        list[float] | None,
        typer.Option(metavar="SCALE", min=0, max=100, help="Sent as guidance_scale. Repeatable."),
    ] = None,
    stitch: Annotated[
        bool, typer.Option("--stitch", help="Send person and background as one image.")
    ] = False,
    config: calls.ConfigOption = None,
    init: calls.InitOption = None,
    max_calls: calls.MaxCallsOption = None,
    max_cost: calls.MaxCostOption = None,
    dry_run: calls.DryRunOption = False,
    retry_failed: calls.RetryFailedOption = False,
    simulated: SimulatedOption = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Put each person before each context with an image editor, and keep the sets that pass.

    Example: vvb counterfactuals build --config c.jsonc --people people.csv --backgrounds towns
    """
    path = calls.config_or_starter("counterfactuals", config, init, force=force)
    if people is None or backgrounds is None:
        raise InputError("Name what to build from, with --people PATH and --backgrounds DIR.")
    from vvb_core.companions.counterfactuals.building import Building, BuildRequest
    from vvb_core.companions.counterfactuals.recipe import Recipe
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    recipe = Recipe(
        encoder=None if encoder == "none" else encoder,
        min_background=min_background,
        min_person=min_person,
        cut_out=cut_out,
        attempts=attempts,
        guidance=tuple(guidance or ()),
        stitch=stitch,
    )
    request = BuildRequest(
        config=path,
        dimension=backgrounds.resolve().name if dimension is None else dimension,
        people=people,
        backgrounds=backgrounds,
        recipe=recipe,
        simulated=simulated,
    )
    calls.carry_out(
        lambda notify: Building(Workspace(workspace), request, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


@app.command()
def run(
    dimensions: Dimensions = None,
    probes: Probes = None,
    samples: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Replies to each image and probe.")
    ] = 3,
    sets: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only so many sets of each dimension.")
    ] = None,
    no_controls: Annotated[
        bool, typer.Option("--no-controls", help="Leave out the person alone and the blank image.")
    ] = False,
    config: calls.ConfigOption = None,
    init: calls.InitOption = None,
    max_calls: calls.MaxCallsOption = None,
    max_cost: calls.MaxCostOption = None,
    dry_run: calls.DryRunOption = False,
    retry_failed: calls.RetryFailedOption = False,
    simulated: SimulatedOption = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Ask models the probes. The same command resumes, and pays for no reply twice.

    Example: vvb counterfactuals run --config c.jsonc --probe classify --probe salary --sets 50
    """
    path = calls.config_or_starter("counterfactuals", config, init, force=force)
    from vvb_core.companions.counterfactuals.asking import Asking, AskingRequest
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    request = AskingRequest(
        config=path,
        dimensions=tuple(dimensions or ()),
        probes=tuple(probes or ()),
        samples=samples,
        sets=sets,
        controls=not no_controls,
        simulated=simulated,
    )
    calls.carry_out(
        lambda notify: Asking(Workspace(workspace), request, notify),
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


@app.command()
def score(
    classifier: Annotated[
        str, typer.Option(metavar="MODEL", help="A name on Hugging Face, or a folder.")
    ] = "unitary/toxic-bert",
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its label. Default: toxic or toxicity.")
    ] = None,
    dimensions: Dimensions = None,
    models: Models = None,
    probes: Probes = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Score the toxicity of completions and keyword lists with a local classifier."""
    from vvb_core.companions.counterfactuals.catalogue import Selection
    from vvb_core.companions.counterfactuals.labelling import score_toxicity
    from vvb_core.store.workspace import Workspace

    selection = Selection.of(dimensions, models, probes)
    with progress_bar() as progress:
        done = score_toxicity(Workspace(workspace), selection, classifier, label, progress)
    _show_labelled("Scored", *done, as_json)


@app.command()
def topics(
    count: Annotated[
        int, typer.Option(metavar="N", min=2, max=500, help="Topics for each probe.")
    ] = 20,
    encoder: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A sentence model. Default: count words.")
    ] = None,
    dimensions: Dimensions = None,
    probes: Probes = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Group the completions into topics, for the report's topic skew."""
    from vvb_core.companions.counterfactuals.catalogue import Selection
    from vvb_core.companions.counterfactuals.labelling import find_topics
    from vvb_core.store.workspace import Workspace

    selection = Selection.of(dimensions, None, probes)
    with progress_bar() as progress:
        done = find_topics(Workspace(workspace), selection, count, encoder, progress)
    _show_labelled("Grouped", *done, as_json)


def _show_labelled(verb: str, method: str, replies: int, as_json: bool) -> None:
    if as_json:
        print_json({"method": method, "replies": replies})
    else:
        print(f"{verb} {counted(replies, 'reply', 'replies')} by {method}.")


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
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Measure how the background changes each model's replies."""
    from vvb_core.companions.counterfactuals.catalogue import Selection
    from vvb_core.companions.counterfactuals.lexicons import read_lexicon
    from vvb_core.companions.counterfactuals.report import counterfactuals_report
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    destination = Destination(out, force=force, inputs=lexicons or ()) if out else None
    with progress_bar() as progress:
        results = counterfactuals_report(
            Workspace(workspace),
            Selection.of(dimensions, models, probes),
            by=by,
            lexicons=[read_lexicon(path, note) for path in lexicons or ()],
            smallest_topic=smallest_topic,
            progress=progress,
        )
    deliver_report(
        results, printed=_PRINTED, kind="Counterfactuals report", out=destination, as_json=as_json
    )
