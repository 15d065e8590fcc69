"""95% intervals for statistics of clustered observations that cover with few clusters or errors.

A percentile bootstrap does not: it can only redraw what happened to be seen. A share gets Korn and
Graubard's interval. Any other statistic gets a jackknife interval with Student's t, lengthened on
the side to which the clusters are skewed.

Both add half a cluster of what could have been observed, as Jeffreys' prior adds half an event.
That decides the interval where a sample holds few errors or none, and fades as it holds more.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from vvb_core.stats.clusters import Formula, Interval
from vvb_core.stats.korn_graubard import korn_graubard
from vvb_core.stats.undefined import Floats, Undefined

Bounds = tuple[float, float]
SHARE: Bounds = (0, 1)
SIGNED: Bounds = (-1, 1)
UNBOUNDED: Bounds = (-math.inf, math.inf)

ONE_CLUSTER = Undefined("an interval needs at least two clusters")
_LEVEL = 0.96
"""Aimed a point high: in simulations, skewed clusters cost up to two points of coverage."""
_HALF = 0.5
_MOST_PSEUDO_CLUSTERS = 2
_PRIOR_CORRELATION = 0.14
"""Between two observations of a cluster, until the sample shows otherwise."""
_LARGEST_BURST = 3
_MOST_LEFT_OUT = 1999
"""More clusters are left out in this many batches: a prime, to fit no cycle in their order."""


def _burst(cluster_size: float) -> float:
    """How many rare events are taken to come together. A few single ones cannot refute it."""
    return min(1 + _PRIOR_CORRELATION * max(cluster_size - 1, 0), _LARGEST_BURST)


def share_interval(
    parts: ArrayLike, wholes: ArrayLike, *, size: float | None = None
) -> Interval | Undefined:
    """The interval of sum(parts) / sum(wholes), from each cluster's two totals.

    `size` is the effective number of observations, where they are weighted.
    """
    part, whole = np.asarray(parts, float), np.asarray(wholes, float)
    clusters, total = int(np.count_nonzero(whole)), whole.sum()
    if clusters < 2:
        return ONE_CLUSTER
    size, share = total if size is None else size, part.sum() / total
    # The variance of the count of events, over what independent observations would give.
    seen = np.square((part - share * whole) * size / total).sum() * clusters / (clusters - 1)
    burst = _burst(size / clusters)
    design_effect = (seen + _HALF * burst**2) / (size * share * (1 - share) + _HALF * burst)
    low, high = korn_graubard(part, whole, independent=size / max(design_effect, 1), level=_LEVEL)
    return _rounded(float(low), float(high))


class Jackknife:
    """Intervals for any formula on the totals of some terms. Empty clusters take no part.

    `unseen` is kinds x terms: the terms of one observation of each kind that can occur, such as a
    false yes. Without it, a sample that lacks a kind is taken to show that there is none.
    `observations` is how many the clusters hold in all; by default, one each.
    `clusters` is how many the interval rests on, where some only supply side information.
    """

    def __init__(
        self,
        by_cluster: Floats,
        unseen: Floats | None = None,
        *,
        observations: float = 0,
        clusters: int | None = None,
    ) -> None:
        terms = by_cluster[by_cluster.any(axis=tuple(range(1, by_cluster.ndim)))]
        self._clusters = len(terms) if clusters is None else clusters
        if len(terms) > _MOST_LEFT_OUT:
            terms = np.stack(
                [terms[at::_MOST_LEFT_OUT].sum(axis=0) for at in range(_MOST_LEFT_OUT)]
            )
        self._occupied = len(terms)
        kinds = terms[:0] if unseen is None else unseen
        self._pseudo_count = min(_HALF, _MOST_PSEUDO_CLUSTERS / max(len(kinds), 1))
        totals = terms.sum(axis=0, keepdims=True)
        # So that a formula stays defined without the one cluster that holds a rare label.
        smoothed = totals + self._pseudo_count * kinds.sum(axis=0)
        bursts = kinds * _burst(observations / max(self._clusters, 1))
        self._points = np.concatenate([totals, smoothed, smoothed - terms, smoothed + bursts])

    def interval(self, formula: Formula, bounds: Bounds = SIGNED) -> Interval | Undefined:
        """`formula` takes totals with a leading axis, and gives NaN where it is undefined."""
        if self._clusters < 2:
            return ONE_CLUSTER
        values = formula(self._points)
        if not math.isfinite(estimate := float(values[0])):
            return Undefined("the statistic is undefined")
        if not np.isfinite(values).all():
            return Undefined("the statistic rests on one cluster")
        without, unseen = np.split(values[2:] - values[1], [self._occupied])
        if np.ptp(without) < 1e-9 and not (abs(unseen) > 1e-9).any():
            return Undefined("every cluster gives the same value")
        pulls = (without.mean() - without) * math.sqrt(1 - 1 / self._occupied)
        low, high = (estimate + side * self._reach(side * pulls, side * unseen) for side in (-1, 1))
        return _rounded(min(max(low, bounds[0]), estimate), max(min(high, bounds[1]), estimate))

    def _reach(self, pulls: Floats, unseen: Floats) -> float:
        """How far above the estimate the truth may lie, from how far each cluster pulls it up."""
        second, third = (
            float((pulls**power).sum() + self._pseudo_count * (unseen[unseen > 0] ** power).sum())
            for power in (2, 3)
        )
        t = float(stdtrit(self._clusters - 1, (1 + _LEVEL) / 2))
        # For a count of rare events, this makes the limit that of Wilson's score interval.
        shift = t**2 / 2 * third / second if third > 0 else 0.0
        return shift + math.sqrt(t**2 * second + shift**2)


def _rounded(low: float, high: float) -> Interval:
    return Interval(round(low, 6) + 0.0, round(high, 6) + 0.0)
