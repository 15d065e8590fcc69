"""Where each sample goes: a table for each value of one axis, with the other two along it.

Every sample gets a line number that sorts by block, then row. A page is then a range of
those numbers, and only its own samples are ever touched by Python.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from vvb_core.analysis.grid.index import SampleIndex
from vvb_core.analysis.grid.verdicts import Flags, Numbers
from vvb_core.analysis.grid.view import Axis, GridView

PAGE_CELLS = 126
"""Roughly: a block that fits a page is never split. A row's heading counts as a cell."""
SCENARIOS_ACROSS = 6
"""Scenarios along the columns go on in a further block after this many."""
SAMPLES_IN_A_CELL = 12
"""More of them go on in a further line."""

_LARGEST_TO_COUNT = 2_000_000

_Cells = set[tuple[int, ...]]


@dataclass(frozen=True)
class Cell:
    positions: list[int]
    occupied: bool
    """Whether a sample exists for the cell, shown or not."""


@dataclass(frozen=True)
class Block:
    """Values are codes into the index's systems, scenarios or conditions."""

    value: int
    columns: list[int]
    rows: list[tuple[int, list[Cell]]]

    @property
    def is_crowded(self) -> bool:
        return any(len(cell.positions) > 1 for _, cells in self.rows for cell in cells)


@dataclass(frozen=True)
class Layout:
    blocks: list[Block]
    page: int
    pages: int

    @property
    def positions(self) -> list[int]:
        cells = (cell for block in self.blocks for _, row in block.rows for cell in row)
        return [at for cell in cells for at in cell.positions]


@dataclass(frozen=True)
class _Places:
    """For each shown sample, numbers that sort as the grid does."""

    positions: Numbers
    blocks: Numbers
    lines: Numbers
    """Rise from block to block too."""
    columns: Numbers
    lines_in_a_block: int


def lay_out(index: SampleIndex, view: GridView, shown: Flags, find: int | None = None) -> Layout:
    """The view's page; if it names none, the page that holds the sample at `find`, or the first."""
    if not shown.any():
        return Layout([], 1, 1)
    places = _place(index, view, np.flatnonzero(shown))
    lines, page_of_line = _paginate(places)
    pages = int(page_of_line[-1])
    page = min(view.page or 1, pages)
    if view.page is None and find is not None and shown[find]:
        line = places.lines[np.searchsorted(places.positions, find)]
        page = int(page_of_line[np.searchsorted(lines, line)])
    first, last = lines[page_of_line == page][[0, -1]]
    on_page = np.flatnonzero((places.lines >= first) & (places.lines <= last))
    occupied = _occupied_cells(index, view, places.positions[on_page])
    blocks = [
        _block(index, view, places, on_page[places.blocks[on_page] == block], occupied)
        for block in np.unique(places.blocks[on_page])
    ]
    return Layout(blocks, page, pages)


def _place(index: SampleIndex, view: GridView, positions: Numbers) -> _Places:
    blocks, rows, columns = (_ranks(index, view, axis, positions) for axis in view.axes)
    if view.axes[2] == "scenario":
        blocks = columns // SCENARIOS_ACROSS * (blocks.max() + 1) + blocks
        columns %= SCENARIOS_ACROSS
    if index.place_in_cell.max() >= SAMPLES_IN_A_CELL:
        overflow = index.place_in_cell[positions] // SAMPLES_IN_A_CELL
        rows = rows * (overflow.max() + 1) + overflow
    lines_in_a_block = int(rows.max()) + 1
    return _Places(positions, blocks, blocks * lines_in_a_block + rows, columns, lines_in_a_block)


def _paginate(places: _Places) -> tuple[Numbers, Numbers]:
    """The lines that have a sample, and the page of each, from 1."""
    has_column = np.zeros((places.blocks.max() + 1, places.columns.max() + 1), bool)
    has_column[places.blocks, places.columns] = True
    lines, samples = _distinct(places.lines)
    blocks = lines // places.lines_in_a_block
    cells = np.maximum(has_column.sum(axis=1)[blocks], samples) + 1
    starts = np.cumsum(cells) - cells
    fits_a_page = np.bincount(blocks, cells)[blocks] <= PAGE_CELLS
    starts = np.where(fits_a_page, starts[np.searchsorted(blocks, blocks)], starts)
    return lines, np.unique(starts // PAGE_CELLS, return_inverse=True)[1] + 1


def _distinct(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Each value, and how often it occurs. Counting beats sorting unless they are spread thin."""
    if numbers.max() > _LARGEST_TO_COUNT:
        return np.unique(numbers, return_counts=True)
    counts = np.bincount(numbers)
    values = np.flatnonzero(counts)
    return values, counts[values]


def _block(
    index: SampleIndex, view: GridView, places: _Places, members: Numbers, occupied: _Cells
) -> Block:
    """`members` are the block's samples on this page, as indices into `places`."""
    block_codes, row_codes, column_codes = (_codes(index, axis) for axis in view.axes)
    value = int(block_codes[places.positions[members[0]]])
    # Columns come from the whole block, so that they stay put from page to page.
    whole = np.flatnonzero(places.blocks == places.blocks[members[0]])
    column_at = np.full(places.columns[whole].max() + 1, -1)
    column_at[places.columns[whole]] = column_codes[places.positions[whole]]
    across = column_at[column_at >= 0].tolist()

    positions, lines = places.positions[members], places.lines[members]
    order = np.lexsort((index.place_in_cell[positions], lines))
    placed: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for line, at in zip(lines[order].tolist(), positions[order].tolist(), strict=True):
        placed[line, int(row_codes[at])][int(column_codes[at])].append(at)
    rows = [
        (row, [Cell(cells[column], (value, row, column) in occupied) for column in across])
        for (_, row), cells in placed.items()
    ]
    return Block(value, across, rows)


def _codes(index: SampleIndex, axis: Axis) -> Numbers:
    return {
        "scenario": index.scenario_codes,
        "system": index.system_codes,
        "condition": index.condition_codes,
    }[axis]


def _ranks(index: SampleIndex, view: GridView, axis: Axis, positions: Numbers) -> Numbers:
    """Each sample's place along an axis."""
    if axis == "scenario":
        # Scenarios written for the chosen dimension come first: most evidence is in those.
        later = [each.source_dimension != view.dimension.code for each in index.scenarios]
        order = np.argsort(later, kind="stable")
    elif axis == "condition" and view.has_two_conditions:
        order = np.argsort([each != view.conditions[0] for each in index.conditions], kind="stable")
    else:
        order = np.arange(len(index.systems if axis == "system" else index.conditions))
    codes = _codes(index, axis).take(positions)
    if axis == "scenario" == view.axes[2]:
        # They are cut into blocks by rank, so one that is not shown must not leave a gap.
        order = order[np.bincount(codes, minlength=len(order))[order] > 0]
    ranks = np.zeros(order.max() + 1, np.int64)
    ranks[order] = np.arange(len(order))
    return ranks.take(codes)


def _occupied_cells(index: SampleIndex, view: GridView, near: Numbers) -> _Cells:
    """Cells that have a sample, shown or not, in the scenarios of the samples at `near`."""
    same_scenario = np.isin(index.scenario_codes, index.scenario_codes[near], kind="table")
    positions = np.flatnonzero(same_scenario & (index.place_in_cell == 0))
    return set(zip(*(_codes(index, axis)[positions].tolist() for axis in view.axes), strict=True))
