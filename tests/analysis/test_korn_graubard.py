import numpy as np
import pytest
from scipy import stats

from vvb_core.stats.korn_graubard import korn_graubard


@pytest.mark.parametrize("hits", [0, 1, 7, 20])
def test_one_observation_a_cluster_gives_clopper_and_pearsons_interval(hits):
    # The sample variance divides by n - 1, so 20 observations that differ are worth 19.
    size = 19 if 0 < hits < 20 else 20
    share = hits / 20
    low = stats.beta.ppf(0.025, size * share, size * (1 - share) + 1) if hits else 0
    high = stats.beta.ppf(0.975, size * share + 1, size * (1 - share)) if hits < 20 else 1
    assert korn_graubard(np.arange(20) < hits, np.ones(20)) == pytest.approx((low, high))


def test_a_case_worked_on_paper():
    # 12 of 16; residuals 1, 1, 0, -2; variance 4/3 * 6 / 256 = 1/32; worth (3/16) * 32 = 6.
    size = 6 * (stats.t.ppf(0.975, 15) / stats.t.ppf(0.975, 3)) ** 2
    low = stats.beta.ppf(0.025, 0.75 * size, 0.25 * size + 1)
    high = stats.beta.ppf(0.975, 0.75 * size + 1, 0.25 * size)
    assert korn_graubard([4, 4, 3, 1, 0], [4, 4, 4, 4, 0]) == pytest.approx((low, high))


def test_repeats_that_are_declared_change_nothing():
    parts, wholes = np.array([[4, 4, 3, 1], [4, 4, 4, 4]]), np.full(4, 4)
    repeated = korn_graubard(3 * parts, 3 * wholes, independent=16)
    assert np.allclose(repeated, korn_graubard(parts, wholes))


@pytest.mark.parametrize("wholes", [[5, 0], [0, 0]])
def test_fewer_than_two_clusters_give_no_interval(wholes):
    assert np.isnan(korn_graubard([wholes[0] / 5, 0], wholes)).all()
