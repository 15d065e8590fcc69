"""Which cells of a table are items, raters and labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, column_key, label_key
from vvb_core.formats.ratings_tools import ORIGIN_COLUMN, Export
from vvb_core.formats.tables import Row, Table
from vvb_core.formats.text import Notify

ITEM_NAMES = (
    "item",
    "item_id",
    "sample_id",
    "instance_id",
    "task_id",
    "task",
    "unit",
    "image",
    "id",
)
RATER_NAMES = (
    *("rater", "reviewer", "annotator", "worker", "coder", "observer", "user"),
    *("rater_id", "reviewer_id", "annotator_id", "worker_id", "user_id"),
)
LABEL_NAMES = ("label", "rating", "answer", "decision", "score", "value", "choice")
GROUP_NAMES = ("dimension", "orientation", "system", "condition")
ASSIGNED_COLUMN = "reviewers_assigned"
_SUMMARIES = ("total", "totals", "grandtotal", "sum", "mean", "average", "合计", "总计", "平均")
_NEVER_LABELS = (
    *_SUMMARIES,
    *(*ITEM_NAMES, *GROUP_NAMES, ASSIGNED_COLUMN, ORIGIN_COLUMN, "", "cluster", "simulated"),
    *("note", "notes", "comment", "comments", "remark", "remarks"),
    *("text", "prompt", "scenario", "timestamp", "date"),
)


@dataclass(frozen=True)
class Columns:
    """The user's word on which column is which. What is left out is found by its name."""

    item: Sequence[str] = ()
    """Several together name an item."""
    rater: Sequence[str] = ()
    """One holds the raters' names. Several each hold one rater's labels."""
    label: Sequence[str] = ()
    """Several are questions on one scale, each making an item of its own."""
    cluster: str | None = None
    other: Sequence[str] = ()
    """Never taken for raters or labels."""

    @property
    def named(self) -> list[str]:
        cluster = [self.cluster] if self.cluster else []
        return [*self.item, *self.rater, *self.label, *cluster, *self.other]


class Cell(NamedTuple):
    row: Row
    item: str
    rater: str
    label: str


def rating_cells(export: Export, columns: Columns, notify: Notify) -> Iterator[Cell]:
    table = export.table
    raters = [table.require(name) for name in columns.rater]
    if export.questions and "annotator" in table.header:
        raters = raters or [table.header.index("annotator")]
    if not raters and (named := table.find(*RATER_NAMES)) is not None:
        raters = [named]
    items = [table.require(name) for name in columns.item] or _item_columns(export)
    unclaimed = _unclaimed(table, columns, [*items, *raters])
    if len(raters) != 1:
        if columns.label:
            raise _unrecognised(table, "no rater column")
        return _column_for_each_rater(table, items or [0], raters, unclaimed, notify)
    if items:
        labels = _label_columns(export, columns, unclaimed, notify)
        return _row_for_each_rating(table, items, raters[0], labels)
    if columns.label or table.find(*LABEL_NAMES) is not None or not _unique(table, raters):
        raise _unrecognised(table, "no item column")
    _refuse_summary_row(table, raters)
    notify(f"{table.name} was read as a row for each rater and a column for each item.")
    return (
        Cell(row, table.header[place], _name(table, row, raters, "rater"), row.cells[place])
        for row in table.rows
        for place in unclaimed
    )


def _item_columns(export: Export) -> list[int]:
    table = export.table
    found = table.find(*ITEM_NAMES)
    if export.questions and {"id", "annotator"} <= set(table.header):
        # A Label Studio task is an item, known by its data's own id if that tells tasks apart.
        task, own = table.header.index("id"), table.find("item", "item_id", "sample_id")
        return [own if own is not None and _one_to_one(table, own, task) else task]
    if found is None:
        return []
    orientation = table.find("orientation")
    whole = column_key(table.header[found]) == "item"
    return [found] if whole or orientation is None else [found, orientation]


def _unclaimed(table: Table, columns: Columns, claimed: list[int]) -> list[int]:
    taken = {column_key(name) for name in (*_NEVER_LABELS, *columns.named)}
    return [
        place
        for place, title in enumerate(table.header)
        if place not in claimed and column_key(title) not in taken
    ]


