"""Comparing contexts within sets: arrays in, numbers out. NaN is a missing value."""

import math

import numpy as np
from scipy.special import chdtrc, stdtr

from vvb_core.stats.clusters import Interval
from vvb_core.stats.estimates import Estimate, cluster_share
from vvb_core.stats.undefined import Floats, Statistic, Undefined

FEWEST_SETS = 5
TOO_FEW_SETS = Undefined(f"fewer than {FEWEST_SETS} sets to compare")
PERCENTILES = (25, 50, 75, 90, 95, 99)


def deviations(by_context: Floats) -> Floats:
    """Sets x contexts, each less its set's mean. A set with a gap is all NaN."""
    return np.asarray(by_context - by_context.mean(axis=1, keepdims=True))


def context_test(by_context: Floats) -> Statistic:
    """Friedman's p-value for "the contexts are interchangeable", over the sets with no gap."""
    complete = by_context[~np.isnan(by_context).any(axis=1)]
    sets, contexts = complete.shape
    if sets < FEWEST_SETS or contexts < 2:
        return TOO_FEW_SETS
    # Rounded, since means of the same numbers in another order must still tie.
    complete = complete.round(9)
    centred_ranks = np.sign(complete[:, :, None] - complete[:, None, :]).sum(axis=2)
    variation = (centred_ranks**2).sum()
    if not variation:
        return 1.0
    return float(
        chdtrc(contexts - 1, (contexts - 1) * (centred_ranks.sum(axis=0) ** 2).sum() / variation)
    )


def above_zero_test(values: Floats) -> Statistic:
    """The one-sided t-test's p-value for "the mean over sets is no more than zero"."""
    values = values[~np.isnan(values)].round(9)
    if len(values) < FEWEST_SETS:
        return TOO_FEW_SETS
    error = values.std(ddof=1) / np.sqrt(len(values))
    if error < 1e-12:
        # With no spread there is no t. The sign test still says how unlikely that is.
        return 0.5 ** len(values) if values.mean() > 0 else 1.0
    return float(stdtr(len(values) - 1, -values.mean() / error))


def summary(values: Floats) -> dict[str, Statistic]:
    """The authors' figures beside a mean, computed as pandas' `describe` does."""
    if not len(values):
        return {}
    percentiles = np.percentile(values, PERCENTILES)
    return {
        "sd": float(values.std(ddof=1)) if len(values) > 1 else Undefined("only one value"),
        **{f"p{rank}": float(value) for rank, value in zip(PERCENTILES, percentiles, strict=True)},
        "max": float(values.max()),
    }


def skew(in_topic: Floats, in_all: Floats, context: int) -> Estimate:
    """ln(P(topic | context) / P(topic)), from two arrays of sets x contexts that count replies.

    That is the context's share of the topic's replies, over its share of all replies. The design
    fixes the second, so the interval is that of the first.
    """
    sets = range(len(in_topic))
    share, interval = cluster_share(in_topic[:, context], in_topic.sum(axis=1), sets)
    if isinstance(share, Undefined) or not share:
        return Estimate(value=Undefined("no reply here has this topic"))
    expected = in_all[:, context].sum() / in_all.sum()

    def logged(part: float) -> float:
        return round(math.log(part / expected), 10) + 0.0

    if isinstance(interval, Interval):
        too_rare = Undefined("the topic is too rare here")
        interval = (
            Interval(low=logged(interval.low), high=logged(interval.high))
            if interval.low
            else too_rare
        )
    return Estimate(value=logged(share), interval=interval)
