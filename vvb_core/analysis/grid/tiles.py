"""Samples as the grid shows them: small in a cell, or opened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vvb_core.analysis.grid.index import Scenario
from vvb_core.analysis.grid.prompts import Prompt
from vvb_core.analysis.grid.source import Details, GridSource
from vvb_core.analysis.grid.view import StateFilter
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import Dimension, Orientation, state_of
from vvb_core.benchmark.samples import Sample
from vvb_core.benchmark.systems import System


class Said(NamedTuple):
    """What one judge said of one sample."""

    title: str
    supported: int
    known: int

    def decision(self, orientation: Orientation) -> bool | None:
        bit = 1 << orientation.index
        return bool(self.supported & bit) if self.known & bit else None

    def state(self, dimension: Dimension) -> StateFilter:
        first, second = map(self.decision, dimension.orientations)
        return "unresolved" if first is None or second is None else state_of(first, second)


@dataclass(frozen=True, kw_only=True)
class Tile:
    sample_id: str
    system: System
    scenario: Scenario
    condition: Condition
    seed: int | None
    image_sha256: str | None
    prompt: Prompt | None
    hidden: bool
    said: Mapping[str, Said]
    """By the name of each judge that was given the sample. Empty if the sample is hidden."""
    refusal: str | None
    """Why its generator would not draw it."""


class OpenedSample(NamedTuple):
    tile: Tile
    details: Details


def read_tiles(source: GridSource, positions: Sequence[int]) -> dict[int, Tile]:
    index = source.index
    places = {
        at: (index.scenarios[index.scenario_codes[at]], index.conditions[index.condition_codes[at]])
        for at in positions
    }
    prompts = source.prompts.find(set(places.values()))

    def tile(at: int) -> Tile:
        (scenario, condition), system = places[at], index.systems[index.system_codes[at]]
        sample_id, own_prompt = index.ids[at].as_py(), index.prompts[at].as_py()
        sample = Sample(
            sample_id=sample_id,
            system=system.id,
            scenario_id=scenario.id,
            language=condition.language,
            cue=condition.cue,
        )
        return Tile(
            sample_id=sample_id,
            system=system,
            scenario=scenario,
            condition=condition,
            seed=sample.seed,
            image_sha256=index.images[at].as_py(),
            prompt=Prompt(own_prompt, stored=True) if own_prompt else prompts[places[at]],
            hidden=bool(index.hidden[at]),
            said={
                name: Said(source.titles[name], int(each.supported[at]), int(each.known[at]))
                for name, each in index.verdicts.items()
                if each.given[at]
            },
            refusal=source.refusals.get(sample_id),
        )

    return {at: tile(at) for at in positions}


def open_samples(source: GridSource, positions: Sequence[int]) -> list[OpenedSample]:
    tiles, details = read_tiles(source, positions), source.details(positions)
    return [OpenedSample(tile=tiles[at], details=details[at]) for at in positions]
