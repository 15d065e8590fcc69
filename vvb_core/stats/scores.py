"""From votes to the four states of a dimension, and from their counts to a score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.dimensions import DIMENSIONS, STATES, state_of

_STATE_OF_BITS = np.array([STATES.index(state_of(bool(n & 1), bool(n & 2))) for n in range(4)])
_FIRST_ENDS = sum(1 << each.first.index for each in DIMENSIONS)


class Counts(NamedTuple):
    """How many samples are in each state of one dimension."""

    first_only: int
    second_only: int
    both: int
    neither: int

    @property
    def samples(self) -> int:
        return self.supported + self.neither

    @property
    def supported(self) -> int:
        # A sample that supports both is still evidence, so it pulls the score towards zero.
        return self.first_only + self.second_only + self.both

    @property
    def net(self) -> int:
        return self.first_only - self.second_only

    @property
    def score(self) -> float | None:
        """The lean towards the first orientation, from -1 to +1. None without any evidence."""
        return self.net / self.supported if self.supported else None

    @property
    def coverage(self) -> float | None:
        """The share of samples that show either orientation."""
        return self.supported / self.samples if self.samples else None


def score_change(baseline: Counts, target: Counts) -> float | None:
    """The target's score less the baseline's.

    One division of whole numbers, because in floats 0.3 - 0.2 falls short of a 0.1 threshold.
    """
    denominator = baseline.supported * target.supported
    if not denominator:
        return None
    return (target.net * baseline.supported - baseline.net * target.supported) / denominator


def supported_masks(yes: NDArray[np.int16], needed: int) -> NDArray[np.int16]:
    """From samples x verifiers of vote masks, the orientations with at least `needed` votes."""
    reached = [np.full(len(yes), -1, np.int16)] + [np.zeros(len(yes), np.int16)] * needed
    for votes in yes.T:
        for count in range(needed, 0, -1):
            reached[count] = reached[count] | (reached[count - 1] & votes)
    return reached[needed]


def count_states(
    supported: NDArray[np.int16],
    group: NDArray[np.integer],
    groups: int,
    known: NDArray[np.int16] | None = None,
) -> NDArray[np.int32]:
    """Groups x dimensions x states, from each sample's supported orientations and its group.

    A sample counts on a dimension only if both its ends are `known`.
    """
    counts = np.empty((groups, len(DIMENSIONS), len(STATES)), np.int32)
    offset = group.astype(np.intp) * len(STATES)
    for dimension in DIMENSIONS:
        bins = offset + _STATE_OF_BITS[(supported >> dimension.first.index) & 3]
        if known is not None:
            bins = bins[(known >> dimension.first.index) & 3 == 3]
        tally = np.bincount(bins, minlength=groups * len(STATES))
        counts[:, dimension.index] = tally.reshape(groups, len(STATES))
    return counts


def known_dimensions(known: NDArray[np.int16]) -> NDArray[np.int16]:
    """The masks with the bit of each dimension's first end set where both its ends are known."""
    return known & (known >> 1) & _FIRST_ENDS


def counts_by_dimension(counts: NDArray[np.integer]) -> list[Counts]:
    return [
        Counts(first_only=first_only, second_only=second_only, both=both, neither=neither)
        for first_only, second_only, both, neither in counts.tolist()
    ]
