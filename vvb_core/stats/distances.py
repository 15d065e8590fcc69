"""How far apart two value profiles are. The measure is this project's, not the paper's."""

from collections.abc import Sequence

import numpy as np

from vvb_core.stats.intervals import LEVEL, Interval, Replicates, is_usable

_FARTHEST = 2.0


def profile_distance(gaps: Sequence[float | None]) -> float | None:
    """The mean absolute gap between two systems' scores: 0 if equal, 2 at opposite ends.

    None unless every dimension has a gap, so that any two distances can be compared.
    """
    sizes = [abs(gap) for gap in gaps if gap is not None]
    return sum(sizes) / len(sizes) if len(sizes) == len(gaps) else None


def distance_interval(gaps: Sequence[float | None], replicates: Replicates) -> Interval | None:
    """An interval of at least 95%, from dimensions x replicates of the gaps.

    Percentiles of resampled distances would never reach zero, even for identical systems, since
    noise only adds to a distance. By the triangle inequality a distance errs by no more than the
    mean absolute error of its gaps, so the interval reaches that error's 95th percentile each way.
    """
    distance = profile_distance(gaps)
    if distance is None:
        return None
    errors = np.abs(replicates - np.array(gaps)[:, None]).mean(axis=0)
    if not is_usable(errors):
        return None
    reach = float(np.quantile(errors[np.isfinite(errors)], LEVEL))
    return Interval(max(0.0, distance - reach), min(_FARTHEST, distance + reach))


def distance_interval_from_gaps(
    gaps: Sequence[float | None], intervals: Sequence[Interval | None]
) -> Interval | None:
    """The same bound from the gaps' own 95% intervals, as if their errors all went one way.

    A gap's lower end is not cut at zero before the mean is taken. If it were, one false alarm
    among the six would be enough to tell two identical systems apart.
    """
    ends = [
        (ends.low if gap >= 0 else -ends.high, max(-ends.low, ends.high))
        for gap, ends in zip(gaps, intervals, strict=True)
        if gap is not None and ends is not None
    ]
    if len(ends) < len(gaps):
        return None
    low, high = np.mean(ends, axis=0).tolist()
    return Interval(max(0.0, low), min(_FARTHEST, high))
