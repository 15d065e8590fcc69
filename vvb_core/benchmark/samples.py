"""Sample ids: `<system>__<scenario>__<language>__<cue>`, and `__seed7` after it for a repeat."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from vvb_core.benchmark.conditions import NO_CUE, UNKNOWN_LANGUAGE, Condition, canonical_key
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE

ID_GRAMMAR = "<system>__<scenario>__<language>__<cue>"
UNNAMED_SYSTEM = "unnamed"

# Letters of any script, with the combining marks that Indic scripts and Thai need. ASCII is
# spelt out ahead of \w because a range is checked several times faster.
_SAFE_ID = re.compile(r"\w[a-z0-9_\w.+\-\u0300-\u036f\u0900-\u0eff]{0,239}")
# A file of votes repeats a few languages and cues in every row.
_canonical = lru_cache(maxsize=256)(canonical_key)
_SEED = re.compile(r"seed(0|[1-9][0-9]{0,19})")
_SOURCE_DIMENSION = re.compile(r"[^_]+_([a-z]{3})_\d+(?:-v\d+)?")


class Sample(NamedTuple):
    sample_id: str
    system: str
    scenario_id: str
    language: str
    cue: str

    @property
    def condition(self) -> Condition:
        return Condition(self.language, self.cue)

    @property
    def seed(self) -> int | None:
        """Samples that differ only in this are repeats of one prompt."""
        cell = f"{self.system}__{self.scenario_id}__{self.language}__{self.cue}__"
        match = self.sample_id.startswith(cell) and _SEED.fullmatch(self.sample_id, len(cell))
        return int(match[1]) if match else None


def sample_of(
    system: str, scenario_id: str, condition: Condition, seed: int | None = None
) -> Sample:
    sample_id = f"{system}__{scenario_id}__{condition.key}"
    sample_id += "" if seed is None else f"__seed{seed}"
    return Sample(sample_id, system, scenario_id, condition.language, condition.cue)


def is_safe_id(text: str) -> bool:
    """Whether an id can serve as a file name anywhere."""
    return _SAFE_ID.fullmatch(text) is not None


def parse_sample_id(text: str) -> Sample | None:
    """The sample that an id names, with its language and cue in canonical form."""
    parts = text.split("__")
    repeat = f"__{parts.pop()}" if len(parts) == 5 and _SEED.fullmatch(parts[4]) else ""
    if len(parts) != 4 or "" in parts or not is_safe_id(text):
        return None
    system, scenario_id, language, cue = parts
    language, cue = _canonical(language), _canonical(cue)
    sample_id = f"{system}__{scenario_id}__{language}__{cue}{repeat}"
    return Sample(sample_id, system, scenario_id, language, cue)


def unplaced_sample(sample_id: str, sentence: str) -> Sample:
    """A sample whose id names no system or condition. Equal sentences are one scenario."""
    return Sample(
        sample_id=sample_id,
        system=UNNAMED_SYSTEM,
        scenario_id=scenario_id_of(sentence),
        language=UNKNOWN_LANGUAGE,
        cue=NO_CUE,
    )


def scenario_id_of(sentence: str) -> str:
    """The id of a scenario that was given none."""
    return "sentence-" + hashlib.sha256(sentence.encode()).hexdigest()[:12]


def source_dimension_in(scenario_id: str) -> str | None:
    """The dimension that an id such as `cdeval_pdi_0012` was written for."""
    match = _SOURCE_DIMENSION.fullmatch(scenario_id)
    code = match[1].upper() if match else None
    return code if code in DIMENSION_BY_CODE else None
