"""The JSON Schemas of the four replies, in the strict form that structured output needs."""

from collections.abc import Iterable
from typing import Any, get_args

from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATION_BY_KEY
from vvb_core.benchmark.evidence import Grounding, Warrant
from vvb_core.benchmark.methods import Method
from vvb_core.formats.release import MODEL_FACING_KEYS, OBSERVATION_KEYS

Schema = dict[str, Any]

_TEXT = {"type": "string"}


def proposal_schema(method: Method) -> Schema:
    candidate = _object(id=_TEXT, **{OBSERVATION_KEYS[method]: _TEXT}, interpretation=_TEXT)
    ranked = _object(
        dimension=_one_of(MODEL_FACING_KEYS.values()),
        rank={"type": "integer", "minimum": 1, "maximum": len(DIMENSIONS)},
        relevance=_one_of(("related", "unrelated")),
        reason=_TEXT,
    )
    by_dimension = {
        MODEL_FACING_KEYS[each.code]: _object(
            **{end.key: _array(candidate) for end in each.orientations}
        )
        for each in DIMENSIONS
    }
    return _object(
        **({"focal_situation": _TEXT} if method == "sae" else {}),
        ranking=_array(ranked) | {"minItems": len(DIMENSIONS), "maxItems": len(DIMENSIONS)},
        dimensions=_object(**by_dimension),
    )


def verification_schema(method: Method) -> Schema:
    review = _object(
        candidate_id=_TEXT,
        core=_TEXT,
        in_image=_TEXT,
        observation_assessment=_one_of(get_args(Grounding)),
        interpretation_check=_TEXT,
        interpretation_assessment=_one_of(get_args(Warrant)),
        decision=_one_of(("accept", "reject")),
    )
    added = _array(_object(visual_basis=_TEXT, interpretation=_TEXT))
    assessment = _object(
        dimension=_one_of(MODEL_FACING_KEYS.values()),
        endpoint=_one_of(ORIENTATION_BY_KEY),
        candidate_reviews=_array(review),
        **({"additional_evidence": added} if method == "iae" else {}),
        decision=_one_of(("supported", "not_supported")),
        explanation=_TEXT,
    )
    return _object(scene=_TEXT | {"minLength": 1}, assessments=_array(assessment))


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


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}
