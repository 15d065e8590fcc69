"""`vvb study create`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from vvb_core.cli.console import note
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    EncodingOption,
    EvaluationOption,
    StudyName,
    WorkspaceOption,
)
from vvb_core.errors import InputError
from vvb_core.wording import counted

if TYPE_CHECKING:
    from vvb_core.studies.draft import Draft


def _option(metavar: str, meaning: str) -> object:
    return typer.Option(metavar=metavar, help=meaning)


SeedOption = Annotated[int | None, _option("N", "Default: a new one, which is recorded.")]
InstructionsOption = Annotated[Path | None, _option("FILE", "Text for the welcome page.")]
ConsentOption = Annotated[Path | None, _option("FILE", "Text that reviewers must agree to.")]
OpenLinkOption = Annotated[
    bool, typer.Option("--open-link", help="Also make a link that hands out the seats.")
]
CompletionUrlOption = Annotated[str, _option("URL", "Where a finished reviewer is sent.")]


def typed_text(path: Path | None) -> str:
    from vvb_core.formats.text import read_text

    return read_text(path).strip() if path else ""


def create(
    name: StudyName,
    images: Annotated[
        int | None, _option("N", "How many images. Default: 20, or all if there are fewer.")
    ] = None,
    reviewers: Annotated[int, _option("N", "How many reviewers.")] = 5,
    seed: SeedOption = None,
    evaluation: EvaluationOption = None,
    direct: Annotated[
        bool, typer.Option("--direct", help="Ask about each orientation outright, with no cards.")
    ] = False,
    dimensions: Annotated[
        str | None, _option("LIST", "Such as PDI,IDV, or `source` for each scenario's own.")
    ] = None,
    focus: Annotated[
        bool,
        typer.Option("--focus", help="Ask every item on which two judges differ, and some others."),
    ] = False,
    judge: Annotated[
        list[str] | None, _option("NAME", "A judge to focus on; give two. Default: SAE and IAE.")
    ] = None,
    keep: Annotated[
        float | None, _option("SHARE", "With --focus, the share of other items. Default: 0.15.")
    ] = None,
    depth: Annotated[
        Literal["standard", "all", "quick"],
        typer.Option(help="Cards until one holds; every card; or one answer for each cell."),
    ] = "standard",
    show_verifiers: Annotated[
        bool, typer.Option("--show-verifiers", help="An audit: reviewers see the verdicts.")
    ] = False,
    no_practice: Annotated[bool, typer.Option("--no-practice", help="No practice round.")] = False,
    stratify: Annotated[
        str | None, _option("LIST", "Balance by any of dimension,system,condition.")
    ] = None,
    disagreements: Annotated[
        bool, typer.Option("--disagreements", help="Draw only where SAE and IAE disagree.")
    ] = False,
    pick: Annotated[list[str] | None, _option("SAMPLE_ID", "Use this image; repeatable.")] = None,
    include_retired: Annotated[
        bool, typer.Option("--include-retired", help="Also draw removed and replaced scenarios.")
    ] = False,
    per_image: Annotated[
        int | None, _option("K", "Reviewers for each image. Default: all.")
    ] = None,
    attention_checks: Annotated[int, _option("N", "Planted cards for each reviewer.")] = 0,
    repeats: Annotated[int, _option("N", "Images that each reviewer sees twice.")] = 0,
    instructions: InstructionsOption = None,
    consent: ConsentOption = None,
    open_link: OpenLinkOption = False,
    completion_url: CompletionUrlOption = "",
    completion_code: Annotated[
        str, _option("TEXT", "The code for everyone who finishes. Default: one of their own.")
    ] = "",
    seat_minutes: Annotated[
        float, _option("N", "How long the open link holds a seat that has no answer.")
    ] = 30,
    groups: Annotated[
        str, _option("LIST", "Groups that reviewers choose from on the welcome page.")
    ] = "",
    group_question: Annotated[str, _option("TEXT", "The question above those groups.")] = "",
    simulated: Annotated[
        bool, typer.Option("--simulated", help="The answers will be scripted, not people's.")
    ] = False,
    encoding: EncodingOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the workload, and store nothing.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Draw images, keep a copy of them, and make a link for each reviewer.

    With an evaluation, reviewers judge its cards of evidence. Without one, they are asked directly.
    """
    from vvb_core.analysis.study_drafts import compare_judges, draft_comparison
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.creation import check_new_name, create_study
    from vvb_core.studies.design import (
        OWN_DIMENSION,
        USUAL_IMAGES,
        USUAL_KEEP,
        Design,
        Factor,
        Sampling,
        new_seed,
        parse_dimensions,
        parse_groups,
    )
    from vvb_core.studies.drafting import draft_study

    picks = tuple(dict.fromkeys(pick or ()))
    asked: dict[Sampling, object] = {
        "stratified": stratify,
        "disagreement": disagreements,
        "picked": picks,
    }
    samplings = [sampling for sampling, given in asked.items() if given]
    if len(samplings) > 1:
        raise InputError("Give only one of --stratify, --disagreements and --pick.")
    factors = (
        dict.fromkeys(each.strip().lower() for each in stratify.split(",")) if stratify else {}
    )
    if not focus and (judge or keep is not None):
        raise InputError("--judge and --keep describe a focused study. Add --focus.")
    own_dimension = (dimensions or "").strip().lower() == OWN_DIMENSION
    design = Design(
        seed=new_seed() if seed is None else seed,
        images=(len(picks) or USUAL_IMAGES) if images is None else images,
        reviewers=reviewers,
        per_image=per_image,
        depth=depth,
        sampling=samplings[0] if samplings else "random",
        stratify_by=cast(tuple[Factor, ...], tuple(factors)),
        picks=picks,
        include_retired=include_retired,
        dimensions=() if dimensions is None or own_dimension else parse_dimensions(dimensions),
        own_dimension=own_dimension,
        keep=USUAL_KEEP if keep is None else keep,
        show_verifiers=show_verifiers,
        practice=not no_practice,
        attention_checks=attention_checks,
        repeats=repeats,
        instructions=typed_text(instructions),
        consent=typed_text(consent),
        completion_url=completion_url.strip(),
        completion_code=completion_code.strip(),
        seat_minutes=seat_minutes,
        groups=parse_groups(groups),
        group_question=group_question.strip(),
    )
    opened = Workspace(workspace)
    check_new_name(opened, name)
    usual_size = images is None and not picks
    if focus:
        comparison = compare_judges(opened, judge or (), evaluation, direct=direct)
        draft = draft_comparison(opened, design, comparison, usual_size=usual_size)
    else:
        draft = draft_study(opened, design, evaluation, direct=direct, usual_size=usual_size)
    if not dry_run:
        create_study(opened, name, draft, open_link=open_link, simulated_reviewers=simulated)
    print(f"{'Would create' if dry_run else 'Created'} {name}: {_in_words(draft, simulated)}")
    print("\n".join([str(draft.workload), *draft.notices]))
    if not dry_run:
        note("Next: `vvb serve`, then `vvb study links NAME`.")


def _in_words(draft: "Draft", simulated: bool) -> str:
    design = draft.design
    source = f" of {draft.evaluation.label}" if draft.evaluation else ""
    reviewers = counted(design.reviewers, "simulated reviewer" if simulated else "reviewer")
    sentences = [
        f"{counted(len(draft.images), 'image')}{source}, {design.sampling_in_words} "
        f"(seed {design.seed}), for {reviewers}."
    ]
    if not design.asks_every_dimension:
        sentences.append(f"It asks about {design.dimensions_in_words}.")
    if design.focus:
        sentences.append(f"It asks {design.focus_in_words}.")
    return " ".join(sentences)