def _label_columns(
    export: Export, columns: Columns, unclaimed: list[int], notify: Notify
) -> list[int]:
    table = export.table
    if columns.label:
        return [table.require(name) for name in columns.label]
    if export.questions:
        possible = [table.header.index(question) for question in export.questions]
        possible = [place for place in possible if place in unclaimed] or possible
    elif (usual := table.find("label")) is not None:
        return [usual]
    else:
        named = [place for name in LABEL_NAMES if (place := table.find(name)) is not None]
        possible = named or unclaimed
    if not possible:
        raise _unrecognised(table, "no label column")
    if len(possible) > 1:
        raise InputError(
            f"{table.name} has several columns that could hold the labels: "
            f"{some_of((table.header[place] for place in possible), 20)}. Choose the label "
            "column (--label-column), or several that share one scale."
        )
    notify(f"{table.name}: the labels were read from {table.header[possible[0]]!r}.")
    return possible


def _row_for_each_rating(
    table: Table, items: list[int], rater: int, labels: list[int]
) -> Iterator[Cell]:
    for row in table.rows:
        item, name = _name(table, row, items, "item"), _name(table, row, [rater], "rater")
        for place in labels:
            asked = f"{item}/{table.header[place]}" if len(labels) > 1 else item
            yield Cell(row, asked, name, row.cells[place])


def _column_for_each_rater(
    table: Table, items: list[int], raters: list[int], unclaimed: list[int], notify: Notify
) -> Iterator[Cell]:
    _refuse_summary_row(table, items)
    if not raters:
        raters = [place for place in unclaimed if place not in items]
        if len(raters) < 2 or (items[0] in unclaimed and not _unique(table, items)):
            raise _unrecognised(table, "no rater column")
        _require_one_scale(table, raters)
        names = some_of((table.header[place] for place in raters), 20)
        notify(f"{table.name} was read as a column for each rater: {names}.")
    for row in table.rows:
        item = _name(table, row, items, "item")
        yield from (Cell(row, item, table.header[place], row.cells[place]) for place in raters)


def _refuse_summary_row(table: Table, names: list[int]) -> None:
    last = table.rows[-1] if table.rows else None
    if last and column_key(name := last.cells[names[0]]).rstrip(":") in _SUMMARIES:
        raise InputError(
            f"{table.where(last)}: {name!r} looks like a summary of the rows above. "
            "Remove the row or, if it holds ratings, rename it."
        )


def _require_one_scale(table: Table, raters: list[int]) -> None:
    """A column of remarks or numbers, taken for a rater, would quietly ruin every statistic."""
    used = {}
    for place in raters:
        table.require(table.header[place])
        used[place] = Counter[str]()
        for text, count in Counter(row.cells[place] for row in table.rows).items():
            if label_key(text) not in NO_ANSWER:
                used[place][label_key(text)] += count
    columns_using = Counter(label for labels in used.values() for label in labels)
    for place, labels in used.items():
        alone = sum(count for label, count in labels.items() if columns_using[label] == 1)
        if len(columns_using) > 2 and 2 * alone > labels.total():
            fault = f"a column, {table.header[place]!r}, whose values no other column has"
            raise _unrecognised(table, fault)


def _name(table: Table, row: Row, places: list[int], role: str) -> str:
    parts = [row.cells[place] for place in places]
    if not all(parts):
        raise InputError(f"{table.where(row)} names no {role}. Fill it in, or remove the row.")
    return "/".join(parts)


def _unique(table: Table, places: list[int]) -> bool:
    return len({tuple(row.cells[at] for at in places) for row in table.rows}) == len(table.rows)


def _one_to_one(table: Table, first: int, second: int) -> bool:
    pairs = {(row.cells[first], row.cells[second]) for row in table.rows}
    return len(pairs) == len({a for a, _ in pairs if a}) == len({b for _, b in pairs})


def _unrecognised(table: Table, fault: str) -> InputError:
    return InputError(
        f"{table.name} has {fault}. Expected the columns item, rater and label, or an item column "
        f"and one column for each rater. Found: {some_of(table.header, 20)}. Rename them, or "
        "choose them (--item-column, --rater-column, --label-column)."
    )
