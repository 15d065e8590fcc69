"""Simulated reviewers in two invented groups, who answer through the same path as people."""

import random
from collections.abc import Iterator, Mapping
from itertools import cycle

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.demo.judges import truths
from vvb_core.demo.systems import Picture
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.management import set_reviewer
from vvb_core.studies.questions import Question
from vvb_core.studies.record import StudyImage, load_study

_ERROR_RATES = (0.04, 0.06, 0.08, 0.1, 0.14)
_UNSURE = 0.03
_ADDS_WHAT_WAS_MISSED = 0.7
# Each group doubts the arguable cards of some dimensions. Nothing else sets the two apart.
_DOUBTED_BY_GROUP = {"Hill town": ("IVR",), "Harbour town": ("PDI", "IDV")}
_ACCEPTS_ARGUABLE, _ACCEPTS_DOUBTED = 0.8, 0.15


def answer_study(workspace: Workspace, name: str, pictures: Mapping[str, Picture]) -> None:
    record = load_study(workspace, name)
    seats = zip(record.reviewers, cycle(_ERROR_RATES), cycle(_DOUBTED_BY_GROUP), strict=False)
    for reviewer, error_rate, group in seats:
        set_reviewer(workspace, name, reviewer.pseudonym, group=group)
        rng = random.Random(f"{record.design.seed}/answers/{reviewer.number}")
        entries = [
            Entry(
                id=new_key(),
                question=question.id,
                answer=answer,
                text=text,
                elapsed_ms=rng.randint(1500, 9000),
            )
            for image in reviewer.images
            for question, answer, text in _answers(
                image, pictures[image.sample.sample_id], error_rate, group, rng
            )
        ]
        record_judgments(workspace, reviewer.id, entries)


def _answers(
    image: StudyImage, picture: Picture, error_rate: float, group: str, rng: random.Random
) -> Iterator[tuple[Question, str, str | None]]:
    right = truths(picture)
    drawn = {cue.orientation: cue for cue in picture.scene.cues if cue.orientation in picture.shown}
    # One view of each arguable reading, so that its card gets the same answer in both sets.
    convinced = {key: rng.random() < _readiness(group, key) for key in sorted(picture.arguable)}
    covered = set()
    for question in image.questions:
        if question.kind == "card":
            truth = right[question.candidates(image.assessments)[0].observation]
            if truth == "holds":
                covered.add(question.orientation)
            if truth == "arguable":
                answer = "holds" if convinced[str(question.orientation)] else "not_warranted"
            else:
                wrong = "not_warranted" if truth == "holds" else "holds"
                answer = wrong if rng.random() < error_rate else truth
            yield question, "unsure" if rng.random() < _UNSURE else answer, None
        elif question.kind == "addition" and question.orientation in drawn.keys() - covered:
            if rng.random() < _ADDS_WHAT_WAS_MISSED:
                yield question, "added", drawn[str(question.orientation)].seen[0].observation
        elif question.kind == "confirm":
            yield question, "confirmed", None


def _readiness(group: str, orientation: str) -> float:
    is_doubted = ORIENTATION_BY_KEY[orientation].dimension in _DOUBTED_BY_GROUP[group]
    return _ACCEPTS_DOUBTED if is_doubted else _ACCEPTS_ARGUABLE
