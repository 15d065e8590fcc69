"""Prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic 2023).

A judge has labelled everything, and people a random sample. The sample shows the judge's bias,
which is taken off what the judge says of the rest.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from vvb_core.stats.clusters import Draws, Interval, Resampler, cluster_sums
from vvb_core.stats.undefined import (
    Floats,
    Integers,
    Statistic,
    Undefined,
    defined,
    divide,
)

FEWEST_IMAGES = 20

# By state: first only, second only, both, neither. A score is mean lean over mean support.
_LEAN = np.array([1.0, -1.0, 0.0, 0.0])
_SUPPORT = np.array([1.0, 1.0, 1.0, 0.0])
_NO_SUPPORT = Undefined("no image is estimated to support either orientation")


@dataclass(frozen=True)
class Corrected:
    estimate: Statistic
    interval: Interval | Undefined


def _tuned(covariance: Floats, variance: Floats, sampled: int, others: float) -> Floats:
    """Lambda. Zero for a constant judge, and where there is nothing beyond the sample."""
    spread = np.where(variance > 1e-12, variance, 0) * (others + sampled)
    return np.asarray((covariance * others / np.where(spread > 0, spread, np.inf)).clip(0, 1))


def corrected_score(
    human: Integers,
    judge: Integers,
    *,
    cluster: Integers,
    inclusion: Floats,
    elsewhere: Floats,
    resamplers: tuple[Resampler, Resampler],
) -> Corrected:
    """A value score from the states of the sampled images, weighted by their inclusion chances.

    `elsewhere` is clusters x states: the judge's counts for the images that were not sampled.
    The two are resampled apart, by the two resamplers, and lambda is tuned anew in each draw.
    """
    joint = np.zeros((len(human), 4, 4))
    joint[np.arange(len(human)), human, judge] = 1 / inclusion
    sample = cluster_sums(joint * len(human) / joint.sum(), cluster)
    sizes = len(human), float(elsewhere.sum())
    estimate = defined(_score(sample.sum(axis=0), elsewhere.sum(axis=0), *sizes), _NO_SUPPORT)
    if isinstance(estimate, Undefined):
        return Corrected(estimate, estimate)
    draws = resamplers[0].resample(sample)
    rest = resamplers[1].resample(elsewhere).totals
    # A plain bootstrap never draws a state that the sample happens to lack. Where a score is near
    # an end of its scale, as the paper's are, its intervals then cover as little as 80%.
    judged = elsewhere.sum(axis=0) + np.bincount(judge, minlength=4)
    unseen = np.multiply.outer(
        judged / judged.sum(), _pseudo_counts(len(rest), resamplers[0].seed)
    ).T
    scores = Draws(_score(draws.totals + unseen, rest, *sizes), draws.clusters)
    interval = scores.interval(np.asarray)
    if isinstance(interval, Interval):
        # An end of the scale stays in unless some sampled image speaks against it.
        leans = _LEAN[human[_SUPPORT[human] > 0]]
        low = min(interval.low, estimate) if (leans > -1).any() else -1.0
        high = max(interval.high, estimate) if (leans < 1).any() else 1.0
        interval = replace(interval, low=low, high=high)
    return Corrected(estimate, interval)


@lru_cache(maxsize=1)
def _pseudo_counts(replicates: int, seed: int) -> Floats:
    """States x replicates: half an image of each state on average, as in Jeffreys' prior."""
    return np.random.default_rng([seed, 1]).gamma(0.5, size=(4, replicates))


def _score(joint: Floats, rest: Floats, sampled: int, others: float) -> Floats:
    """`joint` is the sample's human state x judge state; `rest` the judge's states elsewhere."""
    cells, everything = joint.reshape(*joint.shape[:-2], 16), sampled + others

    def corrected(value: Floats) -> Floats:
        of_human, of_judge = np.repeat(value, 4), np.tile(value, 4)
        human, judge, square, product = _means(
            cells, of_human, of_judge, of_judge**2, of_human * of_judge
        )
        elsewhere, square_elsewhere = _means(rest, value, value**2)
        covariance = (product - human * judge) * sampled / (sampled - 1)
        total = sampled * judge + others * elsewhere
        squares = sampled * square + others * square_elsewhere
        variance = (squares - total**2 / everything) / (everything - 1)
        reliance = _tuned(covariance, variance, sampled, others)
        return np.asarray(human + reliance * (elsewhere - judge))

    support = corrected(_SUPPORT)
    return divide(corrected(_LEAN), np.where(support > 1e-9, support, 0)).clip(-1, 1)


def _means(weights: Floats, *values: Floats) -> Floats:
    """Of each of the values, over the last axis of the weights. Zero where those are empty."""
    sums = np.stack([np.ones_like(values[0]), *values]) @ weights.T
    return np.asarray(sums[1:] / np.where(sums[0] > 0, sums[0], 1))
