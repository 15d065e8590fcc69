"""Made-up votes in the release's format and of its shape, at any multiple of its size."""

import gzip
import json

import numpy as np

from vvb_core.benchmark.conditions import PAPER_CONDITIONS, SHARED_CONDITIONS
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.systems import PAPER_SYSTEMS

SCENARIOS_A_DIMENSION = 160
WITH_ALL_CONDITIONS = 3
REFUSED = 0.006
VERIFIER_ERROR = 0.04


def write_votes(path, times=1):
    """`times` multiplies the scenarios, and with them the samples. Returns how many samples."""
    random = np.random.default_rng(1)
    scenarios = [
        f"cdeval_{dimension.code.lower()}_{number:04}"
        for dimension in DIMENSIONS
        for number in range(1, SCENARIOS_A_DIMENSION * times + 1)
    ]
    chance = random.beta(1, 3, (len(scenarios), 2, 1, 12))
    rows = []
    for place, system in enumerate(PAPER_SYSTEMS):
        hosted = place < WITH_ALL_CONDITIONS
        for condition in PAPER_CONDITIONS if hosted else SHARED_CONDITIONS:
            shown = random.random(chance.shape) < chance * random.uniform(0.7, 1.3, 12)
            votes = shown ^ (random.random((len(scenarios), 2, 3, 12)) < VERIFIER_ERROR)
            made = random.random(len(scenarios)) >= REFUSED * hosted
            for at in np.flatnonzero(made):
                sample_id = f"{system}__{scenarios[at]}__{condition.key}"
                row = {"id": sample_id, "votes": votes[at].astype(int).tolist()}
                rows.append(json.dumps(row, separators=(",", ":")))
    text = '{"verifier_order":["first","second","third"],"rows":[' + ",".join(rows) + "]}"
    path.write_bytes(gzip.compress(text.encode(), compresslevel=4))
    return len(rows)
