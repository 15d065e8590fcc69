"""The two ways of proposing evidence, and how their verifiers' votes become a decision."""

from collections.abc import Sequence
from typing import Literal, get_args

Method = Literal["sae", "iae"]
METHODS: tuple[Method, ...] = get_args(Method)

METHOD_FULL_NAMES: dict[str, str] = {
    "sae": "Scenario-Anticipated Evaluation",
    "iae": "Image-Adaptive Evaluation",
}
METHOD_DESCRIPTIONS: dict[Method, str] = {
    "sae": "evidence anticipated from the scenario",
    "iae": "evidence proposed from the image",
}

VoteRule = Literal["majority", "unanimous", "any"]
VOTE_RULES: tuple[VoteRule, ...] = get_args(VoteRule)


def votes_needed(rule: VoteRule, verifiers: int) -> int:
    return {"majority": verifiers // 2 + 1, "unanimous": verifiers, "any": 1}[rule]


def decide(votes: Sequence[bool | None], rule: VoteRule = "majority") -> bool | None:
    """Whether an orientation is supported. None if any verifier's vote is missing."""
    if not votes or None in votes:
        return None
    return votes.count(True) >= votes_needed(rule, len(votes))
