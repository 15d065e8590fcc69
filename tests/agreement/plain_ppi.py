"""PPI++ for one mean, as its paper writes it."""

from typing import NamedTuple

import numpy as np


class Mean(NamedTuple):
    estimate: float
    reliance: float


def corrected_mean(human, judge, elsewhere, *, ddof=1):
    """ppi-python takes the covariance with `ddof=0`."""
    variance = np.concatenate([judge, elsewhere]).var(ddof=1) * (1 + len(human) / len(elsewhere))
    reliance = np.clip(np.cov(human, judge, ddof=ddof)[0, 1] / variance, 0, 1)
    return Mean(human.mean() + reliance * (elsewhere.mean() - judge.mean()), reliance)
