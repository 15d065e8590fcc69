"""A judge's decisions: the one shape behind profiles, shifts, the grid and agreement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.judges import Judge

Masks = NDArray[np.int16]
"""One number for each sample. Bit n is about orientation n."""

SampleIds = NDArray[np.object_]

ALL_KNOWN = (1 << len(ORIENTATIONS)) - 1


class Decided(NamedTuple):
    """A judge's two masks, on samples that the caller chose."""

    supported: Masks
    known: Masks


@dataclass(frozen=True, eq=False)
class Decisions:
    """What a judge says about each sample that it was given.

    A bit of `supported` means something only where that bit of `known` is set, and is 0 elsewhere.
    An orientation that was not asked, a tie and a missing answer are unknown: never "no".
    """

    judge: Judge
    sample_ids: SampleIds
    """Sorted, each once. A sample on which nothing is known may be among them."""
    supported: Masks
    known: Masks

    @classmethod
    def of_masks(cls, judge: Judge, masks: Mapping[str, tuple[int, int]]) -> Self:
        """From each sample id's `supported` and `known`."""
        ids = sorted(masks)
        supported, known = np.array([masks[each] for each in ids], np.int16).reshape(-1, 2).T
        return cls(judge, np.array(ids, object), supported=supported & known, known=known)

    @classmethod
    def of_columns(cls, judge: Judge, columns: Mapping[str, object]) -> Self:
        """From a query's columns `sample_id`, `supported` and `known`, in the order of the ids."""
        return cls(
            judge,
            np.asarray(columns["sample_id"], object),
            supported=np.asarray(columns["supported"], np.int16),
            known=np.asarray(columns["known"], np.int16),
        )

    @property
    def title(self) -> str:
        return self.judge.title

    def places(self, sample_ids: Sequence[str] | SampleIds) -> NDArray[np.intp]:
        """Where each of these samples stands in the arrays, or -1 if the judge was not given it."""
        asked = np.asarray(sample_ids, object)
        if np.array_equal(asked, self.sample_ids):
            return np.arange(len(asked))
        place = dict(zip(self.sample_ids.tolist(), range(len(self.sample_ids)), strict=True))
        return np.fromiter((place.get(each, -1) for each in asked.tolist()), np.intp, len(asked))

    def on(self, sample_ids: Sequence[str] | SampleIds) -> Decided:
        """The masks of these samples, in their order. Of a sample never given, nothing is known."""
        places = self.places(sample_ids)
        # Place -1 picks the zero that is put at the end.
        nothing = np.zeros(1, np.int16)
        return Decided(
            supported=np.concatenate([self.supported, nothing])[places],
            known=np.concatenate([self.known, nothing])[places],
        )
