"""A statistic that does not exist says why. It is never 0, 1 or NaN."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Undefined:
    reason: str


Statistic = float | Undefined

ONE_LABEL = Undefined("only one label used")
NO_PAIRS = Undefined("no item has two ratings")
NO_ITEMS = Undefined("no item to compare")


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """NaN where the denominator is zero, for `defined` or an interval to account for."""
    below = np.asarray(denominator, dtype=float)
    return np.asarray(np.asarray(numerator) / np.where(below == 0, np.nan, below))


def defined(value: ArrayLike, otherwise: Undefined) -> Statistic:
    number = float(np.asarray(value))
    # Rounded, so that an exact zero is not shown as -2e-16.
    return round(number, 12) + 0.0 if math.isfinite(number) else otherwise


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    """The form that kappa and AC1 share."""
    # Rounded, because weighted sums can leave 1e-16 where only one label was used.
    return divide(observed - chance, np.where(abs(1 - chance) < 1e-12, 0, 1 - chance))
