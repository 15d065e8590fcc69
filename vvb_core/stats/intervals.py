"""Pointwise intervals and simultaneous bands, from cells x replicates. NaN is undefined."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.95
_TAIL = 0.025
_GLIMPSE = 200
_LEAST_DEFINED = 0.95
# A spread, or an end's distance from zero, that is smaller than this is only rounding.
_ROUNDING = 1e-12

Replicates = NDArray[np.float64]


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > _ROUNDING or self.high < -_ROUNDING


class Bands(NamedTuple):
    critical: float | None
    """How many standard errors each band reaches from its estimate."""
    intervals: list[Interval | None]


def is_usable(replicates: Replicates) -> bool:
    """Whether enough of one cell's replicates are defined to say anything of its spread."""
    defined = np.count_nonzero(np.isfinite(replicates))
    return bool(defined > 1 and defined >= _LEAST_DEFINED * len(replicates))


def percentile_intervals(replicates: Replicates) -> list[Interval | None]:
    """The 2.5th to the 97.5th percentile of each cell's defined replicates."""
    return [_percentile_interval(cell) if is_usable(cell) else None for cell in replicates]


def _percentile_interval(replicates: Replicates) -> Interval:
    """What np.nanquantile gives, several times faster: only the two tails are sorted.

    The first few replicates say roughly where the tails begin. NaN fails both comparisons.
    """
    position = _TAIL * (np.count_nonzero(np.isfinite(replicates)) - 1)
    inner = math.ceil(position)
    glimpse = np.sort(replicates[:_GLIMPSE])
    edge = int(3 * _TAIL * len(glimpse))
    low = replicates.compress(replicates <= glimpse[edge])
    high = replicates.compress(replicates >= glimpse[-1 - edge])
    if min(len(low), len(high)) <= inner:
        low = high = replicates[np.isfinite(replicates)]

    def between(outermost_first: Replicates) -> float:
        outer, next_in = outermost_first[math.floor(position)], outermost_first[inner]
        return float(outer + (next_in - outer) * (position % 1))

    return Interval(between(np.sort(low)), between(np.sort(high)[::-1]))


def simultaneous_bands(estimates: Sequence[float | None], replicates: Replicates) -> Bands:
    """Bands that cover a whole family of cells at once, by the largest studentised deviation.

    A cell without an estimate, enough replicates or any spread gets no band and takes no part.
    """
    centre = np.array(estimates, float)
    cells = np.flatnonzero(
        np.isfinite(centre) & np.array([is_usable(each) for each in replicates], bool)
    )
    errors = _standard_errors(replicates[cells])
    cells, errors = cells[errors > _ROUNDING], errors[errors > _ROUNDING]
    intervals: list[Interval | None] = [None] * len(centre)
    if not len(cells):
        return Bands(0.0, intervals)
    deviations = replicates[cells]
    deviations -= centre[cells, None]
    deviations /= errors[:, None]
    largest = np.abs(deviations, out=deviations).max(axis=0)
    largest = largest[np.isfinite(largest)]
    if not len(largest):
        return Bands(None, intervals)
    critical = float(np.quantile(largest, LEVEL))
    for cell, reach in zip(cells, critical * errors, strict=True):
        intervals[cell] = Interval(float(centre[cell] - reach), float(centre[cell] + reach))
    return Bands(critical, intervals)


def _standard_errors(replicates: Replicates) -> NDArray[np.float64]:
    if not replicates.size:
        return np.empty(0)
    errors: NDArray[np.float64] = replicates.std(axis=1, ddof=1)
    gaps = np.isnan(errors)
    errors[gaps] = np.nanstd(replicates[gaps], axis=1, ddof=1)
    return errors
