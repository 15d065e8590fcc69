"""A direct study: reviewers say outright whether an image supports an orientation."""

import random
from collections.abc import Iterator, Mapping
from typing import ClassVar

from vvb_core.benchmark.dimensions import Orientation
from vvb_core.benchmark.methods import Method
from vvb_core.studies.design import Depth, Design
from vvb_core.studies.kinds.base import Json, Reference
from vvb_core.studies.kinds.deciding import Assessments, DecidingKind
from vvb_core.studies.questions import Question, question_on
from vvb_core.studies.record import StudyImage, StudyRecord
from vvb_core.studies.workload import Effort


class Direct(DecidingKind):
    name = "direct"
    answers: ClassVar[Mapping[str, tuple[str, ...]]] = {"orientation": ("yes", "no", "unsure")}

    def item_questions(
        self, end: Orientation, assessments: Assessments, depth: Depth
    ) -> Iterator[Question]:
        yield question_on(end, "orientation")

    def item_effort(self, end: Orientation, assessments: Assessments, depth: Depth) -> Effort:
        # The orientation's meaning is read as a card would be.
        return Effort(answers=1, cards=1)

    def sides(self, record: StudyRecord) -> list[Method | None]:
        return [None]

    def shown_cards(
        self, record: StudyRecord, image: StudyImage, question: Question, rng: random.Random
    ) -> list[Json]:
        return []

    def references(self, record: StudyRecord) -> tuple[Reference, ...]:
        return ("direct",)

    def task_in_words(self, design: Design) -> str:
        return "direct questions"


DIRECT = Direct()
