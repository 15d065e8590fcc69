"""Krippendorff's alpha."""

from collections.abc import Sequence
from typing import Literal

import krippendorff
import numpy as np

from vvb_core.stats.undefined import (
    NO_PAIRS,
    ONE_LABEL,
    Floats,
    Integers,
    Statistic,
    defined,
    divide,
)

Level = Literal["nominal", "ordinal", "interval", "ratio"]


def krippendorff_alpha(
    counts: Integers, level: Level = "nominal", values: Sequence[float] | None = None
) -> Statistic:
    """From items x categories, in rising order. `values` are the numbers that they stand for."""
    pairable = counts[counts.sum(axis=1) >= 2]
    if not len(pairable):
        return NO_PAIRS
    if np.count_nonzero(pairable.sum(axis=0)) < 2:
        return ONE_LABEL
    alpha = krippendorff.alpha(
        value_counts=pairable, value_domain=values, level_of_measurement=level
    )
    return defined(alpha, ONE_LABEL)


def coincidence_terms(counts: Integers) -> Floats:
    """Items x categories x categories: each item's part of the coincidence matrix."""
    pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(counts.shape[1]))
    return np.asarray(pairs / np.maximum(counts.sum(axis=1) - 1, 1)[:, None, None])


def alpha_of_coincidences(
    observed: Floats, level: Level = "nominal", values: Sequence[float] | None = None
) -> Floats:
    """Alpha for many coincidence matrices at once, which the package cannot do."""
    totals = observed.sum(-1)
    if level == "nominal":
        distance = 1 - np.eye(totals.shape[-1])
    else:
        # The ordinal distance is the interval distance between mid-ranks.
        place = totals.cumsum(-1) - totals / 2 if level == "ordinal" else np.asarray(values, float)
        distance = (place[..., :, None] - place[..., None, :]) ** 2
        if level == "ratio":
            sums = place[..., :, None] + place[..., None, :]
            distance = np.nan_to_num(divide(distance, sums**2))
    disagreement = np.einsum("...ck,...ck->...", observed, distance)
    by_chance = np.einsum("...c,...k,...ck->...", totals, totals, distance)
    return np.asarray(1 - (totals.sum(-1) - 1) * divide(disagreement, by_chance))
