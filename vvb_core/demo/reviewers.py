"""Simulated reviewers, who answer through the same path as people."""

import random
from collections.abc import Iterator, Mapping

from vvb_core.demo.judges import truths
from vvb_core.demo.systems import Picture
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.questions import Question
from vvb_core.studies.record import StudyImage, load_study

_ERROR_RATES = (0.04, 0.06, 0.08, 0.1, 0.14)
_UNSURE = 0.03
_ADDS_WHAT_WAS_MISSED = 0.7


def answer_study(workspace: Workspace, name: str, pictures: Mapping[str, Picture]) -> None:
    record = load_study(workspace, name)
    for reviewer, error_rate in zip(record.reviewers, _ERROR_RATES, strict=True):
        rng = random.Random(f"{record.design.seed}/answers/{reviewer.number}")
        entries = [
            Entry(new_key(), question.id, answer, text, elapsed_ms=rng.randint(1500, 9000))
            for image in reviewer.images
            for question, answer, text in _answers(
                image, pictures[image.sample.sample_id], error_rate, rng
            )
        ]
        record_judgments(workspace, reviewer.id, entries)


def _answers(
    image: StudyImage, picture: Picture, error_rate: float, rng: random.Random
) -> Iterator[tuple[Question, str, str | None]]:
    right = truths(picture)
    drawn = {cue.orientation: cue for cue in picture.scene.cues if cue.orientation in picture.shown}
    covered = set()
    for question in image.questions:
        if question.kind == "card":
            truth = right[question.candidates(image.assessments)[0].observation]
            if truth == "holds":
                covered.add(question.orientation)
            wrong = "not_warranted" if truth == "holds" else "holds"
            answer = wrong if rng.random() < error_rate else truth
            yield question, "unsure" if rng.random() < _UNSURE else answer, None
        elif question.kind == "addition" and question.orientation in drawn.keys() - covered:
            if rng.random() < _ADDS_WHAT_WAS_MISSED:
                yield question, "added", drawn[str(question.orientation)].seen[0].observation
        elif question.kind == "confirm":
            yield question, "confirmed", None
