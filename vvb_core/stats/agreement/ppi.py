"""Prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic 2023).

A judge has labelled everything, and people a random sample. The sample shows the judge's bias,
which is taken off what the judge says of the rest.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri, stdtrit

from vvb_core.stats.agreement.bootstrap import Draws, Interval, Resampler, cluster_sums
from vvb_core.stats.agreement.undefined import (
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
    reliance: float | None = None
    """Lambda: 0 is the human mean alone, 1 is plain PPI."""


def corrected_mean(
    human: Floats,
    judge: Floats,
    judge_elsewhere: Floats,
    *,
    reliance: float | None = None,
    quantiles: Literal["t", "normal"] = "t",
) -> Corrected:
    """For a simple random sample, one value an image. `normal` reproduces ppi-python."""
    sampled, others = len(human), len(judge_elsewhere)
    if sampled < 2:
        too_few = Undefined("fewer than two items have a human value")
        return Corrected(too_few, too_few)
    ddof = int(quantiles == "t")
    if not others:
        reliance = 0.0
    elif reliance is None:
        covariance = np.cov(human, judge, ddof=ddof)[0, 1]
        variance = np.concatenate([judge, judge_elsewhere]).var(ddof=1)
        reliance = float(_tuned(covariance, variance, sampled, others))
    residual = human - reliance * judge
    estimate, variance = residual.mean(), residual.var(ddof=ddof) / sampled
    if reliance:
        estimate += reliance * judge_elsewhere.mean()
        variance += reliance**2 * judge_elsewhere.var(ddof=min(ddof, others - 1)) / others
    margin = (stdtrit(sampled - 1, 0.975) if ddof else ndtri(0.975)) * math.sqrt(variance)
    interval = Interval(float(estimate - margin), float(estimate + margin))
    no_spread = Undefined("the sample does not vary")
    return Corrected(float(estimate), interval if margin > 1e-12 else no_spread, reliance)


def _tuned(covariance: Floats, variance: Floats, sampled: int, others: float) -> Floats:
    """Zero for a constant judge, and where there is nothing beyond the sample."""
    spread = np.where(variance > 1e-12, variance, 0) * (others + sampled)
    return np.asarray(np.nan_to_num(divide(covariance * others, spread)).clip(0, 1))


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
    scores = Draws(_score(draws.totals, rest, *sizes), draws.clusters)
    return Corrected(estimate, scores.interval(np.asarray))


def _score(joint: Floats, rest: Floats, sampled: int, others: float) -> Floats:
    """`joint` is the sample's human state x judge state; `rest` the judge's states elsewhere."""
    joint = joint / joint.sum(axis=(-2, -1), keepdims=True)
    rest = np.nan_to_num(divide(rest, rest.sum(axis=-1, keepdims=True)))
    human, judge = joint.sum(axis=-1), joint.sum(axis=-2)
    pooled = (sampled * judge + others * rest) / (sampled + others)

    def corrected(value: Floats) -> Floats:
        products = np.einsum("...hj,h,j->...", joint, value, value)
        covariance = (products - (human @ value) * (judge @ value)) * sampled / (sampled - 1)
        variance = pooled @ value**2 - (pooled @ value) ** 2
        variance *= (sampled + others) / (sampled + others - 1)
        reliance = _tuned(covariance, variance, sampled, others)
        return np.asarray(human @ value + reliance * (rest @ value - judge @ value))

    support = corrected(_SUPPORT)
    return divide(corrected(_LEAN), np.where(support > 1e-9, support, 0)).clip(-1, 1)
