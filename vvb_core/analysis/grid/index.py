"""One evaluation's samples as arrays, so that a filter costs a pass over memory and no query."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import Dimension
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.benchmark.systems import System, system_order
from vvb_core.store.grid import NOT_RUN, GridTables

Flags = NDArray[np.bool_]
"""One truth value a sample."""
Numbers = NDArray[np.signedinteger[Any]]

HIDDEN = NOT_RUN - 1
"""In place of a mask, for a sample whose verdicts may not be shown."""


@dataclass(frozen=True)
class Scenario:
    id: str
    sentence: str | None
    source_dimension: str | None


@dataclass(frozen=True, eq=False)
class SampleIndex:
    """A sample is a position in these arrays; its system, scenario and condition are codes."""

    ids: pa.ChunkedArray
    images: pa.ChunkedArray
    systems: list[System]
    scenarios: list[Scenario]
    conditions: list[Condition]
    system_codes: Numbers
    scenario_codes: Numbers
    condition_codes: Numbers
    supported: Mapping[Method, Numbers]
    """A bit for each orientation that the majority supports; negative where there is no verdict."""
    split: Mapping[Method, Numbers]

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, sample_ids: Collection[str] | pa.ChunkedArray) -> Flags:
        return _is_in(self.ids, sample_ids) if len(sample_ids) else np.zeros(len(self), bool)

    def position(self, sample_id: str) -> int | None:
        found = int(pc.index(self.ids, sample_id).as_py())
        return None if found < 0 else found

    def ends(self, method: Method, dimension: Dimension) -> Numbers:
        """The dimension's two bits, first orientation lowest; negative where the mask is."""
        masks = self.supported[method]
        return np.where(masks < 0, masks, masks >> dimension.first.index & 3)

    @cached_property
    def hidden(self) -> Flags:
        hidden: Flags = self.supported[METHODS[0]] == HIDDEN
        return hidden

    @cached_property
    def place_in_cell(self) -> Numbers:
        """0 for the only sample of a system, scenario and condition; 1, 2... for further ones."""
        cells = np.ravel_multi_index(
            (self.scenario_codes, self.system_codes, self.condition_codes),
            (len(self.scenarios), len(self.systems), len(self.conditions)),
        )
        places = np.zeros(len(self), np.int32)
        _, cell_of, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        crowded = np.flatnonzero(sizes[cell_of] > 1)
        crowded = crowded[pc.sort_indices(self.ids.take(crowded)).to_numpy()]
        crowded = crowded[np.argsort(cells[crowded], kind="stable")]
        places[crowded] = np.arange(len(crowded)) - np.searchsorted(cells[crowded], cells[crowded])
        return places

    def without_verdicts_on(self, sample_ids: Collection[str]) -> "SampleIndex":
        """Erased here, no filter or count can give them away. A copy of the image goes too."""
        if not sample_ids:
            return self
        hidden = self.among(sample_ids)
        hidden |= _is_in(self.images, self.images.filter(hidden).drop_null())
        return replace(
            self,
            supported={m: np.where(hidden, HIDDEN, masks) for m, masks in self.supported.items()},
            split={m: np.where(hidden, 0, masks) for m, masks in self.split.items()},
        )


def build_index(tables: GridTables, systems: Iterable[System]) -> SampleIndex:
    samples = tables.samples
    system_ids, system_codes = _coded(samples["system"], system_order)
    scenario_ids, scenario_codes = _coded(samples["scenario_id"], str)
    condition_keys, condition_codes = _coded(samples["condition"], Condition.parse)
    system_by_id = {system.id: system for system in systems}
    written = {row["scenario_id"]: row for row in tables.scenarios.to_pylist()}

    def scenario(scenario_id: str) -> Scenario:
        row = written.get(scenario_id, {})
        source = row.get("source_dimension") or source_dimension_in(scenario_id)
        return Scenario(scenario_id, row.get("sentence"), source)

    return SampleIndex(
        samples["sample_id"],
        samples["image_sha256"],
        [system_by_id[each] for each in system_ids],
        [scenario(each) for each in scenario_ids],
        [Condition.parse(key) for key in condition_keys],
        system_codes,
        scenario_codes,
        condition_codes,
        {method: samples[method].to_numpy() for method in METHODS},
        {method: samples[f"{method}_split"].to_numpy() for method in METHODS},
    )


def _coded(column: pa.ChunkedArray, order: Callable[[str], Any]) -> tuple[list[str], Numbers]:
    values = sorted(column.unique().to_pylist(), key=order)
    codes = pc.index_in(column, pa.array(values, column.type)).to_numpy()
    return values, codes.astype(np.intp)  # NumPy would widen them anew for every look-up.


def _is_in(column: pa.ChunkedArray, values: Collection[str] | pa.ChunkedArray) -> Flags:
    wanted = values if isinstance(values, pa.ChunkedArray) else pa.array(list(values), column.type)
    return np.array(pc.is_in(column, wanted))
