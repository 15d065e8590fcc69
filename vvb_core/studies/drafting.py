"""Drafting a study of orientations: its images, its items, its questions and its seats."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

import msgspec
import numpy as np

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS
from vvb_core.errors import InputError, some_of
from vvb_core.store.assessments import read_assessments
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.samples import Drawable, count_images
from vvb_core.store.workspace import Workspace
from vvb_core.studies.assignment import assign
from vvb_core.studies.attention import plan_attention_checks
from vvb_core.studies.design import USUAL_IMAGES, Design
from vvb_core.studies.draft import Draft, DraftImage, Seat
from vvb_core.studies.focus import asking_chances
from vvb_core.studies.kinds.deciding import Assessments, DecidingKind
from vvb_core.studies.kinds.direct import DIRECT
from vvb_core.studies.kinds.evidence import EVIDENCE
from vvb_core.studies.pace import Pace, measured_pace
from vvb_core.studies.population import Differences, Population, find_population, item_masks
from vvb_core.studies.sampling import Drawn, draw
from vvb_core.studies.workload import Effort, Workload, workload_of
from vvb_core.wording import counted

_IMAGES_FOR_A_MEAN = 200


def draft_study(
    workspace: Workspace,
    design: Design,
    evaluation_name: str | None = None,
    *,
    direct: bool = False,
    usual_size: bool = False,
    differences: Differences | None = None,
) -> Draft:
    """Works a study out, and stores nothing.

    With `usual_size`, `design.images` is replaced by the usual number, or by all the images of a
    workspace that has fewer. `direct` and `differences` are as in `find_population`.
    """
    design.check_choices()
    population = find_population(
        workspace, design, evaluation_name, direct=direct, differences=differences
    )
    design, size, drawn = _draw_readable(workspace, population, design, usual_size=usual_size)
    items = _asked_items([each.member for each in drawn], design)
    # An image of which a focused study asks nothing has no screen.
    drawn = [each for each, asked in zip(drawn, items, strict=True) if asked]
    items = [asked for asked in items if asked]
    design.check_loads(len(drawn))

    members = [each.member for each in drawn]
    assessments = _assessments(workspace, population.evaluation, members)
    kind = _kind(assessments, direct=direct)
    if not kind.has_cards and (design.show_verifiers or design.attention_checks):
        raise InputError(
            "An audit and attention checks need cards of evidence, and this study asks directly. "
            "Do without them, or use an evaluation that has its evidence text, as a run folder has."
        )
    loads = assign(len(drawn), design.reviewers, design.reviewers_per_image, design.seed)
    scenario_ids = [each.sample.scenario_id for each in members]
    checks = plan_attention_checks(scenario_ids, assessments, items, loads, design)
    images = [
        DraftImage(
            sample=each.member.sample,
            file=each.member.image,
            sentence=each.member.sentence,
            stratum=each.stratum,
            inclusion_probability=each.inclusion_probability,
            content=assessments[place],
            questions=[
                *kind.questions(assessments[place], items[place], design.depth),
                *([checks[place]] if place in checks else []),
            ],
        )
        for place, each in enumerate(drawn)
    ]
    return Draft(
        kind=kind.name,
        design=design,
        evaluation=population.evaluation,
        simulated=population.evaluation is not None and population.evaluation.simulated,
        population=size,
        images=images,
        seats=[Seat(places=load) for load in loads],
        workload=_workload(
            _mean_effort(kind, assessments, items, design),
            design,
            max(map(len, loads)),
            measured_pace(workspace),
        ),
        notices=[
            *_notices(kind, population, members, design, direct=direct),
            *_on_the_unevaluated(workspace, population),
        ],
    )


def _assessments(
    workspace: Workspace, evaluation: Evaluation | None, members: Sequence[Drawable]
) -> list[Assessments]:
    """What each method of the evaluation made of each image; without an evaluation, nothing."""
    if evaluation is None:
        return [{} for _ in members]
    sample_ids = [each.sample.sample_id for each in members]
    with workspace.results.read() as connection:
        stored = read_assessments(connection, evaluation, sample_ids)
    return [
        {method: each for method, each in sorted(stored[sample_id].items()) if each.resolved}
        for sample_id in sample_ids
    ]


def _kind(assessments: Sequence[Assessments], *, direct: bool) -> DecidingKind:
    """Cards are shown wherever every image has them, unless the organiser asks directly."""
    has_text = all(
        methods and all(each.has_text for each in methods.values()) for methods in assessments
    )
    return EVIDENCE if has_text and not direct else DIRECT


def _draw_readable(
    workspace: Workspace, population: Population, design: Design, *, usual_size: bool
) -> tuple[Design, int, list[Drawn]]:
    """The design with its size settled, the size of the population, and the images drawn.

    Only the drawn files are read. A bad one leaves the population, and the draw is repeated.
    """
    members = population.members
    readable: dict[ImageRef, bool] = {}
    while members:
        if usual_size:
            design = msgspec.structs.replace(design, images=_usual_size(members, design))
        if len(members) < design.images:
            break
        drawn = draw(members, design)
        images = {each.member.image for each in drawn}
        readable |= {image: _is_intact(workspace, image) for image in images - readable.keys()}
        if all(readable[image] for image in images):
            return design, len(members), drawn
        members = [each for each in members if readable.get(each.image, True)]
    problem = _too_few(members, population.evaluation, design)
    raise InputError(" ".join([problem, *_on_the_unevaluated(workspace, population)]))


def _on_the_unevaluated(workspace: Workspace, population: Population) -> Iterator[str]:
    """Says so if the evaluation leaves out a large part of the workspace's images."""
    if population.evaluation and population.resolved < 0.9 * (held := count_images(workspace)):
        yield (
            f"{population.evaluation.title} has resolved {population.resolved:,} of the "
            f"workspace's {held:,} images. To draw from them all, make a direct study with no "
            "evaluation."
        )


