"""Intervals hold the truth where a percentile bootstrap does not. All data here are simulated."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.agreement_simulation import Coverage, simulated
from vvb_core.analysis.agreement import judges, reviewers
from vvb_core.stats.jackknife import SHARE, UNBOUNDED, Jackknife, share_interval
from vvb_core.stats.undefined import divide


def ratio(totals):
    return divide(totals[..., 0], totals[..., 1])


def of_values(values):
    return Jackknife(np.column_stack([values, np.ones(len(values))]))


def test_on_symmetric_values_the_jackknife_is_students_interval_a_point_high():
    values = np.array([1.0, 2, 4, 5, 6, 8, 9])
    found = of_values(values).interval(ratio, UNBOUNDED)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.96)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_very_many_clusters_in_batches_give_nearly_the_same_interval():
    values = np.random.default_rng(0).normal(size=20_000)
    found = of_values(values).interval(ratio, UNBOUNDED)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.96)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.001)


def test_skewed_values_lengthen_only_the_side_that_they_lean_to():
    values = np.array([0.0, 0, 0, 0, 1, 1, 9])
    found = of_values(values).interval(ratio, UNBOUNDED)
    student = stats.ttest_1samp(values, 0).confidence_interval(0.96)
    assert found.low == pytest.approx(student.low, abs=1e-6)
    assert found.high > student.high + 1


def test_empty_clusters_do_not_pass_for_evidence():
    terms = np.array([[1, 4], [2, 4], [4, 4], [0, 0], [0, 0]], dtype=float)
    assert Jackknife(terms).interval(ratio, SHARE) == Jackknife(terms[:3]).interval(ratio, SHARE)
    assert share_interval(*terms.T) == share_interval(*terms[:3].T)


def test_where_no_interval_can_cover_there_is_none():
    assert "two clusters" in share_interval([3], [4]).reason
    assert "two clusters" in of_values([3.0]).interval(ratio).reason
    assert "same value" in of_values([0.5, 0.5]).interval(ratio).reason
    one_denominator = Jackknife(np.array([[1.0, 2, 1], [0, 0, 1]]))
    assert "one cluster" in one_denominator.interval(ratio).reason


def test_a_judge_without_an_error_is_not_certain_to_have_none():
    items = simulated(np.random.default_rng(0), 8, (0.9, 0.9))
    items.judges.update(a=items.reference, b=items.reference)
    found = judges.judge(items, items.reference).intervals
    # Even 96 independent items would leave 3.8% open, by Clopper and Pearson.
    assert found["accuracy"].low < 1 - 0.038
    assert (found["accuracy"].high, found["cohen_kappa"].high) == (1, 1)
    assert found["cohen_kappa"].low < 0.9
    gap = judges.paired(items).interval
    assert gap.low < -0.038 < 0.038 < gap.high


@pytest.mark.parametrize("clusters", [8, 24])
def test_the_intervals_of_accurate_judges_and_reviewers_cover(clusters):
    random, setting = np.random.default_rng(clusters), {"accuracies": (0.99, 0.96), "error": 0.01}
    everything = simulated(random, 10_000, **setting)
    kappa = judges.judge(everything, everything.judges["a"]).cohen_kappa
    alpha = reviewers.humans(everything, intervals=False).alpha_nominal
    found = [Coverage() for _ in range(4)]
    for items in (simulated(random, clusters, **setting) for _ in range(200)):
        intervals = judges.judge(items, items.judges["a"]).intervals
        found[0].add(intervals["accuracy"], 0.99)
        found[1].add(intervals["cohen_kappa"], kappa)
        found[2].add(judges.paired(items).interval, 0.03)
        found[3].add(reviewers.humans(items).intervals["alpha_nominal"], alpha)
    assert [(each.given, each.rate >= 0.93) for each in found] == [(1, True)] * 4
