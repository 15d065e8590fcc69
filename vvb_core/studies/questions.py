"""The questions that a study stores, whatever its kind."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

import msgspec

from vvb_core.benchmark.dimensions import Orientation
from vvb_core.benchmark.evidence import Assessment, Candidate
from vvb_core.benchmark.methods import Method
from vvb_core.store.settings import new_key

RatingKind = Literal["plausibility", "likeness", "identity"]
"""Could it turn up in the region; is it like the photos; is it the thing named."""
QuestionKind = Literal[
    "card", "cell", "orientation", "confirm", "addition", "note", "flag", RatingKind
]
Purpose = Literal["main", "attention", "imported"]
"""An `imported` question holds a decision made elsewhere, and is never shown."""

RATING_KINDS: tuple[RatingKind, ...] = get_args(RatingKind)
SCALE = ("1", "2", "3", "4", "5")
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
    kind: QuestionKind
    purpose: Purpose = "main"
    dimension: str | None = None
    orientation: str | None = None
    method: Method | None = None
    candidate_id: str | None = None
    content: str | None = None
    """For an attention check, the planted candidate as JSON."""
    chance: float = 1.0
    """The chance that its item had of being asked, once its image was drawn."""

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


def question_on(
    end: Orientation,
    kind: QuestionKind,
    method: Method | None = None,
    candidate_id: str | None = None,
) -> Question:
    return Question(
        id=new_key(),
        kind=kind,
        dimension=end.dimension,
        orientation=end.key,
        method=method,
        candidate_id=candidate_id,
    )
