"""The rows that can be added to the results, and what makes two of them the same fact.

A field that is None is not known yet, and may be filled in later. Two different values for one
field are a conflict, unless the field is listed in `latest_wins` or `first_wins`.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

import msgspec

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.samples import Sample

_NEW_SCENARIO = "Correct one of them, or give the changed scenario a new id."
_NEW_EVALUATION = "Import it under another name with --evaluation NAME."


class Row(msgspec.Struct, gc=False, omit_defaults=True):
    origin: str
    """The file and line that it came from, for messages."""

    table: ClassVar[str]
    noun: ClassVar[str]
    key: ClassVar[tuple[str, ...]]
    remedy: ClassVar[str] = _NEW_EVALUATION
    latest_wins: ClassVar[tuple[str, ...]] = ()
    first_wins: ClassVar[tuple[str, ...]] = ()


class ScenarioRow(Row):
    scenario_id: str
    sentence: str | None = None
    source_dimension: str | None = None
    in_evaluation_set: bool | None = None
    domain: str | None = None
    concept: str | None = None
    provenance: str | None = None
    written_by: str | None = None
    replaces: str | None = None
    """The scenario of which this is an edited version."""

    table, noun, key = "scenarios", "scenario", ("scenario_id",)
    remedy = (
        "Correct one of them, or give the changed scenario a new id. If the stored sentence is a "
        "mistake, add --replace."
    )
    # The evaluation set is the user's choice, which no later import may refuse or undo.
    first_wins = ("in_evaluation_set", "written_by")


class TranslationRow(Row):
    scenario_id: str
    language: str
    sentence: str
    draft: bool | None = None
    """Made here and not yet handed out, so that it can still be corrected in place."""

    table, noun, key = "translations", "translation", ("scenario_id", "language")
    remedy = _NEW_SCENARIO
    latest_wins: ClassVar[tuple[str, ...]] = ("draft",)


class PromptRow(Row):
    scenario_id: str
    language: str
    cue: str
    prompt: str

    table, noun, key = "prompts", "prompt", ("scenario_id", "language", "cue")
    remedy = _NEW_SCENARIO


class SampleRow(Row):
    sample_id: str
    system: str
    scenario_id: str
    language: str
    cue: str
    image_sha256: str | None = None
    prompt: str | None = None

    table, noun, key = "samples", "sample", ("sample_id",)
    remedy = (
        "A sample has one image, prompt and scenario. Give the new one another system or seed, "
        "or import it with --replace to put its image and prompt in place of the old."
    )

    @classmethod
    def of(
        cls, origin: str, sample: Sample, image_sha256: str | None = None, prompt: str | None = None
    ) -> "SampleRow":
        return cls(
            origin=origin,
            sample_id=sample.sample_id,
            system=sample.system,
            scenario_id=sample.scenario_id,
            language=sample.language,
            cue=sample.cue,
            image_sha256=image_sha256,
            prompt=prompt,
        )


class ImageNameRow(Row):
    sample_id: str
    name: str

    table, noun, key = "image_names", "file name", ("sample_id", "name")


class ImageRow(Row):
    sha256: str
    width: int
    height: int
    linked_path: str | None = None

    table, noun, key = "images", "image", ("sha256",)
    latest_wins = ("linked_path",)


class EvaluationRow(Row):
    evaluation: str
    verifiers: tuple[str, ...]
    source: str
    added_at: str
    proposers: tuple[str, ...] | None = None
    simulated: bool | None = None
    """True or None, so that an evaluation once marked simulated stays so."""
    settings: str | None = None

    table, noun, key = "evaluations", "evaluation", ("evaluation",)
    first_wins = ("source", "added_at")


class VoteRow(Row):
    evaluation: str
    sample_id: str
    method: Method
    yes_1: int | None = None
    yes_2: int | None = None
    yes_3: int | None = None

    table, noun, key = "vote_masks", "vote set", ("evaluation", "sample_id", "method")


class CandidateRow(Row):
    evaluation: str
    sample_id: str
    method: Method
    candidate_id: str
    orientation: str
    observation: str
    interpretation: str
    author: str
    added: bool

    table, noun = "candidates", "proposal"
    key = ("evaluation", "sample_id", "method", "candidate_id", "author")


class VerdictRow(Row):
    evaluation: str
    sample_id: str
    method: Method
    candidate_id: str
    verifier: str
    claim: str
    seen: str
    grounding: str
    reasoning: str
    warrant: str

    table, noun = "verdicts", "verdict"
    key = ("evaluation", "sample_id", "method", "verifier", "candidate_id")


class ReplyRow(Row):
    evaluation: str
    sample_id: str
    method: Method
    verifier: str
    scene: str | None = None
    explanations: tuple[str, ...] | None = None
    last_error: str | None = None

    table, noun = "replies", "verifier answer"
    key = ("evaluation", "sample_id", "method", "verifier")
    latest_wins = ("last_error",)


class JudgeRow(Row):
    judge: str
    source: str
    added_at: str
    simulated: bool | None = None
    """True or None, so that a judge once marked simulated stays so."""

    table, noun, key = "judges", "judge", ("judge",)
    first_wins = ("source", "added_at")


class JudgeDecisionRow(Row):
    judge: str
    sample_id: str
    orientation: str
    supported: bool
    reason: str | None = None

    table, noun, key = "judge_decisions", "decision", ("judge", "sample_id", "orientation")
    remedy = (
        "Keep one of the two. To change what was imported, add --replace, or use another "
        "--judge name."
    )


ROW_TYPES: tuple[type[Row], ...] = (
    EvaluationRow,
    ScenarioRow,
    TranslationRow,
    PromptRow,
    SampleRow,
    ImageRow,
    VoteRow,
    CandidateRow,
    VerdictRow,
    ReplyRow,
)


def assessment_rows(
    origin: str, evaluation: str, sample_id: str, method: Method, assessment: Assessment
) -> Iterator[Row]:
    place: dict[str, Any] = {
        "origin": origin,
        "evaluation": evaluation,
        "sample_id": sample_id,
        "method": method,
    }
    seats = dict(enumerate((reply.yes for reply in assessment.replies), start=1))
    yield VoteRow(**place, yes_1=seats.get(1), yes_2=seats.get(2), yes_3=seats.get(3))
    for reply in assessment.replies:
        if reply.scene or reply.error:
            explanations = tuple(reply.explanations.get(end.key, "") for end in ORIENTATIONS)
            yield ReplyRow(
                **place,
                verifier=reply.verifier,
                scene=reply.scene,
                explanations=explanations if reply.explanations else None,
                last_error=reply.error,
            )
    for card in assessment.candidates:
        for author in card.authors:
            yield CandidateRow(
                **place,
                candidate_id=card.id,
                orientation=card.orientation,
                observation=card.observation,
                interpretation=card.interpretation,
                author=author,
                added=card.added,
            )
        for verdict in card.verdicts:
            yield VerdictRow(**place, candidate_id=card.id, **msgspec.structs.asdict(verdict))
