"""A statistic of clustered observations, with a 95% interval from redrawing whole clusters."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vvb_core.stats.clusters import (
    Formula,
    Interval,
    Resampler,
    affordable_replicates,
    cluster_sums,
)
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined, defined, divide

NOTHING = Undefined("nothing to measure")


class Estimate(NamedTuple):
    value: Statistic
    interval: Interval | Undefined | None = None


def cluster_mean(
    values: ArrayLike, clusters: Iterable[Hashable], *, otherwise: Undefined = NOTHING
) -> Estimate:
    """The mean of the values; of booleans, a share. `clusters` names the cluster of each."""
    numbers = np.asarray(values, dtype=float)
    return cluster_ratio(numbers, np.ones(len(numbers)), clusters, otherwise=otherwise)


def cluster_ratio(
    parts: ArrayLike,
    wholes: ArrayLike,
    clusters: Iterable[Hashable],
    *,
    otherwise: Undefined = NOTHING,
) -> Estimate:
    """The total of the parts over the total of the wholes."""
    terms = np.column_stack([np.asarray(each, dtype=float) for each in (parts, wholes)])
    return cluster_formula(terms, clusters, _ratio, otherwise=otherwise)


def cluster_formula(
    terms: ArrayLike,
    clusters: Iterable[Hashable],
    formula: Formula,
    *,
    otherwise: Undefined = NOTHING,
) -> Estimate:
    """A function of the totals of observations x terms, for all resamples at once.

    `formula` finds total k at `totals[..., k]`, and gives NaN where it is undefined.
    """
    numbers = _numbered(clusters)
    if not len(numbers):
        return Estimate(otherwise)
    sums = cluster_sums(np.asarray(terms, dtype=float), numbers)
    value = defined(formula(sums.sum(axis=0)), otherwise)
    if isinstance(value, Undefined):
        return Estimate(value)
    # The ones keep a cluster in the draw although its terms are all zero.
    draws = _resampler(len(sums)).resample(np.column_stack([sums, np.ones(len(sums))]))
    return Estimate(value, draws.interval(lambda totals: formula(totals[..., :-1])))


def _ratio(totals: Floats) -> Floats:
    return divide(totals[..., 0], totals[..., 1])


def _numbered(clusters: Iterable[Hashable]) -> Integers:
    """In the order of their names, so that the order of the observations changes no interval."""
    names = list(clusters)
    places = {name: place for place, name in enumerate(sorted(set(names), key=str))}
    return np.array([places[name] for name in names], dtype=np.int64)


@lru_cache(maxsize=4)
def _resampler(clusters: int) -> Resampler:
    """A resampler keeps its draws, which cost more than the statistic."""
    return Resampler(affordable_replicates(clusters))
