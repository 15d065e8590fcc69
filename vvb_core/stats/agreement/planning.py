"""How many images a study needs. Each image is taken to be a cluster of its own."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, nctdtr, stdtrit

from vvb_core.stats.undefined import Floats, Statistic, Undefined, defined, divide

_TOO_FEW = Undefined("a pilot needs at least two clusters")


@dataclass(frozen=True)
class Pilot:
    """What a study that was run says about the next one."""

    clusters: int
    items_per_cluster: float
    difference_sd: Statistic
    accuracy: float
    correlation: Statistic


def images_for_difference(difference: float, difference_sd: float) -> int:
    """For 80% power at the 5% level, given the SD of per-image differences in accuracy."""
    return math.ceil((2.80 * difference_sd / difference) ** 2 + 2 - 1e-9)


def detectable_difference(images: int, difference_sd: float) -> float:
    """The smallest true difference that is found with 80% power at the 5% level."""
    quantiles = stdtrit(images - 1, 0.975) + stdtrit(images - 1, 0.80)
    return float(quantiles * difference_sd / math.sqrt(images))


def power(images: int, difference: float, difference_sd: float) -> float:
    """Of the paired t-test. The exact sign-flip test has less at few images."""
    critical = stdtrit(images - 1, 0.975)
    shift = abs(difference) * math.sqrt(images) / difference_sd
    # Far out in a tail SciPy gives NaN for what is zero.
    missed, wrong_way = np.nan_to_num(nctdtr(images - 1, shift, [critical, -critical]))
    return float(1 - missed + wrong_way)


def images_for_width(
    half_width: float, *, accuracy: float, items_per_image: float, correlation: float
) -> int:
    """For a 95% interval of this half-width on one accuracy."""
    inflation = 1 + (items_per_image - 1) * correlation
    variance = accuracy * (1 - accuracy) * inflation / items_per_image
    return math.ceil(1.96**2 * variance / half_width**2 - 1e-9)


def plausible_sds(difference_sd: float, pilot_images: int) -> tuple[float, float]:
    """The 95% interval of an SD that a pilot measured, if the differences are near normal."""
    low, high = difference_sd * np.sqrt(
        (pilot_images - 1) / chdtri(pilot_images - 1, [0.025, 0.975])
    )
    return float(low), float(high)


def pilot_of(first_right: Floats, second_right: Floats, items: Floats) -> Pilot | None:
    """From each cluster's counts. Accuracy and correlation are the second judge's."""
    first, second, items = (each[items > 0] for each in (first_right, second_right, items))
    if not len(items):
        return None
    spread = float(np.std((first - second) / items, ddof=1)) if len(items) > 1 else None
    return Pilot(
        clusters=len(items),
        items_per_cluster=float(items.mean()),
        difference_sd=_TOO_FEW if spread is None else _unless_zero(spread),
        accuracy=float(second.sum() / items.sum()),
        correlation=_within_cluster_correlation(second, items),
    )


def _unless_zero(spread: float) -> Statistic:
    return spread if spread > 1e-12 else Undefined("the judges differ alike in every cluster")


def _within_cluster_correlation(right: Floats, items: Floats) -> Statistic:
    """The analysis-of-variance estimate, for items that are each right or wrong."""
    clusters, total = len(items), items.sum()
    if clusters < 2:
        return _TOO_FEW
    explained = (right**2 / items).sum()
    between = (explained - right.sum() ** 2 / total) / (clusters - 1)
    within = divide(right.sum() - explained, total - clusters)
    size = (total - (items**2).sum() / total) / (clusters - 1)
    return defined(
        divide(between - within, between + (size - 1) * within),
        Undefined("items do not vary within clusters"),
    )
