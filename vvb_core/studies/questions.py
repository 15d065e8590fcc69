"""The questions that an image gives rise to, and the answers that each kind takes."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, get_args

import msgspec

from vvb_core.benchmark.dimensions import DIMENSIONS, Orientation
from vvb_core.benchmark.evidence import Assessment, Candidate
from vvb_core.benchmark.methods import Method
from vvb_core.store.settings import new_key
from vvb_core.studies.design import Depth, StudyKind

RatingKind = Literal["plausibility", "likeness", "identity"]
"""Could it turn up in the region; is it like the photos; is it the thing named."""
Kind = Literal["card", "cell", "orientation", "confirm", "addition", "note", "flag", RatingKind]
Purpose = Literal["main", "attention", "imported"]
"""An `imported` question holds a decision made elsewhere, and is never shown."""

RATING_KINDS: tuple[RatingKind, ...] = get_args(RatingKind)
SCALE = ("1", "2", "3", "4", "5")
_ON_EVIDENCE = ("holds", "not_visible", "not_warranted", "unsure")
ANSWERS: dict[str, tuple[str, ...]] = {
    "card": _ON_EVIDENCE,
    "cell": _ON_EVIDENCE,
    "orientation": ("yes", "no", "unsure"),
    "confirm": ("confirmed",),
    "addition": ("added",),
    "note": ("noted",),
    "flag": ("broken", "disturbing"),
    **dict.fromkeys(RATING_KINDS, SCALE),
}
JUDGED_KINDS = ("card", "cell", "orientation", *RATING_KINDS)
WRITTEN_KINDS = ("addition", "note")
SUPPORTING_ANSWERS = ("holds", "yes", "added")


class Subject(msgspec.Struct, frozen=True):
    """What an image of a rating study is meant to show."""

    name: str
    category: str
    region: str
    photos: tuple[str, ...]
    """Real ones, by content hash. Without any, likeness is not asked."""


class Question(NamedTuple):
    id: str
    kind: Kind
    purpose: Purpose = "main"
    dimension: str | None = None
    orientation: str | None = None
    method: Method | None = None
    candidate_id: str | None = None
    content: str | None = None
    """For an attention check, the planted candidate as JSON."""

    def candidates(self, assessments: Mapping[Method, Assessment]) -> list[Candidate]:
        """The cards that it asks about."""
        if self.content:
            return [msgspec.json.decode(self.content, type=Candidate)]
        if self.method is None or self.kind == "orientation":
            return []
        return [
            each
            for each in assessments[self.method].candidates
            if each.orientation == self.orientation and self.candidate_id in (None, each.id)
        ]


def questions_for(
    assessments: Mapping[Method, Assessment], kind: StudyKind, depth: Depth
) -> Iterator[Question]:
    for dimension in DIMENSIONS:
        for end in dimension.orientations:
            if kind == "direct":
                yield question_on(end, "orientation")
                continue
            for method, assessment in assessments.items():
                cards = assessment.candidates_for(end)
                if depth != "quick":
                    yield from (question_on(end, "card", method, card.id) for card in cards)
                elif cards:
                    yield question_on(end, "cell", method)
            yield question_on(end, "addition")
        yield Question(new_key(), "note", dimension=dimension.code)
        yield Question(new_key(), "confirm", dimension=dimension.code)
    yield Question(new_key(), "flag")


def question_on(
    end: Orientation, kind: Kind, method: Method | None = None, candidate_id: str | None = None
) -> Question:
    return Question(new_key(), kind, "main", end.dimension, end.key, method, candidate_id)