def _usual_size(members: list[Drawable], design: Design) -> int:
    """A focused study takes as many images as give it the items of the usual full one."""
    asked_share = 1.0
    if design.focus:
        eligible, disputed = item_masks(members, design)
        asked_share = design.keep + (1 - design.keep) * disputed.sum() / eligible.sum()
    enough_to_go_round = math.ceil(design.reviewers / design.reviewers_per_image)
    return min(len(members), max(round(USUAL_IMAGES / asked_share), enough_to_go_round))


def _too_few(members: list[Drawable], evaluation: Evaluation | None, design: Design) -> str:
    source = f"{evaluation.title} has resolved" if evaluation else "the workspace has"
    if design.sampling == "picked":
        unusable = sorted(set(design.picks) - {each.sample.sample_id for each in members})
        causes = (
            "have no readable image",
            evaluation and f"were not resolved by {evaluation.title}",
            design.focus and "were not decided by both judges",
            design.own_dimension and "have a scenario that was written for no dimension",
        )
        why = ", or ".join(cause for cause in causes if isinstance(cause, str))
        return f"These picks {why}: {some_of(unusable)}. Leave them out."
    conditions = (
        design.sampling == "disagreement" and "on which SAE and IAE disagree",
        design.focus and f"that both {' and '.join(design.focus)} decided",
        design.own_dimension and "whose scenario was written for a dimension",
    )
    which = " and ".join(each for each in conditions if isinstance(each, str))
    if members:
        found = f"{counted(len(members), 'readable image')} {which}".strip()
        return (
            f"The study needs {counted(design.images, 'image')}, but {source} only {found}. "
            f"Ask for at most {len(members)}."
        )
    if design.own_dimension:
        remedy = "Name the dimensions to ask about, or import each scenario's dimension"
    elif which:
        remedy = "Choose another design"
    else:
        remedy = "Finish it, or import its images" if evaluation else "Import some first"
    return f"A study needs images, but {source} no {f'readable image {which}'.strip()}. {remedy}."


def _asked_items(members: list[Drawable], design: Design) -> list[dict[str, float]]:
    """For each image, the orientations to ask about, with the chance that each had of it."""
    eligible, disputed = item_masks(members, design)
    rng = np.random.default_rng([design.seed, 1])  # Apart from the stream that drew the images.
    chances = asking_chances(eligible, disputed, design.keep if design.focus else 1, rng)
    return [
        {end.key: float(row[end.index]) for end in ORIENTATIONS if row[end.index]}
        for row in chances
    ]


def mean_effort(
    workspace: Workspace, population: Population, design: Design, *, direct: bool
) -> tuple[Effort, float]:
    """The effort that a drawn image takes, and the share of drawn images that are shown at all."""
    size = min(len(population.members), _IMAGES_FOR_A_MEAN)
    chosen = np.random.default_rng(design.seed).choice(len(population.members), size, replace=False)
    members = [population.members[place] for place in chosen]
    items = _asked_items(members, design)
    assessments = _assessments(workspace, population.evaluation, members)
    kind = _kind(assessments, direct=direct)
    return _mean_effort(kind, assessments, items, design), fmean(map(bool, items))


def _mean_effort(
    kind: DecidingKind,
    assessments: Sequence[Assessments],
    items: Sequence[dict[str, float]],
    design: Design,
) -> Effort:
    efforts = [
        kind.effort(methods, (ORIENTATION_BY_KEY[key] for key in asked), design.depth)
        for methods, asked in zip(assessments, items, strict=True)
    ]
    return Effort(
        answers=fmean(each.answers for each in efforts), cards=fmean(each.cards for each in efforts)
    )


def _workload(per_image: Effort, design: Design, load: int, pace: Pace) -> Workload:
    images = load + design.repeats
    effort = Effort(
        answers=images * per_image.answers + design.attention_checks,
        cards=images * per_image.cards + design.attention_checks,
    )
    return workload_of(images, effort, practice=design.practice, pace=pace.factor)


def _notices(
    kind: DecidingKind,
    population: Population,
    members: Sequence[Drawable],
    design: Design,
    *,
    direct: bool,
) -> Iterator[str]:
    if not kind.has_cards:
        votes_only = population.evaluation is not None and not direct
        start = "This evaluation has votes but no evidence text, so r" if votes_only else "R"
        yield f"{start}eviewers are asked directly whether each image supports each orientation."
    if wordless := sum(each.sentence is None for each in members):
        yield (
            f"{counted(wordless, 'image')} will be shown without the scenario's sentence. To show "
            "it, first import the scenarios or type the sentence on the Scenarios page."
        )
    if design.reviewers_per_image % 2 == 0:
        yield "An even number of reviewers can tie; a tie has no majority."


def _is_intact(workspace: Workspace, image: ImageRef) -> bool:
    try:
        workspace.images.read(image)  # It was decoded on import, so the same bytes still decode.
    except UnreadableImageError:
        return False
    return True
