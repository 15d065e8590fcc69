"""Spearman's rank correlation, with an interval on Fisher's scale."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from vvb_core.stats.clusters import Interval
from vvb_core.stats.estimates import Estimate
from vvb_core.stats.undefined import Floats, Undefined, defined, divide

_FEWEST_PAIRS = 3
_FEWEST_FOR_AN_INTERVAL = 5


def spearman(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Ties share their mean rank."""
    # Rounded, so that two means that differ by a rounding error are still a tie.
    x, y = (np.asarray(values, dtype=float).round(10) for values in (first, second))
    if len(x) < _FEWEST_PAIRS:
        return Estimate(value=Undefined("fewer than three pairs"))
    a, b = _centred_ranks(x), _centred_ranks(y)
    rho = defined(
        divide(a @ b, np.sqrt((a @ a) * (b @ b))), Undefined("one of the two never varies")
    )
    if isinstance(rho, Undefined):
        return Estimate(value=rho)
    return Estimate(value=rho, interval=_interval(rho, len(x)))


def _centred_ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    below, up_to = (np.searchsorted(ordered, values, side) for side in ("left", "right"))
    return np.asarray((below + up_to - len(values)) / 2)


def _interval(rho: float, pairs: int) -> Interval | Undefined:
    """With the variance of Bonett and Wright (2000), (1 + rho^2 / 2) / (n - 3), and Student's t."""
    if pairs < _FEWEST_FOR_AN_INTERVAL:
        return Undefined("an interval needs at least five pairs")
    # A perfect correlation has no place on that scale, so it stands where one swap would put it.
    most = 1 - 12 / (pairs**3 - pairs)
    centre = math.atanh(min(max(rho, -most), most))
    reach = float(stdtrit(pairs - 2, 0.975)) * math.sqrt((1 + rho**2 / 2) / (pairs - 3))
    low, high = math.tanh(centre - reach), math.tanh(centre + reach)
    return Interval(low=round(min(low, rho), 6), high=round(max(high, rho), 6))
