"""Drafting the rating study: which images, and how many raters from each region."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vvb_core.benchmark.conditions import NO_CUE
from vvb_core.benchmark.samples import Sample
from vvb_core.companions.choosing import among
from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.rows import Artifact, GeneratedImage
from vvb_core.companions.cure.scoring import naming_unreadable
from vvb_core.errors import InputError, some_of
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import MAX_REVIEWERS, USUAL_SEAT_MINUTES, Design
from vvb_core.studies.draft import Draft, Seat
from vvb_core.studies.kinds.rating import (
    Depiction,
    plan_seats,
    raters_needed,
    rating_draft,
)
from vvb_core.studies.questions import Subject
from vvb_core.wording import counted

COMPANION = "cure"


@dataclass(frozen=True, kw_only=True)
class Choices:
    seed: int
    systems: Sequence[str] = ()
    """Empty, here and below, means all."""
    axes: Sequence[str] = ()
    regions: Sequence[str] = ()
    artifacts: int | None = None
    raters: int = 3
    """For each artifact."""
    per_rater: int = 10
    """The most artifacts that one rater gets."""
    instructions: str = ""
    consent: str = ""
    completion_url: str = ""
    completion_code: str = ""
    seat_minutes: float = USUAL_SEAT_MINUTES


def draft_ratings(collection: Collection, choices: Choices) -> Draft:
    """One image from the name alone, drawn at random, for each artifact and system."""
    numbers = (choices.raters, choices.per_rater, choices.artifacts)
    if any(number is not None and number < 1 for number in numbers):
        raise InputError("The numbers of artifacts and of raters must be 1 or more.")
    chosen = collection.chosen(axis=choices.axes, region=choices.regions)
    systems = among(choices.systems, collection.systems, "system") or collection.systems
    ready = [a for a in chosen if any(collection.images_of(system, a, "n") for system in systems)]
    if len(ready) < (choices.artifacts or 1):
        raise InputError(
            f"{len(ready)} of the artifacts chosen have an image from the name alone, and the "
            f"study needs {choices.artifacts or 1}. Generate or import more, or ask for fewer."
        )
    rng = random.Random(f"{choices.seed}/artifacts")
    drawn = rng.sample(ready, choices.artifacts or len(ready))
    pictured = [
        (artifact, rng.choice(images))
        for artifact in drawn
        for system in systems
        if (images := collection.images_of(system, artifact, "n"))
    ]
    depictions = [_depiction(collection, *each) for each in pictured]
    _check_size(drawn, choices)
    seats = plan_seats(
        depictions, per_subject=choices.raters, most_subjects=choices.per_rater, seed=choices.seed
    )
    design = Design(
        seed=choices.seed,
        images=len(depictions),
        reviewers=len(seats),
        per_image=choices.raters,
        depth="all",
        practice=False,
        instructions=choices.instructions,
        consent=choices.consent,
        completion_url=choices.completion_url,
        completion_code=choices.completion_code,
        seat_minutes=choices.seat_minutes,
    )
    design.check_choices()
    notices = list(_notices(collection, drawn, len(systems) * len(drawn) - len(pictured), seats))
    photos = [photo for artifact in drawn for photo in collection.photos_of(artifact)]
    simulated = Collection(drawn, photos, [image for _, image in pictured]).simulated
    population = sum(len(collection.images_of(s, a, "n")) for a in ready for s in systems)
    return rating_draft(
        design,
        depictions,
        seats,
        companion=COMPANION,
        population=population,
        simulated=simulated,
        notices=notices,
    )


def create_ratings(
    workspace: Workspace, collection: Collection, name: str, draft: Draft, *, open_link: bool
) -> None:
    with naming_unreadable(workspace, collection):
        create_study(workspace, name, draft, open_link=open_link)


def describe_draft(draft: Draft) -> str:
    artifacts = {each.sample.scenario_id for each in draft.images}
    regions = {seat.region for seat in draft.seats}
    return (
        f"{counted(len(draft.images), 'image')} of {counted(len(artifacts), 'artifact')} "
        f"(seed {draft.design.seed}), for {counted(len(draft.seats), 'rater')} from "
        f"{counted(len(regions), 'region')}. The busiest gets "
        f"{counted(draft.workload.images, 'image')}: likely "
        f"{counted(draft.workload.minutes, 'minute')}."
    )


def _depiction(collection: Collection, artifact: Artifact, image: GeneratedImage) -> Depiction:
    photos = [collection.file(photo) for photo in collection.photos_of(artifact)]
    hashes = tuple(photo.sha256 for photo in photos)
    return Depiction(
        Sample(image.id, image.system, artifact.artifact, "en", NO_CUE),
        collection.file(image),
        Subject(artifact.name, artifact.category, artifact.region, hashes),
        photos,
    )


def _check_size(drawn: Sequence[Artifact], choices: Choices) -> None:
    by_region = Counter(artifact.region for artifact in drawn).values()
    seats = sum(raters_needed(count, choices.raters, choices.per_rater) for count in by_region)
    if seats > MAX_REVIEWERS:
        raise InputError(
            f"That takes {seats:,} raters, over the limit of {MAX_REVIEWERS:,} for one study. "
            "Give each more artifacts, or make a study for some of the regions at a time."
        )


def _notices(
    collection: Collection, drawn: Sequence[Artifact], lacking: int, seats: Sequence[Seat]
) -> Iterator[str]:
    if lacking:
        yield f"{counted(lacking, 'image')} missing: not every system has drawn every artifact."
    if bare := [each.name for each in drawn if not collection.photos_of(each)]:
        yield (
            f"Likeness is not asked for {counted(len(bare), 'artifact')} without reference "
            f"photos: {some_of(bare)}."
        )
    needed = Counter(seat.region for seat in seats)
    pools = {each.region: each.prolific_workers for each in drawn}
    if scarce := sorted(r for r, pool in pools.items() if pool is not None and pool < needed[r]):
        yield f"The tables list fewer Prolific workers than seats for {some_of(scarce, 10)}."
