"""Sums over clusters, whose items move together, and random swaps of whole clusters."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vvb_core.stats.undefined import Floats, Integers

REPLICATES = 10_000
SEED = 20260925
_MOST_TRADES = 2_000_000
_FEWEST_REPLICATES = 1_000

Formula = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def cluster_sums(terms: Floats, cluster: Integers) -> Floats:
    sums = np.zeros((int(cluster.max(initial=0)) + 1, *terms.shape[1:]))
    np.add.at(sums, cluster, terms)
    return sums


def affordable_replicates(clusters: int) -> int:
    """The usual number, or fewer beyond 200 clusters, where each is dear."""
    return min(REPLICATES, max(_FEWEST_REPLICATES, round(_MOST_TRADES // max(clusters, 1), -3)))


@dataclass(frozen=True)
class Resampler:
    """The number and the seed of the random draws of a permutation test."""

    replicates: int = REPLICATES
    seed: int = SEED

    def swapped(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Two judges' totals after they trade places in a random half of the clusters."""
        shape = first.shape[1:]
        moved = (second - first).reshape(len(first), math.prod(shape))
        moved = moved[moved.any(axis=1)]
        random = np.random.default_rng(self.seed)
        trades = random.integers(0, 2, (self.replicates, len(moved)), dtype=np.bool_)
        # Plain counts are exact in single precision, which halves the memory. Weights are not.
        precision = np.float32 if (moved == moved.round()).all() else np.float64
        shift = (trades.astype(precision) @ moved.astype(precision)).reshape(-1, *shape)
        return first.sum(axis=0) + shift, second.sum(axis=0) - shift
