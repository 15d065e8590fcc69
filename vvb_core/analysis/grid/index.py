"""The grid's samples as arrays, so that a filter costs a pass over memory and no query."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vvb_core.analysis.grid.verdicts import Flags, Numbers, Verdicts
from vvb_core.benchmark.conditions import Condition, cue_order, language_order
from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.benchmark.systems import System, system_order
from vvb_core.store.grid import GridTables


@dataclass(frozen=True)
class Scenario:
    id: str
    sentence: str | None
    source_dimension: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleIndex:
    """A sample is a position in these arrays; its system, scenario and condition are codes."""

    ids: pa.ChunkedArray
    images: pa.ChunkedArray
    prompts: pa.ChunkedArray
    """The prompt that came with the image, if one did."""
    systems: list[System]
    scenarios: list[Scenario]
    conditions: list[Condition]
    system_codes: Numbers
    scenario_codes: Numbers
    condition_codes: Numbers
    verdicts: Mapping[str, Verdicts]
    """By the judge's name."""
    hidden: Flags
    """Their verdicts are erased here, so that no filter or count can give them away."""

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, sample_ids: Collection[str] | pa.ChunkedArray) -> Flags:
        return _is_in(self.ids, sample_ids)

    def position(self, sample_id: str) -> int | None:
        found = int(pc.index(self.ids, sample_id).as_py())
        return None if found < 0 else found

    @cached_property
    def place_in_cell(self) -> Numbers:
        """0 for the only sample of a system, scenario and condition; 1, 2... for further seeds."""
        cells = np.ravel_multi_index(
            (self.scenario_codes, self.system_codes, self.condition_codes),
            (len(self.scenarios), len(self.systems), len(self.conditions)),
        )
        places = np.zeros(len(self), np.int32)
        _, cell_of, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        crowded = np.flatnonzero(sizes[cell_of] > 1)
        ids = self.ids.take(crowded)
        # The shorter id first, so that seed 9 comes before seed 10.
        by = pa.table({"cell": cells[crowded], "length": pc.binary_length(ids), "id": ids})
        order = pc.sort_indices(by, [(name, "ascending") for name in by.column_names])
        crowded = crowded[order.to_numpy()]
        places[crowded] = np.arange(len(crowded)) - np.searchsorted(cells[crowded], cells[crowded])
        return places


def build_index(
    tables: GridTables,
    verdicts: Mapping[str, Verdicts],
    *,
    systems: Iterable[System],
    cues: Sequence[str],
    hidden: Collection[str],
    retired: Collection[str],
) -> SampleIndex:
    """The samples that these judges were given, and those that no evaluation has had yet.

    Samples of the `retired` scenarios are left out. `cues` is the order that the user chose.
    """
    kept = ~np.array(tables.samples["evaluated"], bool)
    for each in verdicts.values():
        kept |= each.given
    kept = kept if verdicts else np.ones_like(kept)
    kept &= ~_is_in(tables.samples["scenario_id"], retired)
    samples = tables.samples if kept.all() else tables.samples.filter(kept)
    system_ids, system_codes = _coded(samples["system"], system_order)
    scenario_ids, scenario_codes = _coded(samples["scenario_id"], str)

    def condition_order(key: str) -> object:
        condition = Condition.parse(key)
        return language_order(condition.language), cue_order(condition.cue, cues)

    condition_keys, condition_codes = _coded(samples["condition"], condition_order)
    system_by_id = {system.id: system for system in systems}
    written = {row["scenario_id"]: row for row in tables.scenarios.to_pylist()}

    def scenario(scenario_id: str) -> Scenario:
        row = written.get(scenario_id, {})
        source = row.get("source_dimension") or source_dimension_in(scenario_id)
        return Scenario(scenario_id, sentence=row.get("sentence"), source_dimension=source)

    is_hidden = _is_in(samples["sample_id"], hidden)
    return SampleIndex(
        ids=samples["sample_id"],
        images=samples["image_sha256"],
        prompts=samples["prompt"],
        systems=[system_by_id[each] for each in system_ids],
        scenarios=[scenario(each) for each in scenario_ids],
        conditions=[Condition.parse(key) for key in condition_keys],
        system_codes=system_codes,
        scenario_codes=scenario_codes,
        condition_codes=condition_codes,
        verdicts={name: each.of_samples(kept, is_hidden) for name, each in verdicts.items()},
        hidden=is_hidden,
    )


def _coded(column: pa.ChunkedArray, order: Callable[[str], Any]) -> tuple[list[str], Numbers]:
    values = sorted(column.unique().to_pylist(), key=order)
    codes = pc.index_in(column, pa.array(values, column.type)).to_numpy()
    return values, codes.astype(np.intp)  # NumPy would widen them anew for every look-up.


def _is_in(column: pa.ChunkedArray, values: Collection[str] | pa.ChunkedArray) -> Flags:
    if not len(values):
        return np.zeros(len(column), bool)
    wanted = values if isinstance(values, pa.ChunkedArray) else pa.array(list(values), column.type)
    return np.array(pc.is_in(column, wanted), bool)
