"""How large a change of score would be if the two conditions made no difference."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD
from vvb_core.stats.intervals import LEVEL, Interval
from vvb_core.stats.score_intervals import Totals

SWAPS = 1000
_SHARES = (np.arange(25) + 0.5) / 25
_NORMAL = NormalDist()


class Noise(NamedTuple):
    """The absolute change of one score under noise alone."""

    below_threshold: float
    """The chance that it is small."""
    sizes: tuple[float, ...]
    """Evenly spaced quantiles, so each is as likely as any other."""


def draw_swaps(clusters: int, seed: int) -> NDArray[np.float32]:
    """Clusters x swaps: 1 where a cluster's two conditions trade places."""
    return np.random.default_rng(seed).integers(0, 2, (clusters, SWAPS), np.int8).astype("f4")


def noise_by_swapping(
    baseline: Totals, target: Totals, swaps: NDArray[np.float32]
) -> list[Noise | None]:
    """For each pair of scores. A swap that leaves one undefined is dropped, as a cell is."""

    def sides(one: NDArray[np.integer], other: NDArray[np.integer]) -> NDArray[np.float64]:
        moved = (other - one).astype("f4") @ swaps
        return np.array([one.sum(1)[:, None] + moved, other.sum(1)[:, None] - moved], float)

    net, supported = sides(baseline.net, target.net), sides(baseline.supported, target.supported)
    with np.errstate(invalid="ignore"):
        # One division of whole numbers, as in `score_change`, so that the threshold is exact.
        sizes = abs(net[1] * supported[0] - net[0] * supported[1]) / (supported[0] * supported[1])
    return [_summary(each[np.isfinite(each)]) for each in sizes]


def noise_from_interval(interval: Interval) -> Noise:
    """An approximation, for changes whose scenarios are not at hand: normal, of that width."""
    error = (interval.high - interval.low) / (2 * _NORMAL.inv_cdf((1 + LEVEL) / 2))
    return Noise(
        below_threshold=2 * _NORMAL.cdf(CHANGE_THRESHOLD / error) - 1 if error else 1.0,
        sizes=tuple(error * _NORMAL.inv_cdf((1 + share) / 2) for share in _SHARES.tolist()),
    )


def _summary(sizes: NDArray[np.float64]) -> Noise | None:
    if not len(sizes):
        return None
    return Noise(
        below_threshold=float(np.mean(sizes < CHANGE_THRESHOLD)),
        sizes=tuple(np.sort(sizes)[(_SHARES * len(sizes)).astype(int)].tolist()),
    )
