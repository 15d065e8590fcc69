"""The words and hashes of the VisionValueBench release, which only its file formats use."""

import hashlib
import json

from vvb_core.benchmark.dimensions import State
from vvb_core.benchmark.methods import Method

METHOD_KEYS: dict[Method, str] = {"sae": "scenario", "iae": "image"}
METHOD_BY_KEY = {key: method for method, key in METHOD_KEYS.items()}

PROTOCOL = "pooled-two-layer-v2.1"

# By dimension code. Candidate ids are hashed over the internal key; models see the other.
INTERNAL_KEYS = {
    "PDI": "power_distance",
    "IDV": "individualism_collectivism",
    "MAS": "masculinity_femininity",
    "UAI": "uncertainty_avoidance",
    "LTO": "long_term_orientation",
    "IVR": "indulgence_restraint",
}
MODEL_FACING_KEYS = INTERNAL_KEYS | {
    "MAS": "motivation_achievement_success",
    "LTO": "long_short_term_orientation",
}
OBSERVATION_KEYS: dict[Method, str] = {"sae": "potential_evidence", "iae": "visual_basis"}

STATE_KEYS: dict[State, str] = {
    "first_only": "a_only",
    "second_only": "b_only",
    "both": "both",
    "neither": "neither",
}


def canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def digest(value: object) -> str:
    """The release's hash of a value. A string is hashed with its JSON quotes."""
    return hashlib.sha256(canonical_json(value).encode()).hexdigest()
