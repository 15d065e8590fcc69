"""How far the power can be from what a pilot's own rates give.

A small pilot leaves open how often two judges differ, and how far one of them sweeps a cluster.
Both are drawn from their posteriors. A gap is harder to find the more a cluster's lead varies, so
the draws are ranked by that, and those at the two ends give the range.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import betaincinv, gammaln, logsumexp, ndtr, stdtrit

from vvb_core.stats.agreement.power import Disagreements
from vvb_core.stats.undefined import Floats, Integers

_PRIOR = (0.5, 2.5)
"""A beta distribution of the correlation, with a median of 0.1 and a tenth of it above 0.45."""
_CORRELATIONS = 120
_MEANS = 40
_DRAWS = 4000
_FEW_CLUSTERS = 16
"""The test needs six clusters with a lead, so among fewer than this the empty ones matter too."""


def likely_correlations(by_count: Sequence[int], by_wins: Sequence[Sequence[int]]) -> Floats:
    """Evenly spaced quantiles of the posterior of the correlation in which judge is right.

    Entry n of `by_count` counts the clusters in which the judges differ n times. `by_wins` has
    such a list for each judge, of the times that it is the right one.
    """
    edges = betaincinv(*_PRIOR, np.linspace(0, 1, _CORRELATIONS + 1))
    sizes = (2 / (edges[1:] + edges[:-1]) - 1)[:, None]
    first, second = (np.arange(len(each)) @ each for each in by_wins)
    # The mean that was seen is added, since a large pilot's likelihood is narrower than a step.
    means = np.append(_midpoints(_MEANS), (first + 0.5) / (first + second + 1))
    likelihood = logsumexp(
        _log_rising(means * sizes, by_wins[0])
        + _log_rising((1 - means) * sizes, by_wins[1])
        - _log_rising(sizes, by_count),
        axis=1,
    )
    below = np.append(0, np.cumsum(np.exp(likelihood - likelihood.max())))
    return np.asarray(np.interp(_midpoints(_DRAWS), below / below[-1], edges))


def _midpoints(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def _log_rising(start: Floats, clusters_by_steps: Sequence[int]) -> Floats:
    """The sum over clusters of log(start (start + 1) ...), with a factor for each step."""
    steps = np.flatnonzero(clusters_by_steps)
    logs = gammaln(start[..., None] + steps) - gammaln(start[..., None])
    return np.asarray(logs @ np.asarray(clusters_by_steps)[steps])


def range_ends(seen: Disagreements, correlations: Floats, gap: float) -> list[Disagreements]:
    """The rates among which a 95% range of the power ends. `seen` counts the pilot's clusters."""
    counts = np.flatnonzero(seen.clusters_by_count)
    clusters, random = seen.clusters_by_count[counts], np.random.default_rng(0)
    mixes = random.dirichlet(clusters, len(correlations))
    shares = seen.share * (mixes @ counts) / np.average(counts, weights=clusters)
    # Under a true gap, the judges differ on at least that share of items.
    possible = shares >= gap - 1e-9
    mixes, shares, correlations = mixes[possible], shares[possible], correlations[possible]
    together = correlations + (1 - correlations) * (gap / shares) ** 2
    rankings = [mixes @ counts + together * (mixes @ (counts * (counts - 1)))]
    if clusters.sum() < _FEW_CLUSTERS and counts[0] == 0:
        rankings.append(mixes[:, 0])
    end = max(1, round(_tail(clusters.sum()) * len(shares)))

    def mean_of(draws: Integers) -> Disagreements:
        by_count = np.zeros(len(seen.clusters_by_count))
        by_count[counts] = mixes[draws].mean(axis=0)
        share, correlation = (float(each[draws].mean()) for each in (shares, correlations))
        return replace(seen, clusters_by_count=by_count, share=share, correlation=correlation)

    orders = map(np.argsort, rankings)
    return [mean_of(draws) for order in orders for draws in (order[-end:], order[:end])]


def _tail(clusters: float) -> float:
    """A few clusters understate their own spread, so the tails are those of Student's t."""
    return float(2 * ndtr(stdtrit(max(clusters - 1, 1), 0.025)))
