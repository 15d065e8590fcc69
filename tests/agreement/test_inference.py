import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from tests.agreement.plain_ppi import corrected_mean
from vvb_core.stats.agreement import confusion
from vvb_core.stats.agreement.alt_test import NOT_ENOUGH_DATA, alt_test
from vvb_core.stats.agreement.multiplicity import benjamini_yekutieli_rejections, holm
from vvb_core.stats.agreement.paired import mcnemar_p, sign_flip_p, swap_p
from vvb_core.stats.agreement.ppi import corrected_score
from vvb_core.stats.agreement.ratings import Ratings
from vvb_core.stats.clusters import Resampler
from vvb_core.stats.undefined import Undefined


@pytest.mark.parametrize(
    ("differences", "expected"),
    [([3, 2, 2, 1, -1, 0, 2, 1], 0.0625), ([1] * 6, 0.03125), ([0, 0], 1), ([2, -2], 1)],
)
def test_sign_flip_worked_examples(differences, expected):
    assert sign_flip_p(np.array(differences)) == expected


@given(st.lists(st.integers(-6, 6), min_size=1, max_size=9))
def test_sign_flip_equals_trying_every_pattern(differences):
    sums = np.array(list(itertools.product((1, -1), repeat=len(differences)))) @ differences
    assert sign_flip_p(np.array(differences)) == pytest.approx(
        (abs(sums) >= abs(sum(differences))).mean()
    )


@given(st.integers(0, 300), st.integers(0, 300))
def test_with_one_item_a_cluster_both_tests_are_mcnemars(first, second):
    expected = mcnemar([[0, first], [second, 0]], exact=True).pvalue
    assert mcnemar_p(first, second) == pytest.approx(expected, rel=1e-8)
    assert sign_flip_p(np.repeat([1, -1], [first, second])) == pytest.approx(expected, rel=1e-8)


def test_swapping_judges_approaches_the_exact_test_on_accuracy():
    lead = np.array([3, 2, 2, 1, -1, 0, 2, 1])
    cluster, place = np.divmod(np.arange(80), 10)
    truth = np.zeros(80, dtype=int)
    first, second = (
        confusion.tallies((place < wrong[cluster]).astype(int), truth, 2, cluster)
        for wrong in (4 - lead, np.full(8, 4))
    )
    swapped = Resampler().swapped(first, second)
    assert swap_p(confusion.accuracy, 10 / 80, swapped) == pytest.approx(0.0625, abs=0.008)


@given(st.lists(st.floats(0.0001, 0.2), min_size=1, max_size=8))
def test_benjamini_yekutieli_matches_statsmodels(p_values):
    p_values = np.array(p_values)
    rejected = multipletests(p_values, 0.05, "fdr_by")[0].sum()
    assert benjamini_yekutieli_rejections(p_values, 0.05) == rejected


def test_holm_steps_down_and_never_falls():
    # 0.01 x 4; 0.03 x 3; 0.04 x 2 = 0.08, raised to the 0.09 before it; 0.6 x 1.
    assert holm(np.array([0.04, 0.01, 0.6, 0.03])) == pytest.approx([0.09, 0.04, 0.6, 0.09])


def run_alt_test(labels, judge, cluster=None, **options):
    ratings = Ratings.from_matrix(labels, 3)
    cluster = np.arange(len(judge)) if cluster is None else cluster
    return alt_test(
        ratings, judge, reviewers="abcde"[: ratings.reviewers], cluster=cluster, **options
    )


def test_always_saying_no_passes_the_alt_test_on_a_rare_label():
    labels = np.repeat(np.arange(100) < 5, 5).reshape(100, 5).astype(int)
    found = run_alt_test(labels, np.zeros(100, dtype=int))
    assert (found.winning_rate, found.advantage_probability) == pytest.approx((1.0, 0.95))
    outcomes = [1] * 5 + [0] * 95
    assert found.p_values["a"] == pytest.approx(
        stats.ttest_1samp(outcomes, 0.15, alternative="less")[1]
    )


