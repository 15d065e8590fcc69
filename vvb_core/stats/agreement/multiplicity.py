"""Adjustments for making several tests at once."""

import numpy as np

from vvb_core.stats.undefined import Floats


def holm(p_values: Floats) -> Floats:
    """Adjusted p-values that bound the chance of any false finding."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def benjamini_yekutieli_rejections(p_values: Floats, rate: float) -> int:
    """How many tests are rejected at this false discovery rate, whatever their dependence."""
    ranks = np.arange(1, len(p_values) + 1)
    within = np.sort(p_values) <= rate * ranks / (len(ranks) * (1 / ranks).sum())
    return int(ranks[within].max(initial=0))
