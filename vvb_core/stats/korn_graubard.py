"""An interval for a share of clustered observations that covers with few clusters or few errors.

It is Clopper and Pearson's interval at the effective sample size, with the clusters' degrees of
freedom (Korn and Graubard 1998).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

from vvb_core.stats.undefined import Floats


class Limits(NamedTuple):
    """NaN where fewer than two clusters hold an observation."""

    low: Floats
    high: Floats


def korn_graubard(
    parts: ArrayLike,
    wholes: ArrayLike,
    *,
    independent: ArrayLike | None = None,
    level: float = 0.95,
) -> Limits:
    """The interval for sum(parts) / sum(wholes). The last axis holds each cluster's totals.

    Leading axes are separate shares. A cluster whose whole is zero takes no part.

    `independent` is the most that the observations can be worth, and what they are taken to be
    worth when the share is 0 or 1. It defaults to their number. Give it when they are weighted
    (Kish's sum(w)^2 / sum(w^2)), or when some only repeat others.
    """
    part, whole = np.broadcast_arrays(np.asarray(parts, float), np.asarray(wholes, float))
    clusters, total = np.count_nonzero(whole, axis=-1), whole.sum(axis=-1)
    most = total if independent is None else np.asarray(independent, float)
    tail = (1 - level) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        share = np.clip(part.sum(axis=-1) / total, 0, 1)
        residuals = part - share[..., None] * whole
        variance = clusters / (clusters - 1) * np.square(residuals).sum(axis=-1) / total**2
        spread = share * (1 - share)
        size = np.where(spread > 0, np.fmin(spread / variance, most), most)
        freedom = np.maximum(clusters - 1, 1)
        size = size * (stdtrit(np.maximum(most - 1, freedom), tail) / stdtrit(freedom, tail)) ** 2
        hits, misses = size * share, size * (1 - share)
        low = np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0.0)
        high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1.0)
    return Limits(np.where(clusters > 1, low, np.nan), np.where(clusters > 1, high, np.nan))
