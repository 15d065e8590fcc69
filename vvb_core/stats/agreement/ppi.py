"""Prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic 2023).

A judge has labelled everything, and people a random sample. The sample shows the judge's bias,
which is taken off what the judge says of the rest.
"""

from dataclasses import dataclass

import numpy as np

from vvb_core.stats.clusters import Interval
from vvb_core.stats.jackknife import SIGNED, Jackknife
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined, defined, divide
from vvb_core.stats.weights import merge_repeats, typical_weight

FEWEST_IMAGES = 20

# By state: first only, second only, both, neither. A score is mean lean over mean support.
_LEAN = np.array([1.0, -1.0, 0.0, 0.0])
_SUPPORT = np.array([1.0, 1.0, 1.0, 0.0])
_UNSAMPLED = 4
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
    prompt: Integers | None = None,
) -> Corrected:
    """A value score from the states of the sampled images, weighted by their inclusion chances.

    `elsewhere` is clusters x states: the judge's counts for the images that were not sampled,
    with clusters numbered as in `cluster`. Lambda is tuned anew for each cluster left out.
    Images with the same number in `prompt` are seeds of one prompt.
    """
    weights = 1 / inclusion
    weights *= len(human) / weights.sum()
    # Clusters x (each human state, then no human state) x the judge's state.
    terms = np.zeros((max(len(elsewhere), int(cluster.max()) + 1), 5, 4))
    np.add.at(terms, (cluster, human, judge), weights)
    terms[: len(elsewhere), _UNSAMPLED] = elsewhere
    sampled, others = len(human), float(elsewhere.sum())
    # What the weighted sample does not stand for of itself belongs with the rest. Otherwise a
    # design that favours some images would leave a rest that is short of them.
    np.add.at(terms[:, _UNSAMPLED], (cluster, judge), 1 - weights)

    def score(totals: Floats) -> Floats:
        return _score(totals[..., :_UNSAMPLED, :], totals[..., _UNSAMPLED, :], sampled, others)

    estimate = defined(score(terms.sum(axis=0)), _NO_SUPPORT)
    if isinstance(estimate, Undefined):
        return Corrected(estimate, estimate)
    # An image of each human state, of which the judge says what it says of any.
    judged, observed = terms.sum(axis=(0, 1)), merge_repeats(weights, prompt)
    unseen = np.multiply.outer(np.eye(4, 5), judged / judged.sum()) * typical_weight(observed)
    clusters = len(np.unique(cluster))
    jackknife = Jackknife(terms, unseen, observations=len(observed), clusters=clusters)
    return Corrected(estimate, jackknife.interval(score, SIGNED))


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
