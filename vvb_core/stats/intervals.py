"""Pointwise intervals and simultaneous bands, from cells x replicates. NaN is undefined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.95
_TAILS = (0.025, 0.975)
_LEAST_DEFINED = 0.95
# Replicates that are all equal can still show a spread of a few rounding errors.
_LEAST_SPREAD = 1e-12

Replicates = NDArray[np.float64]


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Bands(NamedTuple):
    critical: float | None
    """How many standard errors each band reaches from its estimate."""
    intervals: list[Interval | None]


def is_usable(replicates: Replicates) -> NDArray[np.bool_]:
    """Whether enough of each cell's replicates are defined to say anything of its spread."""
    defined = np.count_nonzero(np.isfinite(replicates), axis=-1)
    return np.asarray((defined > 1) & (defined >= _LEAST_DEFINED * replicates.shape[-1]))


def percentile_intervals(replicates: Replicates) -> list[Interval | None]:
    """The 2.5th to the 97.5th percentile of each cell's defined replicates."""
    usable = is_usable(replicates)
    if not usable.any():
        return [None] * len(replicates)
    # A sort, which puts NaN last, is several times faster than np.nanquantile.
    ordered = np.sort(replicates, axis=1)
    last = np.maximum(np.count_nonzero(np.isfinite(ordered), axis=1) - 1, 0)
    position = np.outer(last, _TAILS)
    below = np.take_along_axis(ordered, np.floor(position).astype(int), axis=1)
    above = np.take_along_axis(ordered, np.ceil(position).astype(int), axis=1)
    ends = below + (above - below) * (position % 1)
    return [Interval(*pair) if ok else None for pair, ok in zip(ends.tolist(), usable, strict=True)]


def simultaneous_bands(estimates: Sequence[float | None], replicates: Replicates) -> Bands:
    """Bands that cover a whole family of cells at once, by the largest studentised deviation.

    A cell without an estimate, enough replicates or any spread gets no band and takes no part.
    """
    centre = np.array(estimates, float)
    cells = np.flatnonzero(np.isfinite(centre) & is_usable(replicates))
    errors = _standard_errors(replicates[cells])
    cells, errors = cells[errors > _LEAST_SPREAD], errors[errors > _LEAST_SPREAD]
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
