"""95% intervals for statistics of clustered observations that cover with few clusters or errors.

A percentile bootstrap does not: it can only redraw what happened to be seen. A share gets Korn and
Graubard's interval. Any other statistic gets a jackknife interval with Student's t, lengthened on
the side to which the clusters are skewed, and by what could have been observed and was not.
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
_PSEUDO_OBSERVATIONS = 2


def share_interval(
    parts: ArrayLike, wholes: ArrayLike, *, size: float | None = None
) -> Interval | Undefined:
    """The interval of sum(parts) / sum(wholes), from each cluster's two totals.

    `size` is the effective number of observations, where they are weighted.
    """
    low, high = korn_graubard(parts, wholes, independent=size)
    return ONE_CLUSTER if np.isnan(low) else _rounded(float(low), float(high))


class Jackknife:
    """Intervals for any formula on the totals of some terms. Empty clusters take no part.

    `unseen` is kinds x terms: the terms of one observation of each kind that can occur, such as a
    false yes. Without it, a sample that lacks a kind is taken to show that there is none.
    `clusters` is how many the interval rests on, where some only supply side information.
    """

    def __init__(
        self, by_cluster: Floats, unseen: Floats | None = None, *, clusters: int | None = None
    ) -> None:
        terms = by_cluster[by_cluster.any(axis=tuple(range(1, by_cluster.ndim)))]
        self._clusters = len(terms) if clusters is None else clusters
        self._left_out = len(terms)
        self._t = float(stdtrit(max(self._clusters - 1, 1), 0.975))
        kinds = terms[:0] if unseen is None else unseen
        self._kinds = len(kinds)
        # Half an observation of each kind, as in Jeffreys' prior, and two at most in all.
        self._pseudo_count = min(0.5, _PSEUDO_OBSERVATIONS / max(self._kinds, 1))
        totals = terms.sum(axis=0, keepdims=True)
        smoothed = totals + self._pseudo_count * kinds.sum(axis=0)
        self._points = np.concatenate(
            [totals, smoothed, smoothed - terms, smoothed + kinds, totals + self._t**2 * kinds]
        )

    def interval(self, formula: Formula, bounds: Bounds = SIGNED) -> Interval | Undefined:
        """`formula` takes totals with a leading axis, and gives NaN where it is undefined."""
        if self._clusters < 2:
            return ONE_CLUSTER
        values = formula(self._points)
        estimate, smoothed = float(values[0]), values[1]
        without, with_one, with_several = np.split(
            values[2:], [self._left_out, self._left_out + self._kinds]
        )
        if not math.isfinite(estimate):
            return Undefined("the statistic is undefined")
        if not np.isfinite(values).all():
            return Undefined("the statistic rests on one cluster")
        pulls = (without.mean() - without) * math.sqrt(1 - 1 / self._left_out)
        second, third = (
            float(
                (pulls**power).sum() + self._pseudo_count * ((with_one - smoothed) ** power).sum()
            )
            for power in (2, 3)
        )
        if second < 1e-18:
            return Undefined("every cluster gives the same value")
        # For a count of rare events this is the shift in Wilson's score interval.
        shift = self._t**2 / 2 * third / second

        def reach(side: int) -> float:
            skew = max(side * shift, 0)
            # A kind that was never seen may still be due t^2 times, as in the rule of three.
            unseen = float((side * (with_several - estimate)).max(initial=0))
            return max(skew + math.sqrt(self._t**2 * second + skew**2), unseen)

        low, high = max(estimate - reach(-1), bounds[0]), min(estimate + reach(1), bounds[1])
        return _rounded(min(low, estimate), max(high, estimate))


def _rounded(low: float, high: float) -> Interval:
    return Interval(round(low, 6) + 0.0, round(high, 6) + 0.0)
