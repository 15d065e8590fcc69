"""Spearman's rank correlation, with an interval from redrawing the observations."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from vvb_core.stats.clusters import Draws, Resampler
from vvb_core.stats.estimates import Estimate
from vvb_core.stats.undefined import Floats, Undefined, defined, divide

_REPLICATES = 2_000
_FEWEST_PAIRS = 3


def spearman(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Ties share their mean rank, and every resample is ranked afresh."""
    # Rounded, so that two means that differ by a rounding error are still a tie.
    x, y = (np.asarray(values, dtype=float).round(10) for values in (first, second))
    if len(x) < _FEWEST_PAIRS:
        return Estimate(Undefined("fewer than three pairs"))

    def correlation(times: Floats) -> Floats:
        """`times` says how often each observation was drawn."""
        a, b = _centred_ranks(x, times), _centred_ranks(y, times)
        aa, ab, bb = (np.einsum("...i,...i,...i", times, *of) for of in ((a, a), (a, b), (b, b)))
        return divide(ab, np.sqrt(aa * bb))

    value = defined(correlation(np.ones(len(x))), Undefined("one of the two never varies"))
    if isinstance(value, Undefined):
        return Estimate(value)
    return Estimate(value, _draws(len(x)).interval(correlation))


def _centred_ranks(values: Floats, times: Floats) -> Floats:
    ordered = np.sort(values)
    running = np.zeros((len(values) + 1, *times.shape[:-1]))
    np.cumsum(times.T[np.argsort(values)], axis=0, out=running[1:])
    below = running[np.searchsorted(ordered, values, "left")]
    up_to = running[np.searchsorted(ordered, values, "right")]
    return np.asarray(((below + up_to - len(values)) / 2).T)


@lru_cache(maxsize=4)
def _draws(observations: int) -> Draws:
    return Resampler(_REPLICATES).resample(np.eye(observations))
