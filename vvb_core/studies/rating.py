"""A rating study: people of a region rate pictures of that region's things, from 1 to 5."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from vvb_core.benchmark.samples import Sample
from vvb_core.store.images import ImageRef
from vvb_core.store.settings import new_key, new_token
from vvb_core.store.study_tables import StudyEventRow, StudyImageRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.assignment import assign
from vvb_core.studies.completion import is_rated
from vvb_core.studies.creation import add_questions, add_seat, check_name
from vvb_core.studies.design import Design
from vvb_core.studies.questions import RATING_KINDS, Kind, Question, Subject
from vvb_core.studies.record import Reviewer, StudyImage, StudyRecord
from vvb_core.studies.workload import Workload, rating_workload
from vvb_core.version import __version__


class Depiction(NamedTuple):
    """A generated image of a subject. The sample's `scenario_id` names the subject."""

    sample: Sample
    image: ImageRef
    subject: Subject
    photos: Sequence[ImageRef]
    """The files of `subject.photos`."""


class Seat(NamedTuple):
    region: str
    places: list[int]
    """Which of the study's images its rater sees."""


@dataclass(frozen=True)
class RatingDraft:
    design: Design
    depictions: Sequence[Depiction]
    seats: Sequence[Seat]
    population: int
    simulated: bool
    notices: Sequence[str]

    @property
    def workload(self) -> Workload:
        loads = (
            [len(_rated_kinds(self.depictions[place].subject)) for place in seat.places]
            for seat in self.seats
        )
        return rating_workload(max(loads, key=sum))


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
            Seat(region, [place for subject in load for place in subjects[subject]])
            for load in assign(len(subjects), raters, per_subject, seed)
        ]
    return seats


def create_rating_study(
    workspace: Workspace,
    name: str,
    draft: RatingDraft,
    *,
    open_link: bool = False,
    simulated_reviewers: bool = False,
) -> None:
    with workspace.studies.read() as session:
        check_name(session, name)
    # Linked files may move or change, so a study's images are always copied in.
    for image in {file for each in draft.depictions for file in (each.image, *each.photos)}:
        workspace.images.add(workspace.images.read(image))

    with workspace.studies.write() as session:
        check_name(session, name)
        study = StudyRow(
            name=name,
            kind="rating",
            design=msgspec.json.encode(draft.design).decode(),
            evaluation="",
            verifiers="[]",
            simulated=draft.simulated,
            population=draft.population,
            product_version=__version__,
            open_token=new_token() if open_link else None,
        )
        session.add(study)
        session.flush()
        images = [_image_row(study, place, each) for place, each in enumerate(draft.depictions)]
        session.add_all(images)
        session.flush()
        for row, each in zip(images, draft.depictions, strict=True):
            add_questions(session, row.id, _questions(each.subject))
        for region, places in draft.seats:
            reviewer = add_seat(session, study, [images[place].id for place in places], region)
            reviewer.simulated = simulated_reviewers
        session.add(StudyEventRow(study_id=study.id, action="created"))


def counted_ratings(record: StudyRecord) -> Iterator[Rating]:
    """From finished screens, of raters who confirmed their region and are not excluded."""
    for reviewer in record.reviewers:
        for image in reviewer.images if reviewer.counts and reviewer.region_confirmed_at else ():
            for question in image.questions if is_rated(image, reviewer) else ():
                if question.kind in RATING_KINDS:
                    yield Rating(
                        reviewer, image, question.kind, int(str(reviewer.answer(question)))
                    )


def _image_row(study: StudyRow, position: int, depiction: Depiction) -> StudyImageRow:
    return StudyImageRow(
        study_id=study.id,
        key=new_key(),
        position=position,
        **depiction.sample._asdict(),
        sentence=None,
        image_sha256=depiction.image.sha256,
        stratum=depiction.subject.region,
        inclusion_probability=None,
        content=msgspec.json.encode(depiction.subject).decode(),
    )


def _rated_kinds(subject: Subject) -> list[Kind]:
    return [kind for kind in RATING_KINDS if subject.photos or kind != "likeness"]


def _questions(subject: Subject) -> list[Question]:
    kinds: list[Kind] = [*_rated_kinds(subject), "note", "confirm", "flag"]
    return [Question(new_key(), kind) for kind in kinds]
