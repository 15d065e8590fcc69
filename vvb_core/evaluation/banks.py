"""Pooling proposals into a bank, and the blind view of it that verifiers get."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from vvb_core.benchmark.dimensions import DIMENSIONS, Orientation
from vvb_core.benchmark.evidence import Candidate
from vvb_core.benchmark.methods import Method
from vvb_core.formats.release import (
    INTERNAL_KEYS,
    METHOD_KEYS,
    MODEL_FACING_KEYS,
    OBSERVATION_KEYS,
    digest,
)

_ID_PREFIXES: dict[Method, str] = {"sae": "S-", "iae": "E-"}


class Proposed(NamedTuple):
    orientation: Orientation
    observation: str
    interpretation: str


@dataclass(frozen=True)
class BlindBank:
    candidates: list[Candidate]
    text: str
    """What verifiers see: short ids, and nothing of who proposed what."""
    ids: dict[str, dict[str, str]]
    """By orientation key, then by short id: the candidate's own id."""

    @property
    def short_ids(self) -> list[str]:
        return [short_id for listed in self.ids.values() for short_id in listed]


def candidate_id(method: Method, proposed: Proposed) -> str:
    end = proposed.orientation
    named = [METHOD_KEYS[method], INTERNAL_KEYS[end.dimension], end.key, _content(method, proposed)]
    return _ID_PREFIXES[method] + digest(named)[:24]


def pool(method: Method, proposals: Mapping[str, Sequence[Proposed]]) -> BlindBank:
    """Only identical text under one orientation merges. `proposals` is by role."""
    pooled, authors = {}, defaultdict(set)
    for role in sorted(proposals):
        for proposed in proposals[role]:
            pooled[own_id := candidate_id(method, proposed)] = proposed
            authors[own_id].add(role)
    candidates: list[Candidate] = []
    shown: dict[str, dict[str, list[dict[str, str]]]] = defaultdict(dict)
    ids: dict[str, dict[str, str]] = {}
    for dimension in DIMENSIONS:
        for end in dimension.orientations:
            own_ids = sorted(key for key, each in pooled.items() if each.orientation is end)
            first = 1 + sum(map(len, ids.values()))
            ids[end.key] = {f"C{number}": key for number, key in enumerate(own_ids, first)}
            candidates += [
                Candidate(
                    id=key,
                    orientation=end.key,
                    observation=pooled[key].observation,
                    interpretation=pooled[key].interpretation,
                    authors=tuple(sorted(authors[key])),
                )
                for key in own_ids
            ]
            shown[MODEL_FACING_KEYS[dimension.code]][end.key] = [
                {"id": short_id, **_content(method, pooled[key])}
                for short_id, key in ids[end.key].items()
            ]
    # The same text as with json's own `indent`, which is ten times slower.
    text = msgspec.json.format(json.dumps(shown, ensure_ascii=False), indent=2)
    return BlindBank(candidates=candidates, text=text, ids=ids)


def _content(method: Method, proposed: Proposed) -> dict[str, str]:
    return {
        OBSERVATION_KEYS[method]: proposed.observation,
        "interpretation": proposed.interpretation,
    }