def test_the_alt_test_does_not_survive_errors_that_all_lie_in_one_cluster():
    labels = np.repeat(np.arange(240) < 18, 3).reshape(240, 3).astype(int)
    cluster = np.arange(240) // 24
    found = run_alt_test(labels, np.zeros(240, dtype=int), cluster)
    robust = sm.OLS(labels[:, 0] - 0.15, np.ones(240)).fit(
        cov_type="cluster", cov_kwds={"groups": cluster}, use_t=True
    )
    assert robust.pvalues[0] / 2 > 0.05
    assert (found.winning_rate, found.clustered_winning_rate) == (1, 0)


def test_the_alt_test_without_spread_or_without_data():
    same = np.zeros((30, 3), dtype=int)
    assert set(run_alt_test(same, same[:, 0]).p_values.values()) == {0}
    assert set(run_alt_test(same, same[:, 0] + 1).p_values.values()) == {1}
    assert run_alt_test(same[:29], same[:29, 0]).passes == NOT_ENOUGH_DATA


def test_on_numbers_the_alt_test_rewards_being_close():
    # Against two others who say 0 and 2, a 1 matches neither, but is closest.
    labels, judge = np.tile([0, 0, 2], (30, 1)), np.ones(30, dtype=int)
    assert run_alt_test(labels, judge).p_values["a"] == 1
    assert run_alt_test(labels, judge, values=[0, 1, 2]).p_values["a"] == 0


def score(human, judge, elsewhere, inclusion=None):
    return corrected_score(
        np.array(human),
        np.array(judge),
        cluster=np.arange(len(human)),
        inclusion=np.array(inclusion or [0.1] * len(human)),
        elsewhere=np.array(elsewhere, dtype=float).reshape(-1, 4),
    )


@pytest.mark.parametrize(
    ("judge", "elsewhere"),
    [([0] * 5, [2, 0, 0, 0]), ([0, 1, 0, 0, 3], [])],
    ids=["constant judge", "nothing else"],
)
def test_ppi_falls_back_on_the_human_score(judge, elsewhere):
    # (3 - 1) / (3 + 1).
    assert score([0, 1, 0, 0, 3], judge, elsewhere).estimate == pytest.approx(0.5)


def test_a_corrected_score_is_the_ratio_of_two_corrected_means():
    random = np.random.default_rng(3)
    human, elsewhere = random.integers(0, 4, 40), random.integers(0, 3, 300)
    judge = np.where(random.random(40) < 0.7, human, 0)
    lean, support = (
        corrected_mean(value[human], value[judge], value[elsewhere])
        for value in np.array([[1.0, -1, 0, 0], [1, 1, 1, 0]])
    )
    found = score(human, judge, np.eye(4)[elsewhere])
    assert min(lean.reliance, support.reliance) > 0
    assert found.estimate == pytest.approx(lean.estimate / support.estimate)
    assert found.interval.low < found.estimate < found.interval.high


def test_an_image_that_was_less_likely_to_be_drawn_counts_for_more():
    # The judge is constant, so this is (3 - 1) / (3 + 1) in weights; unweighted it would be 0.
    assert score([0, 1], [3, 3], [0, 0, 0, 9], inclusion=[0.1, 0.3]).estimate == pytest.approx(0.5)


def test_no_evidence_gives_no_corrected_score():
    assert isinstance(score([3] * 5, [3] * 5, [1, 1, 1, 9]).estimate, Undefined)


def test_six_images_that_all_lean_one_way_do_not_make_a_score_certain():
    states = [0] * 6 + [3] * 14
    found = score(states, states, [[30, 0, 0, 70], [25, 0, 0, 75]])
    # Six of six is a share of at least 0.54 by Clopper and Pearson, so a score of at least 0.08.
    assert (found.estimate, found.interval.high) == (1, 1)
    assert found.interval.low < 0.6
