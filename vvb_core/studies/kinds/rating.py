"""A rating study: people of a region rate pictures of that region's things, from 1 to 5."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

import msgspec

from vvb_core.benchmark.samples import Sample
from vvb_core.errors import InputError
from vvb_core.store.images import ImageRef
from vvb_core.store.settings import new_key
from vvb_core.studies.assignment import assign
from vvb_core.studies.completion import finished_screens
from vvb_core.studies.design import Design
from vvb_core.studies.draft import Draft, DraftImage, Seat
from vvb_core.studies.kinds.base import Json, Kind, Reference
from vvb_core.studies.questions import RATING_KINDS, SCALE, Question, QuestionKind, Subject
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord
from vvb_core.studies.workload import Effort, workload_of
from vvb_core.wording import counted


class Ratings(Kind):
    name = "rating"
    answers: ClassVar[Mapping[str, tuple[str, ...]]] = dict.fromkeys(RATING_KINDS, SCALE)
    by_region = True
    mark = "ratings"

    def layout(self, record: StudyRecord, reviewer: Reviewer, image: StudyImage) -> Json:
        subject, ids = image.subject, {question.kind: question.id for question in image.questions}
        cells = [[{"id": ids[kind], "kind": kind}] for kind in RATING_KINDS if kind in ids]
        screen = {"rows": [{"cells": cells}], "note": ids["note"], "confirm": ids["confirm"]}
        return {
            "key": image.key,
            "name": subject.name,
            "category": subject.category,
            "photos": [f"{image.key}-{place}" for place in range(len(subject.photos))],
            "flag": image.flag.id,
            "screens": [screen],
        }

    def references(self, record: StudyRecord) -> tuple[Reference, ...]:
        raise InputError(
            f"{record.name} is a rating study, in which nobody decides on orientations. "
            f"For its results, run `vvb {record.companion} report` or open that companion's page."
        )

    def describe(self, record: StudyRecord) -> str:
        raters = sum(each.counts for each in record.reviewers)
        return (
            f"Ratings of {counted(len(record.images), 'image')} (seed {record.design.seed}); "
            f"{counted(raters, 'rater')} from {counted(len(record.regions), 'region')}, "
            f"{record.design.per_image} to an image."
        )

    def photos(self, content: str) -> tuple[str, ...]:
        return msgspec.json.decode(content, type=Subject).photos


RATING = Ratings()


class Depiction(NamedTuple):
    """A generated image of a subject. The sample's `scenario_id` names the subject."""

    sample: Sample
    image: ImageRef
    subject: Subject
    photos: Sequence[ImageRef]
    """The files of `subject.photos`."""


class Rating(NamedTuple):
    reviewer: Reviewer
    image: StudyImage
    kind: str
    value: int


def raters_needed(subjects: int, per_subject: int, most_subjects: int) -> int:
    return max(per_subject, math.ceil(subjects * per_subject / most_subjects))


def plan_seats(
    depictions: Sequence[Depiction], *, per_subject: int, most_subjects: int, seed: int
) -> list[Seat]:
    """As few raters as will do. Each sees every system's image of the subjects that they get."""
    places: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, each in enumerate(depictions):
        places[each.subject.region][each.sample.scenario_id].append(place)
    seats = []
    for region in sorted(places):
        subjects = list(places[region].values())
        raters = raters_needed(len(subjects), per_subject, most_subjects)
        seats += [
            Seat(places=[place for subject in load for place in subjects[subject]], region=region)
            for load in assign(len(subjects), raters, per_subject, seed)
        ]
    return seats


def rating_draft(
    design: Design,
    depictions: Sequence[Depiction],
    seats: Sequence[Seat],
    *,
    companion: str,
    population: int,
    simulated: bool,
    notices: Sequence[str],
) -> Draft:
    """The draft of a rating study, whose workload is that of its busiest rater."""
    answers = [len(_rated_kinds(each.subject)) + 1 for each in depictions]
    busiest = max(seats, key=lambda seat: sum(answers[place] for place in seat.places))
    effort = Effort(answers=sum(answers[place] for place in busiest.places), cards=0)
    return Draft(
        kind=RATING.name,
        design=design,
        companion=companion,
        simulated=simulated,
        population=population,
        images=[
            DraftImage(
                sample=each.sample,
                file=each.image,
                photos=each.photos,
                stratum=each.subject.region,
                content=each.subject,
                questions=_questions(each.subject),
            )
            for each in depictions
        ],
        seats=seats,
        workload=workload_of(len(busiest.places), effort, practice=design.practice),
        notices=notices,
    )


def counted_ratings(record: StudyRecord) -> Iterator[Rating]:
    """From finished screens, of raters who confirmed their region and are not excluded."""
    for reviewer in record.reviewers:
        for image in reviewer.images if reviewer.counts and reviewer.region_confirmed_at else ():
            is_rated = finished_screens(image, reviewer, record.design.depth)
            for question in image.questions if is_rated else ():
                if question.kind in RATING_KINDS:
                    value = int(str(reviewer.answer(question)))
                    yield Rating(reviewer=reviewer, image=image, kind=question.kind, value=value)


def _rated_kinds(subject: Subject) -> list[QuestionKind]:
    return [kind for kind in RATING_KINDS if subject.photos or kind != "likeness"]


def _questions(subject: Subject) -> list[Question]:
    kinds: list[QuestionKind] = [*_rated_kinds(subject), "note", "confirm", "flag"]
    return [Question(id=new_key(), kind=kind) for kind in kinds]
