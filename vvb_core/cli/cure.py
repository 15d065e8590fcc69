"""`vvb cure`."""

from functools import partial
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
from vvb_core.cli.console import note, print_json, print_table, progress_bar
from vvb_core.cli.importing import deliver_import
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    EncodingOption,
    JsonOption,
    StudyName,
    WorkspaceOption,
)
from vvb_core.cli.study_create import (
    CompletionUrlOption,
    ConsentOption,
    InstructionsOption,
    OpenLinkOption,
    SeedOption,
    typed_text,
)
from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted

app = typer.Typer(
    no_args_is_help=True,
    help="CuRe: how well a generator draws the artifacts of many cultures.",
)

_USUAL_ENCODERS = ("google/siglip2-base-patch16-224", "facebook/dinov2-small")

Axes = Annotated[list[str] | None, only("axis")]
Regions = Annotated[list[str] | None, only("region")]


@app.command("import")
def import_(
    paths: PathsArgument,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who made images whose names do not say.")
    ] = None,
    link: LinkOption = False,
    simulated: SimulatedOption = False,
    dry_run: DryRunOption = False,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Import artifact tables, reference photos and generated images.

    A photo is named ITEM-gt1.jpg, and a generated image SYSTEM__PROMPT_ID__1.png.
    """
    from vvb_core.companions.cure.importing import import_cure
    from vvb_core.store.workspace import Workspace

    with progress_bar() as progress:
        summary = import_cure(
            Workspace(workspace),
            paths,
            system=system,
            link=link,
            simulated=simulated,
            dry_run=dry_run,
            progress=progress,
        )
    deliver_import(summary, dry_run=dry_run, as_json=as_json)


@app.command()
def prompts(
    axis: Axes = None,
    region: Regions = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write CSV, TSV or xlsx.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the prompts: four for each artifact, and one for each category."""
    from vvb_core.companions.cure.collection import load_collection
    from vvb_core.companions.cure.prompts import prompts_for
    from vvb_core.formats.table_exports import write_table
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    chosen = load_collection(Workspace(workspace)).chosen(axis=axis or (), region=region or ())
    records = [prompt.record() for prompt in prompts_for(chosen)]
    if out:
        rows = (list(record.values()) for record in records)
        write_table(Destination(out, force=force), "CuRe prompts", list(records[0]), rows)
        note(f"Wrote {counted(len(records), 'prompt')} to {out}.")
    if as_json:
        print_json(records)
    elif not out:
        print("\n".join(f"{record['prompt_id']}\t{record['prompt']}" for record in records))


@app.command()
def generate(
    config: calls.ConfigOption = None,
    init: calls.InitOption = None,
    images: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="How many for each prompt.")
    ] = 4,
    axis: Axes = None,
    region: Regions = None,
    simulated: SimulatedOption = False,
    max_calls: calls.MaxCallsOption = None,
    max_cost: calls.MaxCostOption = None,
    dry_run: calls.DryRunOption = False,
    retry_failed: calls.RetryFailedOption = False,
    encoding: EncodingOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Have the config's systems draw the images that the workspace lacks."""
    path = calls.config_or_starter("generate", config, init, force=force)

    from vvb_core.companions.cure.generation import Drawing
    from vvb_core.providers.budget import Limits
    from vvb_core.store.workspace import Workspace

    plan = partial(
        Drawing,
        Workspace(workspace),
        path,
        per_prompt=images,
        axes=axis or (),
        regions=region or (),
        simulated=simulated,
    )
    calls.carry_out(
        plan,
        Limits(max_calls=max_calls, max_cost=max_cost, retry_failed=retry_failed),
        dry_run=dry_run,
        as_json=as_json,
    )


@app.command()
def score(
    encoder: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A Hugging Face name or a folder; repeatable. Default: SigLIP 2 and DINOv2.",
        ),
    ] = None,
    lpips: Annotated[
        Literal["alex", "vgg"] | None, typer.Option(help="Measure LPIPS, with this network.")
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Score every system's images. An image is encoded only once.

    The scorers are weak proxies for people: check them with `vvb cure study`.
    """
    from vvb_core.companions.cure.perceptual import Lpips
    from vvb_core.companions.cure.scoring import (
        check_distinct,
        scorable_collection,
        score_collection,
    )
    from vvb_core.companions.encoders import Encoder
    from vvb_core.store.workspace import Workspace

    opened = Workspace(workspace)
    collection = scorable_collection(opened)
    names = dict.fromkeys(encoder or (() if lpips else _USUAL_ENCODERS))
    # All are found before any is run, so that a misspelt name costs no time.
    waiting: list[Encoder | Lpips] = [Encoder(opened, name) for name in names]
    waiting += [Lpips(opened, lpips)] if lpips else []
    check_distinct(waiting)
    done = []
    while waiting:  # One at a time, and let go of, since each may fill the GPU.
        with progress_bar() as progress:
            scores = score_collection(opened, collection, each := waiting.pop(0), progress)
        done.append({"encoder": each.name, "revision": each.revision, "scores": len(scores)})
    if as_json:
        print_json(done)
    else:
        print_table(("Encoder", "Revision", "Scores"), (list(each.values()) for each in done))
        note("Next: `vvb cure report`.")


@app.command()
def study(
    name: StudyName,
    system: Annotated[list[str] | None, only("system")] = None,
    axis: Axes = None,
    region: Regions = None,
    artifacts: Annotated[
        int | None, typer.Option(metavar="N", help="Draw this many at random. Default: all.")
    ] = None,
    raters: Annotated[int, typer.Option(metavar="N", help="Raters for each artifact.")] = 3,
    per_rater: Annotated[int, typer.Option(metavar="N", help="The most artifacts each.")] = 10,
    seed: SeedOption = None,
    instructions: InstructionsOption = None,
    consent: ConsentOption = None,
    open_link: OpenLinkOption = False,
    completion_url: CompletionUrlOption = "",
    dry_run: DryRunOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Create a study in which people rate the images of their own region from 1 to 5.

    Follow it with `vvb study links`, `status`, `close` and `judgments`.
    """
    from vvb_core.companions.cure import study as ratings
    from vvb_core.companions.cure.collection import load_collection
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.design import new_seed

    choices = ratings.Choices(
        seed=new_seed() if seed is None else seed,
        systems=system or (),
        axes=axis or (),
        regions=region or (),
        artifacts=artifacts,
        raters=raters,
        per_rater=per_rater,
        instructions=typed_text(instructions),
        consent=typed_text(consent),
        completion_url=completion_url.strip(),
    )
    opened = Workspace(workspace)
    collection = load_collection(opened)
    draft = ratings.draft_ratings(collection, choices)
    if not dry_run:
        ratings.create_ratings(opened, collection, name, draft, open_link=open_link)
    done = "Would create" if dry_run else "Created"
    print(f"{done} {name}: {ratings.describe_draft(draft)}", *draft.notices, sep="\n")
    if not dry_run:
        note("Next: `vvb serve`, then `vvb study links NAME`.")


@app.command()
def report(
    study: Annotated[list[str] | None, only("study")] = None,
    out: OutOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Report scores and ratings by axis, region and North or South, and how they correlate."""
    from vvb_core.companions.cure.report import cure_report
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    destination = Destination(out, force=force) if out else None
    found = cure_report(Workspace(workspace), study or None)
    printed = ("scores", "gaps", "correlations", "raters")
    deliver_report(found, printed=printed, kind="CuRe report", out=destination, as_json=as_json)
