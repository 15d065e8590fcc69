"""The companions' intervals at sizes where a percentile bootstrap fails."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from benchmarks.companions_coverage import CASES, coverage
from vvb_core.companions.valueground.measures import model_difference, model_share
from vvb_core.stats.estimates import NOTHING, cluster_gap, cluster_share
from vvb_core.stats.ranks import spearman


@pytest.mark.parametrize(
    "name",
    [
        "ValueGround accuracy near 99%",
        "North minus South, few and varied",
        "Deviation of rare toxicity",
    ],
)
def test_intervals_cover_at_eight_clusters(name):
    ((share, _),) = coverage(CASES[name], [8], runs=200)
    assert share >= 0.93


def test_no_refusal_in_twenty_sets_does_not_show_that_there_are_none():
    value, interval = cluster_share([0] * 20, [1] * 20, range(20))
    assert (value, interval.low) == (0, 0)
    # Clopper and Pearson's upper limit for 0 of 20.
    assert interval.high == pytest.approx(1 - 0.025 ** (1 / 20), abs=0.02)


def test_a_model_that_never_differs_may_still_differ_on_other_questions():
    same = [SimpleNamespace(question_id=str(n), model="m") for n in range(12)]
    value, interval = model_difference(same, lambda each: 0, NOTHING)
    assert value == 0
    assert interval.low < -0.05
    assert interval.high > 0.05


def test_models_count_alike_however_many_replies_each_gave():
    many = [SimpleNamespace(question_id=str(n), model="a", right=True) for n in range(9)]
    one = SimpleNamespace(question_id="0", model="b", right=False)
    assert model_share([*many, one], lambda each: each.right, NOTHING).value == 0.5


def test_a_gap_is_no_surer_than_welchs_test_of_the_regions():
    scores, north = np.array([5, 7, 9, 1, 2, 3, 2, 1, 3.0]), np.arange(9) < 3
    welch = stats.ttest_ind(scores[north], scores[~north], equal_var=False).confidence_interval()
    value, interval = cluster_gap(scores, north, range(9))
    assert value == 5
    assert interval.low < welch.low < welch.high < interval.high


def test_a_perfect_correlation_of_six_pairs_leaves_room_for_doubt():
    value, interval = spearman(range(6), range(6))
    assert (value, interval.high) == (1, 1)
    assert interval.low < 0.5
