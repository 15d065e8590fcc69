"""Tests of whether two judges differ, on the same items against the same reference."""

import math

import numpy as np
from scipy.special import bdtr, gammaln

from vvb_core.stats.clusters import Formula
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined
from vvb_core.stats.weights import all_equal

SIGNIFICANCE = 0.05
FEWEST_DIFFERING_CLUSTERS = 6
"""With fewer, the smallest possible p, 2 / 2**clusters, is above 0.05."""

_STEPS_PER_CLUSTER = 200
_MOST_STEPS = 8_000


def sign_flip_p(differences: Integers) -> float:
    """Exact two-sided p, from each cluster's whole-number lead of one judge over the other."""
    sizes, repeats = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    # The distribution of the sum of the sizes that get a plus sign.
    chances = np.ones(1)
    for size, count in zip(sizes, repeats, strict=True):
        step = np.zeros(size * count + 1)
        step[::size] = _fair_binomial(int(count))
        chances = np.convolve(chances, step)
    signed_sums = 2 * np.arange(len(chances)) - (len(chances) - 1)
    extreme = np.abs(signed_sums) >= abs(int(differences.sum()))
    return float(f"{chances[extreme].sum() / chances.sum():.12g}")


def weighted_sign_flip_p(leads: Floats, cluster: Integers) -> float:
    """The same from each item's weighted lead, with clusters' sums rounded to a fine grid.

    Rounding takes no notice of sign, so the test stays exact.
    """
    differing = leads != 0
    if all_equal(np.abs(leads[differing])):
        return sign_flip_p(np.bincount(cluster, np.sign(leads)).astype(np.int64))
    sums = np.bincount(cluster, leads)
    steps = min(_STEPS_PER_CLUSTER * len(sums), max(_MOST_STEPS, 4 * len(sums)))
    return sign_flip_p(np.rint(sums * steps / np.abs(leads).sum()).astype(np.int64))


def _fair_binomial(trials: int) -> Floats:
    heads = np.arange(trials + 1)
    ways = gammaln(trials + 1) - gammaln(heads + 1) - gammaln(trials - heads + 1)
    return np.asarray(np.exp(ways - trials * math.log(2)))


def mcnemar_p(only_first: int, only_second: int) -> float:
    """Exact, but valid only with one item in each cluster."""
    if not only_first + only_second:
        return 1.0
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def swap_p(formula: Formula, difference: float, swapped: tuple[Floats, Floats]) -> Statistic:
    """Two-sided p for a statistic that does not add up over clusters, such as kappa.

    `swapped` comes from `Resampler.swapped`. Swaps that leave the statistic undefined are dropped.
    """
    draws = formula(swapped[0]) - formula(swapped[1])
    draws = draws[np.isfinite(draws)]
    if not len(draws):
        return Undefined("the statistic is undefined in every swap")
    extreme = np.count_nonzero(np.abs(draws) >= abs(difference) - 1e-9)
    return (1 + int(extreme)) / (len(draws) + 1)
