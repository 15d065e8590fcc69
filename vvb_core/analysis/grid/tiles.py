"""Samples as the grid shows them: small in a cell, or opened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vvb_core.analysis.grid.filters import state_from
from vvb_core.analysis.grid.index import Scenario
from vvb_core.analysis.grid.prompts import Prompt
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import StateFilter
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import Dimension
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.systems import System
from vvb_core.store.generations import Wording
from vvb_core.store.grid import NOT_RUN, UNRESOLVED


@dataclass(frozen=True)
class Tile:
    sample_id: str
    system: System
    scenario: Scenario
    condition: Condition
    image_sha256: str | None
    prompt: Prompt | None
    hidden: bool
    masks: Mapping[Method, int]
    """For the methods that were run, unless the sample is hidden."""
    refusal: str | None
    """Why its generator would not draw it."""

    def state(self, method: Method, dimension: Dimension) -> StateFilter:
        mask = self.masks[method]
        return state_from(mask if mask == UNRESOLVED else mask >> dimension.first.index)


@dataclass(frozen=True)
class OpenedSample:
    tile: Tile
    assessments: Mapping[Method, Assessment]
    wording: Wording | None


def read_tiles(source: GridSource, positions: Sequence[int]) -> dict[int, Tile]:
    index = source.index
    places = {
        at: (index.scenarios[index.scenario_codes[at]], index.conditions[index.condition_codes[at]])
        for at in positions
    }
    prompts = source.prompts.find(set(places.values()))
    return {
        at: Tile(
            index.ids[at].as_py(),
            index.systems[index.system_codes[at]],
            *place,
            index.images[at].as_py(),
            prompts[place],
            bool(index.hidden[at]),
            {m: int(masks[at]) for m, masks in index.supported.items() if masks[at] > NOT_RUN},
            source.refusals.get(index.ids[at].as_py()),
        )
        for at, place in places.items()
    }


def open_samples(source: GridSource, positions: Sequence[int]) -> list[OpenedSample]:
    tiles, details = read_tiles(source, positions), source.details(positions)
    return [OpenedSample(tiles[at], *details[at]) for at in positions]
