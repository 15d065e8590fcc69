"""What unequal sampling weights do to a sample's worth."""

import numpy as np

from vvb_core.stats.undefined import Floats, Integers, Undefined

NOT_WEIGHTABLE = Undefined("items had unequal chances of being asked, which this method ignores")


def all_equal(weights: Floats) -> bool:
    """Whether they differ by no more than the rounding of stored chances."""
    return not len(weights) or bool(np.ptp(weights) <= 1e-8 * weights.max())


def merge_repeats(weights: Floats, prompt: Integers | None) -> Floats:
    """One weight for each prompt: the sum over its seeds, which are one observation together."""
    if prompt is None:
        return weights
    sums = np.bincount(prompt, weights)
    return np.asarray(sums[sums > 0])


def typical_weight(weights: Floats) -> float:
    """The weight of the observation behind a random member of the population."""
    return float(weights @ weights / weights.sum()) if len(weights) else 1.0


def effective_size(weights: Floats) -> float:
    """How many equally weighted observations these are worth (Kish)."""
    return float(weights.sum()) / typical_weight(weights)
