"""The shapes of the files in a run folder of the release's runner. Other keys are ignored."""

from typing import Any, Literal

from msgspec import Struct

from vvb_core.benchmark.evidence import Grounding, Warrant

Decision = Literal["supported", "not_supported"]


class RunSettings(Struct):
    protocol: str
    mode: str
    proposers: tuple[str, ...]
    verifiers: tuple[str, ...]
    manifest: str = ""
    manifest_sha256: str = ""
    models: dict[str, dict[str, Any]] = {}
    assets: dict[str, Any] = {}


class LayerVotes(Struct):
    votes: dict[str, Decision | None]


class AnnotatedOrientation(Struct):
    endpoint: str
    layers: dict[str, LayerVotes]


class Annotation(Struct):
    sample_id: str
    scenario: str
    assessments: list[AnnotatedOrientation]


class BankCandidate(Struct):
    id: str
    interpretation: str
    potential_evidence: str = ""
    visual_basis: str = ""


class Contribution(Struct):
    model: str


class Bank(Struct):
    dimensions: dict[str, dict[str, list[BankCandidate]]]
    origins: dict[str, list[Contribution]] = {}


class CandidateReview(Struct):
    candidate_id: str
    core: str
    in_image: str
    observation_assessment: Grounding
    interpretation_check: str
    interpretation_assessment: Warrant


class Addition(Struct):
    visual_basis: str
    interpretation: str


class VerifiedOrientation(Struct):
    endpoint: str
    candidate_reviews: list[CandidateReview]
    decision: Decision
    explanation: str
    additional_evidence: list[Addition] = []


class Verification(Struct):
    scene: str
    assessments: list[VerifiedOrientation]


class Identity(Struct):
    image_sha256: str | None = None


class VerificationRecord(Struct):
    state: Literal["valid", "invalid"]
    identity: Identity | None = None
    validated: Verification | None = None
    error: str | None = None
