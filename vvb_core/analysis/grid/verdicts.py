"""One judge's decisions, laid along the grid's samples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from vvb_core.benchmark.dimensions import Dimension
from vvb_core.store.decisions import Decisions, Masks, SampleIds

Flags = NDArray[np.bool_]
"""One truth value a sample."""
Numbers = NDArray[np.signedinteger[Any]]

BOTH_ENDS = 0b11
UNRESOLVED = -1
"""In place of a dimension's two bits, unless both are known."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Verdicts:
    given: Flags
    """Whether the judge was given the sample at all."""
    supported: Masks
    known: Masks
    split: Masks
    """A bit for each orientation on which its verifiers differ, if it has any."""

    @classmethod
    def along(cls, ids: pa.ChunkedArray, decisions: Decisions, splits: pa.Table | None) -> Self:
        places = _places(ids, pa.array(decisions.sample_ids, ids.type))
        split = np.zeros(len(ids), np.int16)
        if splits is not None:
            split = _taken(splits["split"].to_numpy(), _places(ids, splits["sample_id"]))
        return cls(
            given=places >= 0,
            supported=_taken(decisions.supported, places),
            known=_taken(decisions.known, places),
            split=split,
        )

    def of_samples(self, kept: Flags, hidden: Flags) -> "Verdicts":
        """Only the `kept` samples, with everything about the `hidden` ones among them erased."""
        return Verdicts(
            given=self.given[kept] & ~hidden,
            supported=self.supported[kept] * ~hidden,
            known=self.known[kept] * ~hidden,
            split=self.split[kept] * ~hidden,
        )

    def ends(self, dimension: Dimension) -> Numbers:
        """The dimension's two bits, first orientation lowest, or UNRESOLVED."""
        shift = dimension.first.index
        is_known = self.known >> shift & BOTH_ENDS == BOTH_ENDS
        return np.where(is_known, self.supported >> shift & BOTH_ENDS, np.int16(UNRESOLVED))


def votes_along(
    ids: pa.ChunkedArray, sample_ids: SampleIds, votes: Mapping[str, Masks]
) -> dict[str, Masks]:
    """Each verifier's votes on the `sample_ids`, laid along the grid's `ids`."""
    places = _places(ids, pa.array(sample_ids, ids.type))
    return {verifier: _taken(yes, places) for verifier, yes in votes.items()}


def _places(ids: pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Numbers:
    places: Numbers = pc.index_in(ids, among).fill_null(-1).to_numpy()
    return places


def _taken(masks: Numbers, places: Numbers) -> Masks:
    """Place -1 gives an empty mask."""
    return np.append(masks, 0).astype(np.int16)[places]
