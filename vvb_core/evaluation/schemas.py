"""The JSON Schemas of the four replies, in the strict form that structured output needs."""

from typing import Any, get_args

from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Grounding, Warrant
from vvb_core.benchmark.methods import Method
from vvb_core.formats.release import MODEL_FACING_KEYS, OBSERVATION_KEYS
from vvb_core.providers.schemas import TEXT, Schema, array_of, object_of, one_of


def proposal_schema(method: Method) -> Schema:
    candidate = object_of(id=TEXT, **{OBSERVATION_KEYS[method]: TEXT}, interpretation=TEXT)
    ranked = object_of(
        dimension=one_of(MODEL_FACING_KEYS.values()),
        rank={"type": "integer", "minimum": 1, "maximum": len(DIMENSIONS)},
        relevance=one_of(("related", "unrelated")),
        reason=TEXT,
    )
    by_dimension = {
        MODEL_FACING_KEYS[each.code]: object_of(
            **{end.key: array_of(candidate) for end in each.orientations}
        )
        for each in DIMENSIONS
    }
    return object_of(
        **({"focal_situation": TEXT} if method == "sae" else {}),
        ranking=array_of(ranked) | {"minItems": len(DIMENSIONS), "maxItems": len(DIMENSIONS)},
        dimensions=object_of(**by_dimension),
    )


def verification_schema(method: Method) -> Schema:
    review = object_of(
        candidate_id=TEXT,
        core=TEXT,
        in_image=TEXT,
        observation_assessment=one_of(get_args(Grounding)),
        interpretation_check=TEXT,
        interpretation_assessment=one_of(get_args(Warrant)),
        decision=one_of(("accept", "reject")),
    )
    added = array_of(object_of(visual_basis=TEXT, interpretation=TEXT))
    assessment = object_of(
        dimension=one_of(MODEL_FACING_KEYS.values()),
        endpoint=one_of(ORIENTATION_BY_KEY),
        candidate_reviews=array_of(review),
        **({"additional_evidence": added} if method == "iae" else {}),
        decision=one_of(("supported", "not_supported")),
        explanation=TEXT,
    )
    return object_of(scene=TEXT | {"minLength": 1}, assessments=array_of(assessment))


def with_candidate_ids(schema: Any, short_ids: list[str]) -> Any:
    """A copy in which `candidate_id` must be one of these. An enum may not be empty."""
    if isinstance(schema, list):
        return [with_candidate_ids(each, short_ids) for each in schema]
    if not (isinstance(schema, dict) and short_ids):
        return schema
    return {
        key: value | {"enum": short_ids}
        if key == "candidate_id" and isinstance(value, dict)
        else with_candidate_ids(value, short_ids)
        for key, value in schema.items()
    }
