"""What one method made of one sample: candidates, each verifier's reasoning, and the votes."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from vvb_core.benchmark.dimensions import Dimension, Orientation, State, state_of
from vvb_core.benchmark.methods import VoteRule, decide

Grounding = Literal["grounded", "not_grounded", "unclear"]
Warrant = Literal["warranted", "not_warranted", "unclear", "not_assessed"]


class Verdict(msgspec.Struct, frozen=True):
    """One verifier on one candidate: is it in the image, and does it show the orientation?"""

    verifier: str
    claim: str
    seen: str
    grounding: Grounding
    reasoning: str
    warrant: Warrant

    @property
    def accepted(self) -> bool:
        return self.grounding == "grounded" and self.warrant == "warranted"


class Candidate(msgspec.Struct, frozen=True):
    id: str
    orientation: str
    observation: str
    interpretation: str
    authors: tuple[str, ...]
    added: bool = False
    """Put forward by the verifiers in `authors`, so that it has no verdicts."""
    verdicts: tuple[Verdict, ...] = ()


class Reply(msgspec.Struct, frozen=True):
    """One verifier's answer on all twelve orientations, or the lack of one."""

    verifier: str
    yes: int | None
    """Bit n is the vote on orientation n. None: no valid answer."""
    scene: str | None = None
    explanations: dict[str, str] = {}
    error: str | None = None

    def vote(self, orientation: Orientation) -> bool | None:
        return None if self.yes is None else bool(self.yes >> orientation.index & 1)


class Assessment(msgspec.Struct, frozen=True):
    replies: tuple[Reply, ...]
    """One for each of the evaluation's verifiers, in its order."""
    candidates: tuple[Candidate, ...] = ()

    @property
    def resolved(self) -> bool:
        return bool(self.replies) and all(reply.yes is not None for reply in self.replies)

    @property
    def has_text(self) -> bool:
        """False where only votes were imported; an empty bank still has the verifiers' words."""
        return bool(self.candidates) or any(reply.scene for reply in self.replies)

    def candidates_for(self, orientation: Orientation) -> list[Candidate]:
        return [each for each in self.candidates if each.orientation == orientation.key]

    def decision(self, orientation: Orientation, rule: VoteRule = "majority") -> bool | None:
        return decide([reply.vote(orientation) for reply in self.replies], rule)

    def state(self, dimension: Dimension) -> State | None:
        first, second = (self.decision(end) for end in dimension.orientations)
        return None if first is None or second is None else state_of(first, second)


def vote_mask(supported: Iterable[Orientation]) -> int:
    return sum({1 << orientation.index for orientation in supported})
