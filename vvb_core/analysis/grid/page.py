"""One page of the grid, with all that is needed to draw it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vvb_core.analysis.grid.counts import Tally, tally_states
from vvb_core.analysis.grid.filters import counted_samples, pair_numbers, shown_samples
from vvb_core.analysis.grid.layout import Layout, lay_out
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.tiles import OpenedSample, Tile, open_samples, read_tiles
from vvb_core.analysis.grid.view import GridView
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import some_of
from vvb_core.stats.scores import score_change
from vvb_core.store.passages import Passage


@dataclass(frozen=True, kw_only=True)
class GridPage:
    source: GridSource
    view: GridView
    layout: Layout
    tiles: Mapping[int, Tile]
    """By position in the source's index, as the layout's cells name them."""
    passages: Mapping[int, Passage]
    """For each tile, where the search found its phrase."""
    tallies: list[Tally]
    counted: int
    shown: int
    """Of the counted samples, on all pages together."""
    pairs: int
    """In a paired view, how many of the systems' scenarios have samples on both sides."""
    opened: list[OpenedSample]
    notices: list[str]

    @property
    def judge(self) -> Judge | None:
        return self.source.judge(self.view)

    @property
    def shift(self) -> float | None:
        """Target less baseline, in a paired view where both have a score."""
        return score_change(*(arm.counts for arm in self.tallies)) if self.view.paired else None


def grid_page(source: GridSource, view: GridView) -> GridPage:
    index = source.index
    counted = counted_samples(source, view)
    shown = shown_samples(source, view, counted)
    found = {sample_id: index.position(sample_id) for sample_id in view.samples}
    opened = [at for at in found.values() if at is not None]
    layout = lay_out(index, view, shown, find=opened[0] if len(opened) == 1 else None)
    unknown = {
        "system": set(view.systems) - {system.id for system in index.systems},
        "scenario": set(view.scenarios) - {scenario.id for scenario in index.scenarios},
        "condition": {each.key for each in set(view.conditions) - set(index.conditions)},
        "language": set(view.languages) - {each.language for each in index.conditions},
        "cue": set(view.cues) - {each.cue for each in index.conditions},
        "sample": {sample_id for sample_id, at in found.items() if at is None},
    }
    return GridPage(
        source=source,
        view=view,
        layout=layout,
        tiles=read_tiles(source, layout.positions),
        passages=source.searches.passages(view.search, layout.positions) if view.search else {},
        tallies=tally_states(source, view, counted),
        counted=int(counted.sum()),
        shown=int(shown.sum()),
        pairs=len(np.unique(pair_numbers(index)[counted])) if view.paired else 0,
        opened=open_samples(source, opened),
        notices=[
            f"The link names the {kind} {some_of(sorted(names))}, which is not among these results."
            for kind, names in unknown.items()
            if names
        ],
    )
