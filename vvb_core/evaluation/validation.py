"""The protocol's rules for replies. One breach voids a reply, and is told to the model."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

import msgspec

from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Grounding, Warrant
from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, Proposed
from vvb_core.formats.release import MODEL_FACING_KEYS
from vvb_core.formats.run_files import (
    Addition,
    CandidateReview,
    Decision,
    Verification,
    VerifiedOrientation,
)
from vvb_core.providers.failures import InvalidReplyError
from vvb_core.providers.reply_json import shaped

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class _Exact(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Ranked(_Exact):
    dimension: str
    rank: Annotated[int, msgspec.Meta(ge=1, le=len(DIMENSIONS))]
    relevance: Literal["related", "unrelated"]
    reason: Text


class _Anticipated(_Exact):
    id: Text
    observation: Text = msgspec.field(name="potential_evidence")
    interpretation: Text


class _Seen(_Exact):
    id: Text
    observation: Text = msgspec.field(name="visual_basis")
    interpretation: Text


class _ScenarioProposal(_Exact):
    focal_situation: Text
    ranking: list[_Ranked]
    dimensions: dict[str, dict[str, list[_Anticipated]]]


class _ImageProposal(_Exact):
    ranking: list[_Ranked]
    dimensions: dict[str, dict[str, list[_Seen]]]


class _Review(_Exact):
    candidate_id: str
    core: Text
    in_image: Text
    observation_assessment: Grounding
    interpretation_check: Text
    interpretation_assessment: Warrant
    decision: Literal["accept", "reject"]


class _Added(_Exact):
    visual_basis: Text
    interpretation: Text


class _Assessed(_Exact):
    dimension: str
    endpoint: str
    candidate_reviews: list[_Review]
    decision: Decision
    explanation: Text


class _AssessedWithAdditions(_Assessed):
    additional_evidence: list[_Added]


class _ScenarioVerification(_Exact):
    scene: Text
    assessments: list[_Assessed]


class _ImageVerification(_Exact):
    scene: Text
    assessments: list[_AssessedWithAdditions]


def read_proposal(method: Method, reply: dict[str, Any]) -> list[Proposed]:
    proposal = (
        shaped(reply, _ScenarioProposal) if method == "sae" else shaped(reply, _ImageProposal)
    )
    _each_once([each.dimension for each in proposal.ranking], MODEL_FACING_KEYS.values(), "ranking")
    ranks = [each.rank for each in proposal.ranking]
    _require(ranks[0] == 1 and ranks == sorted(ranks), "ranks must begin at 1 and never decrease")
    _each_once(proposal.dimensions, MODEL_FACING_KEYS.values(), "dimensions")
    unrelated = {each.dimension for each in proposal.ranking if each.relevance == "unrelated"}
    proposed, ids = [], set()
    for dimension in DIMENSIONS:
        key = MODEL_FACING_KEYS[dimension.code]
        _each_once(proposal.dimensions[key], [end.key for end in dimension.orientations], key)
        for end in dimension.orientations:
            for each in proposal.dimensions[key][end.key]:
                _require(key not in unrelated, f"{key} is unrelated, so it may have no candidates")
                _require(each.id not in ids, f"the candidate id {each.id!r:.40} is used twice")
                ids.add(each.id)
                proposed.append(Proposed(end, each.observation, each.interpretation))
    return proposed


def read_verification(method: Method, bank: BlindBank, reply: dict[str, Any]) -> Verification:
    """With the candidates' own ids in place of the short ones."""
    verification = (
        shaped(reply, _ScenarioVerification)
        if method == "sae"
        else shaped(reply, _ImageVerification)
    )
    rows = verification.assessments
    _each_once([row.endpoint for row in rows], ORIENTATION_BY_KEY, "assessments")
    return Verification(
        verification.scene, [_verified(row, bank.ids[row.endpoint]) for row in rows]
    )


def _verified(row: _Assessed, ids: dict[str, str]) -> VerifiedOrientation:
    end, reviews = row.endpoint, row.candidate_reviews
    dimension = MODEL_FACING_KEYS[ORIENTATION_BY_KEY[end].dimension]
    _require(row.dimension == dimension, f"{end} belongs under the dimension {dimension}")
    _each_once([each.candidate_id for each in reviews], ids, f"candidate_reviews of {end}")
    reviewed = [_reviewed(each, ids[each.candidate_id]) for each in reviews]
    added = row.additional_evidence if isinstance(row, _AssessedWithAdditions) else []
    has_evidence = bool(added) or any(each.decision == "accept" for each in reviews)
    _require(
        (row.decision == "supported") == has_evidence,
        f"{end} is {row.decision}, but it has {'some' if has_evidence else 'no'} accepted or "
        "added evidence",
    )
    additions = [Addition(each.visual_basis, each.interpretation) for each in added]
    return VerifiedOrientation(
        endpoint=end,
        candidate_reviews=reviewed,
        decision=row.decision,
        explanation=row.explanation,
        additional_evidence=additions,
    )


def _reviewed(review: _Review, own_id: str) -> CandidateReview:
    name, grounded = review.candidate_id, review.observation_assessment == "grounded"
    warrant: Warrant = review.interpretation_assessment if grounded else "not_assessed"
    _require(
        not (grounded and warrant == "not_assessed"),
        f"{name} is grounded, so its interpretation must be assessed",
    )
    _require(
        (review.decision == "accept") == (warrant == "warranted"),
        f"{name} must be accepted if it is both grounded and warranted, and else rejected",
    )
    return CandidateReview(
        candidate_id=own_id,
        core=review.core,
        in_image=review.in_image,
        observation_assessment=review.observation_assessment,
        interpretation_check=review.interpretation_check,
        interpretation_assessment=warrant,
    )


def _each_once(given: Collection[str], expected: Collection[str], where: str) -> None:
    if sorted(given) != sorted(expected):
        wanted = f"each of these once, and no other: {', '.join(expected)}" if expected else "none"
        raise InvalidReplyError(f"{where} must have {wanted}")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InvalidReplyError(fault)
