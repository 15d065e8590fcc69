"""An evidence study: reviewers judge the cards that an evaluation's methods proposed."""

import random
from collections.abc import Iterator, Mapping
from typing import ClassVar

from vvb_core.benchmark.dimensions import Orientation
from vvb_core.benchmark.evidence import Candidate
from vvb_core.benchmark.methods import Method, decide
from vvb_core.studies.design import Depth, Design
from vvb_core.studies.kinds.base import Json, Reference
from vvb_core.studies.kinds.deciding import Assessments, DecidingKind
from vvb_core.studies.questions import Question, question_on
from vvb_core.studies.record import StudyImage, StudyRecord
from vvb_core.studies.workload import Effort

_ON_A_CARD = ("holds", "not_visible", "not_warranted", "unsure")


class Evidence(DecidingKind):
    name = "evidence"
    answers: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "card": _ON_A_CARD,
        "cell": _ON_A_CARD,
        "addition": ("added",),
    }
    has_cards = True

    def item_questions(
        self, end: Orientation, assessments: Assessments, depth: Depth
    ) -> Iterator[Question]:
        for method, assessment in assessments.items():
            cards = assessment.candidates_for(end)
            if depth != "quick":
                yield from (question_on(end, "card", method, card.id) for card in cards)
            elif cards:
                yield question_on(end, "cell", method)
        yield question_on(end, "addition")

    def item_effort(self, end: Orientation, assessments: Assessments, depth: Depth) -> Effort:
        cells = [each.candidates_for(end) for each in assessments.values()]
        read = sum(_until_one_holds(cell) if depth == "standard" else len(cell) for cell in cells)
        return Effort(answers=sum(map(bool, cells)) if depth == "quick" else read, cards=read)

    def sides(self, record: StudyRecord) -> list[Method | None]:
        return list(record.methods)

    def cards(self, image: StudyImage, question: Question) -> list[Candidate]:
        return question.candidates(image.assessments)

    def shown_cards(
        self, record: StudyRecord, image: StudyImage, question: Question, rng: random.Random
    ) -> list[Json]:
        candidates = self.cards(image, question)
        rng.shuffle(candidates)
        return [_card(each, audit=record.design.show_verifiers) for each in candidates]

    def references(self, record: StudyRecord) -> tuple[Reference, ...]:
        return ("pooled", *record.methods)

    def task_in_words(self, design: Design) -> str:
        return f"depth {design.depth}" + ", verdicts shown (not blind)" * design.show_verifiers


EVIDENCE = Evidence()


def _until_one_holds(cell: list[Candidate]) -> float:
    """The expected place of the first card that holds, if people accept what verifiers did."""
    holding = sum(
        card.added or decide([verdict.accepted for verdict in card.verdicts]) is True
        for card in cell
    )
    return (len(cell) + 1) / (holding + 1) if holding else len(cell)


def _card(candidate: Candidate, *, audit: bool) -> Json:
    card: Json = {"observation": candidate.observation, "interpretation": candidate.interpretation}
    if audit:
        card["added_by"] = candidate.authors if candidate.added else ()
        card["verdicts"] = [
            {
                "verifier": each.verifier,
                "accepted": each.accepted,
                "seen": each.seen,
                "reasoning": each.reasoning,
            }
            for each in candidate.verdicts
        ]
    return card
