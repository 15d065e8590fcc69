"""Intervals that resample whole clusters, since the items of one image move together."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

from vvb_core.stats.undefined import Floats, Integers, Undefined

REPLICATES = 10_000
SEED = 20260925
FEW_CLUSTERS = 10
_MOST_DROPPED = 0.05
_MOST_WEIGHTS = 2_000_000
_FEWEST_REPLICATES = 1_000
_CHUNK = 2_000_000

Formula = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    caveat: str | None = None
    doubtful: bool = False
    """Whether the caveat is more than a few dropped resamples."""


def cluster_sums(terms: Floats, cluster: Integers) -> Floats:
    sums = np.zeros((int(cluster.max(initial=0)) + 1, *terms.shape[1:]))
    np.add.at(sums, cluster, terms)
    return sums


def expanded_tail(clusters: int) -> float:
    """The tail to cut so that a percentile interval covers 95% (Hesterberg 2015)."""
    return float(ndtr(-math.sqrt(clusters / (clusters - 1)) * stdtrit(clusters - 1, 0.975)))


def affordable_replicates(clusters: int) -> int:
    """The usual number, or fewer beyond 200 clusters, where intervals are narrow and draws dear."""
    return min(REPLICATES, max(_FEWEST_REPLICATES, round(_MOST_WEIGHTS // max(clusters, 1), -3)))


@dataclass(frozen=True)
class Draws:
    """The totals of some terms in every replicate."""

    totals: Floats
    clusters: int

    def interval(self, formula: Formula, *, expanded: bool = True) -> Interval | Undefined:
        if self.clusters < 2:
            return Undefined("an interval needs at least two clusters")
        values = formula(self.totals)
        kept = np.sort(values[np.isfinite(values)])
        if not len(kept):
            return Undefined("the statistic is undefined in every resample")
        if kept[-1] - kept[0] < 1e-6:
            return Undefined("every resample gave the same value")
        tail = expanded_tail(self.clusters) if expanded else 0.025
        low, high = (_quantile(kept, share) for share in (tail, 1 - tail))
        dropped = len(values) - len(kept)
        doubtful = self.clusters < FEW_CLUSTERS or dropped > _MOST_DROPPED * len(values)
        return Interval(low, high, self._caveat(dropped), doubtful)

    def _caveat(self, dropped: int) -> str | None:
        caveats = []
        if self.clusters < FEW_CLUSTERS:
            caveats.append(f"rough, from only {self.clusters} clusters")
        if dropped:
            unreliable = "unreliable: " if dropped > _MOST_DROPPED * len(self.totals) else ""
            caveats.append(
                f"{unreliable}undefined in {dropped:,} of {len(self.totals):,} resamples"
            )
        return "; ".join(caveats) or None


class Resampler:
    """Seeded draws. Terms over the same clusters get the same draws, so judges stay paired."""

    def __init__(self, replicates: int = REPLICATES, seed: int = SEED) -> None:
        self.replicates = replicates
        self.seed = seed
        self._weights = np.empty((replicates, 0), np.float32)

    def resample(self, by_cluster: Floats) -> Draws:
        """A cluster with nothing in it takes no part, and does not count towards their number."""
        terms = _occupied(by_cluster)
        if self._weights.shape[1] != len(terms):
            self._weights = self._drawn_weights(len(terms))
        return Draws(_weighted_totals(self._weights, terms), len(terms))

    def swapped(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Two judges' totals after they trade places in a random half of the clusters."""
        moved = _occupied(second - first)
        random = np.random.default_rng(self.seed)
        trades = random.integers(0, 2, (self.replicates, len(moved)), dtype=np.bool_)
        shift = _weighted_totals(trades.astype(np.float32), moved)
        return first.sum(axis=0) + shift, second.sum(axis=0) - shift

    def _drawn_weights(self, clusters: int) -> NDArray[np.float32]:
        random = np.random.default_rng(self.seed)
        weights = np.empty((self.replicates, clusters), np.float32)
        step = max(1, _CHUNK // max(clusters, 1))
        for start in range(0, self.replicates if clusters else 0, step):
            block = weights[start : start + step]
            drawn = random.integers(0, clusters, block.shape)
            drawn += np.arange(len(block))[:, None] * clusters
            block[:] = np.bincount(drawn.ravel(), minlength=block.size).reshape(block.shape)
        return weights


def _quantile(ordered: Floats, share: float) -> float:
    """As np.quantile, which takes five times as long over a report's hundreds of intervals."""
    below, part = divmod(share * (len(ordered) - 1), 1)
    low, high = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
    return round(float(low + part * (high - low)), 6) + 0.0


def _occupied(by_cluster: Floats) -> Floats:
    return by_cluster[by_cluster.any(axis=tuple(range(1, by_cluster.ndim)))]


def _weighted_totals(weights: NDArray[np.float32], terms: Floats) -> Floats:
    # Single precision halves the time, and counts stay exact up to 16 million.
    flat = terms.reshape(len(terms), math.prod(terms.shape[1:])).astype(np.float32)
    # Replicates lie last in memory, where NumPy is quick to sum over the short axes.
    totals = (flat.T @ weights.T).astype(float).reshape(*terms.shape[1:], len(weights))
    return np.moveaxis(totals, -1, 0)
