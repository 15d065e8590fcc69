"""Irregular data, against the paper's definitions written out sample by sample."""

import numpy as np
import pytest

from tests.analysis.example import EN, EN_US, cell, irregular_samples
from vvb_core.analysis.evaluated import analyze
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast

REPLICATES, SEED = 300, 11
SAMPLES = irregular_samples()
SCENARIOS = sorted({sample[1] for sample in SAMPLES})
SHARED = [EN, EN_US, "en_us__br", "pt_br__none"]
CODES = ["PDI", "IDV", "MAS", "UAI", "LTO", "IVR"]
BOTH_METHODS = pytest.mark.parametrize("method", ["sae", "iae"])


def drawn():
    """For each scenario, a weight of 1 for the estimate and then one for each replicate."""
    random, weights = np.random.default_rng(SEED), {}
    for prefix in ("x_pdi", "x_ivr", "own"):
        stratum = [each for each in SCENARIOS if each.startswith(prefix)]
        draws = random.multinomial(len(stratum), [1 / len(stratum)] * len(stratum), REPLICATES)
        weights |= {each: np.append(1, draws[:, at]) for at, each in enumerate(stratum)}
    return weights


WEIGHTS = drawn()


def resolved(system, method, conditions):
    for own, scenario, condition, sae, iae in SAMPLES:
        answers = sae if method == "sae" else iae
        if own == system and condition in conditions and None not in answers:
            yield scenario, answers


def cohort(systems, method, conditions):
    sets = [{s for s, _ in resolved(each, method, [c])} for each in systems for c in conditions]
    return set.intersection(*sets)


def scores(system, method, conditions, scenarios=SCENARIOS):
    net, supported = np.zeros((2, 6, REPLICATES + 1))
    for scenario, answers in resolved(system, method, conditions):
        for at in range(6) if scenario in scenarios else ():
            a, b = (sum(yes >> (2 * at + end) & 1 for yes in answers) >= 2 for end in (0, 1))
            net[at] += WEIGHTS[scenario] * (a - b)
            supported[at] += WEIGHTS[scenario] * (a or b)
    with np.errstate(invalid="ignore"):
        return net / supported


def check_family(rows, values, expected):
    estimates, replicates = expected[:, 0], expected[:, 1:]
    errors = np.nanstd(replicates, axis=1, ddof=1)
    critical = np.nanquantile((abs(replicates.T - estimates) / errors).max(axis=1), 0.95)
    assert values == pytest.approx(estimates, abs=1e-12)
    for row, estimate, own, error in zip(rows, estimates, replicates, errors, strict=True):
        reach = critical * error
        assert row.uncertainty.interval == pytest.approx(np.nanquantile(own, [0.025, 0.975]))
        assert row.uncertainty.band == pytest.approx((estimate - reach, estimate + reach))
        assert row.uncertainty.family_size == len(rows)


def cells(table, systems, method):
    return [cell(table, system, method, code) for system in systems for code in CODES]


@pytest.fixture(scope="module")
def analysis(irregular):
    return analyze(irregular, replicates=REPLICATES, seed=SEED, always_bootstrap=True)


@BOTH_METHODS
@pytest.mark.parametrize("family", [["refined", "wide"], ["bare"]])
def test_profiles(analysis, method, family):
    rows = cells(analysis.profiles(), family, method)
    expected = np.vstack([scores(system, method, SHARED) for system in family])
    check_family(rows, [row.counts.score for row in rows], expected)


@BOTH_METHODS
@pytest.mark.parametrize(
    ("family", "ends"),
    [(["refined", "wide"], [EN, "pt_br__none"]), (["wide"], ["en_us__br", "pt_br__br"])],
)
def test_shifts(analysis, method, family, ends):
    rows = cells(analysis.shifts(Contrast(*map(Condition.parse, ends))), family, method)
    paired = {system: cohort([system], method, ends) for system in family}
    expected = [
        scores(each, method, ends[1:], paired[each]) - scores(each, method, ends[:1], paired[each])
        for each in family
    ]
    check_family(rows, [row.change for row in rows], np.vstack(expected))
    assert [row.pairs for row in rows] == [len(paired[row.system]) for row in rows]


@BOTH_METHODS
def test_refinement_and_its_interaction_with_a_cue(analysis, method):
    paired = cohort(["bare", "refined"], method, SHARED)

    def gain(conditions):
        bare, refined = (scores(each, method, conditions, paired) for each in ("bare", "refined"))
        return refined - bare

    rows = cells([row for row in analysis.refinements() if row.pooled], ["refined"], method)
    check_family(rows, [row.change for row in rows], gain(SHARED))
    assert rows[0].pairs == len(paired) < len(SCENARIOS)

    by_cue = [row for row in analysis.interactions() if row.contrast.ends == ("us", "br")]
    rows = cells(by_cue, ["refined"], method)
    expected = gain(["en_us__br"]) - gain([EN_US])
    assert [row.change for row in rows] == pytest.approx(expected[:, 0])
    for row, own in zip(rows, expected[:, 1:], strict=True):
        ends = np.nanquantile(own, [0.025, 0.975]) if np.isfinite(own).mean() >= 0.95 else None
        assert row.uncertainty.interval == pytest.approx(ends)


@BOTH_METHODS
def test_distances(analysis, method):
    gaps = scores("wide", method, SHARED) - scores("refined", method, SHARED)
    distance = abs(gaps[:, 0]).mean()
    reach = np.quantile(abs(gaps[:, 1:] - gaps[:, :1]).mean(axis=0), 0.95)
    [row] = [r for r in analysis.distances() if (r.system, r.judge.method) == ("refined", method)]
    assert (row.other, row.distance) == ("wide", pytest.approx(distance))
    assert row.interval == pytest.approx((max(0, distance - reach), distance + reach))
