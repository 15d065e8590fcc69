"""The power of the exact test of two judges, and the margin on one judge's agreement.

Only items on which the judges differ say which is closer to people. If they differ on a share q
of items and one truly leads by a gap g, it is the right one on such an item with chance
(1 + g / q) / 2. Studies are simulated from that, and the test is run on each.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, ndtr, stdtrit

from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined, defined, divide

WANTED_POWER = 0.8
MOST_CLUSTERS = 1_000_000

_RUNS = 3000
_MOST_STEPS = 60
_NORMAL_FROM_CLUSTERS = 40
"""From this many clusters of like weight, the normal curve gives the exact p to three decimals."""


@dataclass(frozen=True, kw_only=True)
class Disagreements:
    """How two judges' differences fall among the clusters that a study draws from."""

    clusters_by_count: Floats
    """Entry n is in proportion to the clusters that hold n items on which the judges differ."""
    share: float
    """Of all items, those on which they differ."""
    correlation: float
    """Between two such items of one cluster, in which of the judges is right."""


def power(disagreements: Disagreements, clusters: int, gap: float, runs: int = _RUNS) -> float:
    """The chance that the exact test finds a true gap, which is at most `disagreements.share`."""
    if not disagreements.share:
        return 0.0
    leads, chances = _lead_chances(disagreements, gap)
    counts = np.random.default_rng(0).multinomial(clusters, chances, runs)
    found = (sign_flip_ps(counts, leads) <= SIGNIFICANCE) & (counts @ leads > 0)
    return float(found.mean())


def clusters_for_power(disagreements: Disagreements, gap: float, runs: int = _RUNS) -> int | None:
    """The clusters that give `WANTED_POWER`, to within 3%. None if a million would not."""
    too_few, enough = 5, 24
    while power(disagreements, enough, gap, runs) < WANTED_POWER:
        if enough > MOST_CLUSTERS:
            return None
        too_few, enough = enough, 3 * enough
    while enough - too_few > max(1, 0.03 * enough):
        middle = (too_few + enough) // 2
        if power(disagreements, middle, gap, runs) < WANTED_POWER:
            too_few = middle
        else:
            enough = middle
    return enough


def sign_flip_ps(counts: Integers, leads: Integers) -> Floats:
    """`sign_flip_p` for many studies at once. Each row counts the clusters with each lead."""
    total = np.abs(counts @ leads)
    variance, fourth = counts @ leads.astype(float) ** 2, counts @ leads.astype(float) ** 4
    # The sum moves in steps of two, so half a step is taken off.
    ps = np.minimum(1, 2 * ndtr((1 - total) / np.sqrt(np.maximum(variance, 1))))
    few = (variance**2 < _NORMAL_FROM_CLUSTERS * fourth) & (total > 0)
    if few.any():
        ps[few] = _exact_ps(counts[few], leads, total[few], math.sqrt(variance[few].max()))
    return np.asarray(ps)


def _exact_ps(counts: Integers, leads: Integers, total: Integers, spread: float) -> Floats:
    """A sum of fair signs times sizes has the product of their cosines as its transform."""
    reach = 2 ** math.ceil(math.log2(max(6 * spread, total.max()) + 1))
    cosines = np.cos(np.outer(leads, np.arange(reach + 1) * np.pi / reach))
    weights = counts.astype(float)
    transform = np.exp(weights @ np.log(np.maximum(np.abs(cosines), 1e-300)))
    transform[(weights @ (cosines < 0)).astype(np.int64) & 1 == 1] *= -1
    chances = np.fft.irfft(transform)[:, :reach]
    nearer = 2 * np.cumsum(chances, axis=1)[np.arange(len(total)), total - 1] - chances[:, 0]
    return np.asarray(1 - nearer)


def _lead_chances(disagreements: Disagreements, gap: float) -> tuple[Integers, Floats]:
    """The leads that the better judge can have in one cluster, and the chance of each."""
    right = min((1 + gap / disagreements.share) / 2, 1 - 1e-9)
    by_count = disagreements.clusters_by_count
    most = len(by_count) - 1
    chances = np.zeros(2 * most + 1)
    for count in np.flatnonzero(by_count):
        wins = beta_binomial(int(count), right, disagreements.correlation)
        chances[most - count : most + count + 1 : 2] += by_count[count] * wins
    likely = np.flatnonzero(chances > 1e-7 * chances.sum())
    leads = likely - most
    # Large clusters are put on a coarser grid, on which the test has the same power.
    step = max(1, math.ceil(np.abs(leads).max() / _MOST_STEPS))
    leads, place = np.unique(np.rint(leads / step).astype(np.int64), return_inverse=True)
    merged = np.bincount(place, chances[likely]).astype(float)
    return leads // max(1, np.gcd.reduce(leads)), merged / merged.sum()


def beta_binomial(trials: int, mean: float, correlation: float) -> Floats:
    """The chance of each number of successes, when any two trials are correlated."""
    size = 1 / min(max(correlation, 1e-6), 1 - 1e-6) - 1
    a, b, wins = mean * size, (1 - mean) * size, np.arange(trials + 1)
    ways = -math.log(trials + 1) - betaln(wins + 1, trials - wins + 1)
    return np.asarray(np.exp(ways + betaln(wins + a, trials - wins + b) - betaln(a, b)))


def margin(
    *,
    clusters: int,
    items: float,
    accuracy: float,
    correlation: float,
    differing_share: float = 0,
    keep: float = 1,
) -> float | None:
    """About half the width of a 95% interval on one judge's agreement. None with one cluster.

    `items` counts those that are not asked too. Asking only a share `keep` of the items on which
    the judges agree adds the noise of that second draw.
    """
    if clusters < 2:
        return None
    spread = accuracy * (1 - accuracy)
    between = spread * (1 + (items / clusters - 1) * correlation)
    # Where two judges differ, each is right about half the time.
    agreed = 1 - differing_share
    right = min(max((accuracy - differing_share / 2) / agreed, 0), 1) if agreed else 0
    second_draw = agreed * (1 / keep - 1) * right * (1 - right)
    return float(stdtrit(clusters - 1, 0.975) * math.sqrt((between + second_draw) / items))


def within_cluster_correlation(right: Floats, items: Floats) -> Statistic:
    """The analysis-of-variance estimate, for items that are each right or wrong."""
    right, items = right[items > 0], items[items > 0]
    clusters, total = len(items), items.sum()
    if clusters < 2:
        return Undefined("a pilot needs at least two clusters")
    explained = (right**2 / items).sum()
    between = (explained - right.sum() ** 2 / total) / (clusters - 1)
    within = divide(right.sum() - explained, total - clusters)
    size = (total - (items**2).sum() / total) / (clusters - 1)
    return defined(
        divide(between - within, between + (size - 1) * within),
        Undefined("items do not vary within clusters"),
    )
