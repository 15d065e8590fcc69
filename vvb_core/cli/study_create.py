"""`vvb study create`."""

from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from vvb_core.cli.console import note
from vvb_core.cli.options import DEFAULT_WORKSPACE, EvaluationOption, StudyName, WorkspaceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted

_DEFAULT_IMAGES = 20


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

    return read_text(path, note).strip() if path else ""


def create(
    name: StudyName,
    images: Annotated[int | None, _option("N", "How many images. Default: 20.")] = None,
    reviewers: Annotated[int, _option("N", "How many reviewers.")] = 5,
    seed: SeedOption = None,
    evaluation: EvaluationOption = None,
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
    per_image: Annotated[
        int | None, _option("K", "Reviewers for each image. Default: all.")
    ] = None,
    attention_checks: Annotated[int, _option("N", "Planted cards for each reviewer.")] = 0,
    repeats: Annotated[int, _option("N", "Images that each reviewer sees twice.")] = 0,
    instructions: InstructionsOption = None,
    consent: ConsentOption = None,
    open_link: OpenLinkOption = False,
    completion_url: CompletionUrlOption = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the workload, and store nothing.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Draw images that the evaluation resolved, freeze them, and make a link for each reviewer."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.creation import create_study
    from vvb_core.studies.design import Design, Factor, Sampling, new_seed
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
    design = Design(
        seed=new_seed() if seed is None else seed,
        images=(len(picks) or _DEFAULT_IMAGES) if images is None else images,
        reviewers=reviewers,
        per_image=per_image,
        depth=depth,
        sampling=samplings[0] if samplings else "random",
        stratify_by=cast(tuple[Factor, ...], tuple(factors)),
        picks=picks,
        show_verifiers=show_verifiers,
        practice=not no_practice,
        attention_checks=attention_checks,
        repeats=repeats,
        instructions=typed_text(instructions),
        consent=typed_text(consent),
        completion_url=completion_url.strip(),
    )
    opened = Workspace(workspace)
    draft = draft_study(opened, design, evaluation)
    if not dry_run:
        create_study(opened, name, draft, open_link=open_link)
    print(
        f"{'Would create' if dry_run else 'Created'} {name}: {counted(design.images, 'image')} of "
        f"{draft.evaluation.label}, {design.sampling_in_words} (seed {design.seed}), for "
        f"{counted(reviewers, 'reviewer')}."
    )
    print("\n".join([str(draft.workload), *draft.notices]))
    if not dry_run:
        note("Next: `vvb serve`, then `vvb study links NAME`.")
