import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vvb_core.stats.bootstrap import draw_weights, resampled_sums, stratify
from vvb_core.stats.distances import distance_interval, profile_distance
from vvb_core.stats.intervals import Interval, percentile_intervals, simultaneous_bands
from vvb_core.stats.scores import Counts, score_change, supported_masks


def test_the_papers_worked_example():
    counts = Counts(105, 1666, 56, 3874)
    assert (counts.score, counts.coverage) == pytest.approx((-0.854406, 0.320470), abs=1e-6)


def test_no_evidence_is_not_a_neutral_score():
    assert (Counts(0, 0, 0, 9).score, Counts(0, 0, 0, 9).coverage) == (None, 0)
    assert Counts(0, 0, 0, 0).coverage is None
    assert score_change(Counts(0, 0, 0, 9), Counts(1, 0, 0, 8)) is None


def test_a_change_of_exactly_a_tenth_is_not_below_a_tenth():
    # 2/10 to 3/10. Subtracting the two scores gives 0.09999999999999998.
    assert score_change(Counts(2, 0, 8, 0), Counts(3, 0, 7, 0)) == 0.1


@pytest.mark.parametrize(("needed", "expected"), [(1, 0b1110), (2, 0b1100), (3, 0b1000)])
def test_an_orientation_needs_enough_votes(needed, expected):
    # Orientation n has n votes.
    yes = np.array([[0b1100, 0b1010, 0b1100]], np.int16)
    assert supported_masks(yes, needed).tolist() == [expected]


def test_the_weights_are_the_releases():
    # The release's ids sort as idv, ivr, lto, mas, pdi, uai; it gives replicate 0 for two strata.
    sources = [code for code in ("IDV", "IVR", "LTO", "MAS", "PDI", "UAI") for _ in range(160)]
    weights = draw_weights(stratify(sources), 960, 5000, 20260925)
    assert weights[640:648, 0].tolist() == [0, 0, 1, 1, 1, 0, 0, 3]
    assert weights[160:168, 0].tolist() == [0, 2, 0, 1, 2, 1, 2, 0]


def test_a_large_stratum_is_drawn_as_one_call_would_draw_it():
    expected = np.random.default_rng(5).multinomial(1500, [1 / 1500] * 1500, 1000)
    assert np.array_equal(draw_weights([list(range(1500))], 1500, 1000, 5), expected.T)


@pytest.mark.parametrize(
    ("sources", "strata"),
    [
        ([None, "IVR", "PDI", None, "IVR", "PDI"], [[2, 5], [1, 4], [0, 3]]),
        (["PDI", "IDV", "MAS", "MAS"], [[2, 3], [0, 1]]),
        (["PDI", "PDI", "PDI", "MAS", "MAS", None], [[0, 1, 2], [3, 4, 5]]),
        (["PDI"], []),
    ],
)
def test_no_scenario_is_left_alone_in_its_stratum(sources, strata):
    assert stratify(sources) == strata


def test_sums_stay_exact_beyond_single_precision():
    weights = np.array([[2], [0]], np.float32)
    assert resampled_sums(np.array([[2**24 + 1, 7]]), weights).tolist() == [[2**25 + 2]]


@given(
    size=st.sampled_from([2, 3, 41, 199, 201, 1000, 5000]),
    values=st.sampled_from([1, 2, 7, 10**9]),
    undefined=st.floats(0, 0.05),
    order=st.sampled_from(["random", "rising", "falling"]),
    seed=st.integers(0, 99),
)
def test_intervals_are_numpys_quantiles(size, values, undefined, order, seed):
    random = np.random.default_rng(seed)
    replicates = random.integers(0, values, size) / values
    replicates[random.permutation(size)[: int(undefined * size)]] = np.nan
    if order != "random":
        replicates = np.sort(replicates)[:: 1 if order == "rising" else -1]
    expected = np.nanquantile(replicates, [0.025, 0.975])
    assert percentile_intervals(replicates[None])[0] == pytest.approx(expected, abs=1e-12)


def test_an_interval_needs_95_percent_of_its_replicates():
    replicates = np.tile(np.arange(100.0), (2, 1))
    replicates[0, :5] = replicates[1, :6] = np.nan
    assert [each is not None for each in percentile_intervals(replicates)] == [True, False]


def test_a_band_leaves_out_cells_without_an_estimate_or_a_spread():
    # The first two have standard errors 1 and 2. The largest deviations are 1, 0.5, 1.5, whose
    # 95th percentile is 1.45.
    replicates = np.array([[-1, 0, 1], [0, 2, 4], [0.1, 0.1, 0.1], [9, 0, -9]], float)
    critical, bands = simultaneous_bands([0, 1, 0.1, None], replicates)
    assert critical == pytest.approx(1.45)
    assert bands == [pytest.approx((-1.45, 1.45)), pytest.approx((-1.9, 3.9)), None, None]


def test_an_end_at_zero_does_not_exclude_it():
    assert not Interval(0.1 + 0.2 - 0.3, 0.5).excludes_zero
    assert Interval(-0.5, -0.001).excludes_zero


def test_a_distance_is_the_mean_absolute_gap_and_needs_every_dimension():
    assert profile_distance([0.3, -0.3, 0, 0, 0.6, 0]) == pytest.approx(0.2)
    assert profile_distance([0.3, -0.3, 0, 0, 0.6, None]) is None


@pytest.mark.parametrize("gaps", [[0] * 6, [0.02, 0, -0.03, 0, 0, 0], [0.5, -0.2, 0, 0.3, 0, 1]])
def test_a_distances_interval_covers_the_truth_even_for_identical_systems(gaps):
    random, truth, covered = np.random.default_rng(1), np.abs(gaps).mean(), 0
    for _ in range(400):
        seen = random.normal(gaps, 0.05)
        low, high = distance_interval(seen.tolist(), random.normal(seen[:, None], 0.05, (6, 500)))
        covered += low <= truth <= high
        assert high - low < 0.14
    # 95% of 400, less two standard errors.
    assert covered >= 371
