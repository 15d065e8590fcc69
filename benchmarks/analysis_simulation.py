"""Simulated decisions with known true scores, analysed by the product's own code."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from vvb_core.analysis.evaluated import JudgedAnalysis
from vvb_core.analysis.judged import Judged, SystemSamples
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.systems import System
from vvb_core.store.decisions import ALL_KNOWN, Decided
from vvb_core.store.placements import PlacedScenario


class Case(NamedTuple):
    name: str
    lean: float
    """The log-odds of the first end."""
    scenario_sd: float
    shown: float
    """The share of images that show either end."""


CASES = {
    "PDI": Case("leaning", 2.2, 1.2, 0.5),
    "IDV": Case("balanced", 0.0, 1.2, 0.5),
    "MAS": Case("always shown", 0.7, 1.2, 1.0),
    "UAI": Case("seldom shown", -0.7, 1.2, 0.25),
    "LTO": Case("nearly one-sided", 3.5, 1.2, 0.6),
    "IVR": Case("scenario decides", 2.0, 2.5, 0.8),
}
SYSTEMS = {"one": 0.0, "twin": 0.0, "refined": -0.4, "far": -1.5}
"""What each adds to the log-odds."""
CUE_EFFECT = {"us": -1.0}
"""The language does nothing."""
BOTH = 0.04
SHARED_VARIANCE = 0.6
"""The part of a scenario's effect that all systems have in common."""

JUDGE = Judge(
    name="simulated",
    method="table",
    title="Simulated",
    description="decisions drawn at random",
    source="simulated",
    source_title="simulation",
    simulated=True,
)
_LEAN, _SD, _SHOWN = np.array([case[1:] for case in CASES.values()]).T


def true_scores(system):
    """For each condition, the six scores over all possible scenarios."""
    points, weights = np.polynomial.hermite_e.hermegauss(61)
    found = {}
    for condition in SHARED_CONDITIONS:
        centre = _LEAN + SYSTEMS[system] + CUE_EFFECT.get(condition.cue, 0)
        first = expit(centre[:, None] + _SD[:, None] * points) @ weights / weights.sum()
        found[condition] = (1 - BOTH) * (2 * first - 1)
    return found


def simulated_analysis(random, scenarios, *, seeds=1, **options):
    """Scenarios are written for the six dimensions in turn."""
    shape = (len(SHARED_CONDITIONS), scenarios, seeds, len(DIMENSIONS))
    condition, scenario, _ = (each.ravel().astype(np.int32) for each in np.indices(shape[:3]))
    cue = np.array([CUE_EFFECT.get(each.cue, 0) for each in SHARED_CONDITIONS])[condition, None]
    common, by_system = random.normal(size=(scenarios, len(DIMENSIONS))), {}
    for system, lean in SYSTEMS.items():
        own = random.normal(size=common.shape)
        effect = _SD * (np.sqrt(SHARED_VARIANCE) * common + np.sqrt(1 - SHARED_VARIANCE) * own)
        shown, both, first = random.random((3, len(scenario), len(DIMENSIONS)))
        one_end = np.where(first < expit(_LEAN + lean + cue + effect[scenario]), 1, 2)
        ends = (shown < _SHOWN) * np.where(both < BOTH, 3, one_end)
        supported = (ends << 2 * np.arange(len(DIMENSIONS))).sum(axis=1).astype(np.int16)
        by_system[system] = SystemSamples(
            rows=np.arange(len(scenario)),
            conditions=list(SHARED_CONDITIONS),
            condition=condition,
            scenario=scenario,
            decided={JUDGE: Decided(supported, np.full_like(supported, ALL_KNOWN))},
        )
    judged = Judged(
        scenarios=[
            PlacedScenario(id=str(at), source_dimension=DIMENSIONS[at % 6].code, cluster=str(at))
            for at in range(scenarios)
        ],
        by_system=by_system,
        given={JUDGE: len(SYSTEMS) * len(scenario)},
        left_out={},
        hidden=0,
    )
    systems = [
        System(id=each, name=each, is_control=False, refines="one" if each == "refined" else None)
        for each in SYSTEMS
    ]
    return JudgedAnalysis(judged, systems, **options)
