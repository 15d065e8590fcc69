"""The four-state counts of a view, and the score that they give."""

from dataclasses import dataclass

import numpy as np

from vvb_core.analysis.grid.filters import STATE_OF_ENDS, under
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.verdicts import UNRESOLVED, Flags
from vvb_core.analysis.grid.view import GridView
from vvb_core.benchmark.conditions import Condition
from vvb_core.stats.scores import Counts


@dataclass(frozen=True, kw_only=True)
class Tally:
    condition: Condition | None
    """One arm of a pair; None where conditions are pooled."""
    counts: Counts
    unresolved: int
    hidden: int

    @property
    def by_state(self) -> dict[str, int]:
        return {**self.counts._asdict(), "unresolved": self.unresolved}


def tally_states(source: GridSource, view: GridView, counted: Flags) -> list[Tally]:
    """One tally, or the baseline's and the target's if the view is paired."""
    index, ends = source.index, source.ends(view)

    def tally(condition: Condition | None, samples: Flags) -> Tally:
        found = np.bincount(
            ends[samples & ~index.hidden] - UNRESOLVED, minlength=len(STATE_OF_ENDS)
        )
        states: dict[str, int] = dict(zip(STATE_OF_ENDS.values(), found.tolist(), strict=True))
        return Tally(
            condition=condition,
            unresolved=states.pop("unresolved"),
            counts=Counts(**states),
            hidden=int(np.count_nonzero(samples & index.hidden)),
        )

    if not view.paired:
        return [tally(None, counted)]
    return [tally(each, counted & under(index, each)) for each in view.conditions]
