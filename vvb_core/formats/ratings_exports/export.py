"""A table of ratings, with whatever the tool that wrote it tells about its columns."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from vvb_core.formats.tables import Row, Table, too_many_cells
from vvb_core.limits import MAX_TABLE_CELLS

Records = Sequence[tuple[int, dict[str, Any]]]
"""JSON objects, each after its line or its place in the file."""

ORIGIN_COLUMN = "annotator_origin"
"""Potato's name for whether a rater is `human`. Other tools' machine answers get it too."""


@dataclass(frozen=True, kw_only=True)
class Export:
    table: Table
    tool: str = ""
    """Such as `an MTurk export`; empty for a plain table."""
    items: Sequence[tuple[str, ...]] = ()
    """The sets of columns that may name an item. An empty set means that each question is one."""
    rater: str | None = None
    questions: Sequence[str] = ()
    """The columns that hold answers."""
    wording: Mapping[str, str] = field(default_factory=dict)
    """What a question asked, where its column has only a number."""
    models: Sequence[str] = ()
    """The raters that are machines, in the order in which to compare them."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many of each thing, such as `rejected assignment`, the tool marks as not counting."""
    remarks: Sequence[str] = ()


def cell_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def one_label(chosen: list[Any]) -> str:
    """Several stay a JSON list, which is refused if that question is the one asked for."""
    return cell_text(chosen[0]) if len(chosen) == 1 else cell_text(chosen or None)


def table_of(name: str, unit: str, rows: Iterable[tuple[int, Mapping[str, str]]]) -> Table:
    """A column for every key that any row has."""
    numbered = list(rows)
    header = list({key: None for _, row in numbered for key in row})
    if len(header) * len(numbered) > MAX_TABLE_CELLS:
        raise too_many_cells(name)
    cells = [Row(line=line, cells=[row.get(key, "") for key in header]) for line, row in numbered]
    return Table(name=name, header=header, rows=cells, unit=unit)


def named_cells(table: Table) -> Iterable[tuple[int, dict[str, str]]]:
    return ((line, dict(zip(table.header, cells, strict=True))) for line, cells in table.rows)


def without(
    table: Table, reason: Callable[[dict[str, str]], str | None]
) -> tuple[Table, Counter[str]]:
    """The table without the rows for which there is a reason, and how often each reason held."""
    reasons = [reason(row) for _, row in named_cells(table)]
    kept = [row for row, why in zip(table.rows, reasons, strict=True) if not why]
    return replace(table, rows=kept), Counter(filter(None, reasons))
