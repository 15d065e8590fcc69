"""The four-state counts of a view, and the score that they give."""

from dataclasses import dataclass

import numpy as np

from vvb_core.analysis.grid.filters import state_from, under
from vvb_core.analysis.grid.index import HIDDEN, Flags, Numbers, SampleIndex
from vvb_core.analysis.grid.view import STATE_FILTERS, GridView
from vvb_core.benchmark.conditions import Condition
from vvb_core.stats.scores import Counts


@dataclass(frozen=True)
class Tally:
    condition: Condition | None
    """One arm of a pair; None where conditions are pooled."""
    counts: Counts
    unresolved: int
    hidden: int

    @property
    def by_state(self) -> dict[str, int]:
        return {**self.counts._asdict(), "unresolved": self.unresolved}


def tally_states(index: SampleIndex, view: GridView, counted: Flags) -> list[Tally]:
    """One tally, or the baseline's and the target's if the view is paired."""
    ends = index.ends(view.method, view.dimension)
    if not view.paired:
        return [_tally(None, ends[counted])]
    return [_tally(each, ends[counted & under(index, each)]) for each in view.conditions]


def _tally(condition: Condition | None, ends: Numbers) -> Tally:
    hidden, *others = np.bincount(ends - HIDDEN, minlength=1).tolist()
    states = dict.fromkeys(STATE_FILTERS, 0)
    for code, count in enumerate(others, start=HIDDEN + 1):
        states[state_from(code)] += count
    unresolved = states.pop("unresolved")
    return Tally(condition, Counts(*states.values()), unresolved, hidden)
