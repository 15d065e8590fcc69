"""Means and shares of clustered observations, each with a 95% interval that covers."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vvb_core.stats.clusters import Interval, cluster_sums
from vvb_core.stats.jackknife import UNBOUNDED, Bounds, Jackknife, share_interval
from vvb_core.stats.undefined import Floats, Mask, Statistic, Undefined, defined, divide

NOTHING = Undefined("nothing to measure")


class Estimate(NamedTuple):
    value: Statistic
    interval: Interval | Undefined | None = None


def cluster_share(
    parts: ArrayLike,
    wholes: ArrayLike,
    clusters: Iterable[Hashable],
    *,
    size: float | None = None,
    otherwise: Undefined = NOTHING,
) -> Estimate:
    """The total of the parts over the total of the wholes. `clusters` names each one's cluster.

    `size` is the effective number of observations, where they are weighted.
    """
    sums = _by_cluster(clusters, parts, wholes)
    value = defined(_ratio(sums.sum(axis=0)), otherwise)
    if isinstance(value, Undefined):
        return Estimate(value=value)
    return Estimate(value=value, interval=share_interval(sums[:, 0], sums[:, 1], size=size))


def cluster_mean(
    values: ArrayLike,
    clusters: Iterable[Hashable],
    *,
    weights: ArrayLike | None = None,
    extremes: Bounds | None = None,
    otherwise: Undefined = NOTHING,
) -> Estimate:
    """The mean of the values. `weights` average 1.

    `extremes` are the least and the greatest that a value can be. Give them where values that far
    out do occur, but rarely: the interval then allows for those that the sample happens to lack.
    """
    numbers = np.asarray(values, dtype=float)
    weight = np.ones(len(numbers)) if weights is None else np.asarray(weights, dtype=float)
    sums = _by_cluster(clusters, numbers * weight, weight)
    value = defined(_ratio(sums.sum(axis=0)), otherwise)
    if isinstance(value, Undefined):
        return Estimate(value=value)
    unseen = np.array([[each, 1.0] for each in extremes]) if extremes else None
    jackknife = Jackknife(sums, unseen, observations=len(numbers))
    return Estimate(value=value, interval=jackknife.interval(_ratio, extremes or UNBOUNDED))


def cluster_gap(values: Floats, first: Mask, clusters: Iterable[Hashable]) -> Estimate:
    """The mean of the `first` values minus that of the rest, where each cluster is on one side."""

    def gap(totals: Floats) -> Floats:
        return _ratio(totals[..., :2]) - _ratio(totals[..., 2:])

    sums = _by_cluster(clusters, values * first, first, values * ~first, ~first)
    # The smaller side may hold most of the variance, so it sets the degrees of freedom.
    fewest = int(np.count_nonzero(sums[:, [1, 3]], axis=0).min())
    return Estimate(
        value=defined(gap(sums.sum(axis=0)), NOTHING),
        interval=Jackknife(sums, clusters=fewest).interval(gap, UNBOUNDED),
    )


def _ratio(totals: Floats) -> Floats:
    return divide(totals[..., 0], totals[..., 1])


def _by_cluster(clusters: Iterable[Hashable], *terms: ArrayLike) -> Floats:
    """Clusters x terms, in the order of the names, so that the input's order changes no digit."""
    names = list(clusters)
    places = {name: place for place, name in enumerate(sorted(set(names), key=str))}
    numbers = np.array([places[name] for name in names], dtype=np.int64)
    return cluster_sums(np.column_stack([np.asarray(each, dtype=float) for each in terms]), numbers)
