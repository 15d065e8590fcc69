"""Choosing the items of a focused study: all on which two judges differ, and some of the rest."""

import numpy as np
from numpy.typing import NDArray

from vvb_core.stats.undefined import Floats, Mask


def asking_chances(eligible: Mask, disputed: Mask, keep: float, rng: np.random.Generator) -> Floats:
    """Each chosen item's chance of being chosen, and 0 for the others, as images x orientations.

    The number kept is fixed, so the inverse chances add up to the number of eligible items. They
    are taken at even steps through the images, in a random order within each, so that no image or
    scenario gets more than its share.
    """
    chances = (eligible & disputed).astype(float)
    images, ends = np.nonzero(eligible & ~disputed)
    if rest := len(images):
        kept = max(1, round(keep * rest))
        order = np.lexsort((rng.random(rest), images))
        steps: NDArray[np.int64] = (rng.integers(rest) + np.arange(kept) * rest) // kept
        chances[images[order[steps]], ends[order[steps]]] = kept / rest
    return chances
