"""Which cells of a table are items, raters and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, label_key
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_names import (
    FILE,
    NONE,
    PLACE,
    ROW,
    SHEET,
    SUMMARY_NAMES,
    is_named,
)
from vvb_core.formats.tables import Row
from vvb_core.limits import MAX_TABLE_ROWS

_IN_WORDS = {
    ROW: "each row",
    FILE: "each file",
    SHEET: "each sheet",
    PLACE: "its place in the list",
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The titles of the columns that give each field."""

    item: tuple[str, ...]
    """Together they name what was rated. With none, each label column is an item."""
    rater: tuple[str, ...] = ()
    """One names the rater, and several each hold one rater's labels. With none, nobody is named."""
    label: tuple[str, ...] = ()
    count: tuple[str, ...] = ()

    @property
    def is_wide(self) -> bool:
        return len(self.rater) > 1

    @property
    def answers(self) -> tuple[str, ...]:
        """The columns whose cells are read as ratings."""
        return self.rater if self.is_wide else self.count or self.label

    @property
    def name(self) -> str:
        if self.count:
            return "a table of counts"
        return "a wide table" if self.is_wide else "a long table" if self.item else "a survey"

    @property
    def fields(self) -> dict[str, str]:
        each = f"each of the columns {some_of(self.answers, 12)}"
        item = " with ".join(map(_in_words, self.item))
        if self.count:
            return {"item": item, "rater": "not named", "label": f"counted in {each}"}
        if self.is_wide:
            return {"item": item, "rater": each}
        rater = _in_words(self.rater[0]) if self.rater else "not named"
        if self.item and len(self.label) == 1:
            return {"item": item, "rater": rater, "label": _in_words(self.label[0])}
        return {"item": f"{item} with {each}" if item else each, "rater": rater}

    @property
    def flags(self) -> list[tuple[str, str]]:
        """The options that ask for exactly this."""
        given = {
            "--item-column": self.item or (NONE,),
            "--rater-column": () if self.count else self.rater or (NONE,),
            "--label-column": self.label,
            "--count-column": self.count,
        }
        return [(flag, title) for flag, titles in given.items() for title in titles]


def _in_words(title: str) -> str:
    return _IN_WORDS.get(title, f"the column {title}")


class Cell(NamedTuple):
    row: Row
    item: str
    rater: str
    """Empty where the table names nobody."""
    label: str


def rating_cells(columns: TableColumns, layout: Layout) -> Iterator[Cell]:
    """With several questions, an item's name is that of what was rated, `/`, and the question."""
    for title in (*layout.item, *layout.rater, *layout.answers):
        columns.require_one(title)
    rows = columns.table.rows
    answers = [columns.values(title) for title in layout.answers]
    filled = [any(cells) for cells in zip(*answers, strict=True)]
    subjects = _names(columns, layout.item, filled, "item")
    raters = [""] * len(rows) if layout.is_wide else _names(columns, layout.rater, filled, "rater")
    _refuse_summary_row(columns, subjects if layout.item else raters)
    if layout.count:
        yield from _counted_cells(columns, layout, subjects)
        return
    is_wide, asked = layout.is_wide, list(zip(layout.answers, answers, strict=True))
    by_question = not is_wide and (len(layout.label) > 1 or not layout.item)
    for at, (row, subject, rater) in enumerate(zip(rows, subjects, raters, strict=True)):
        for title, labels in asked:
            item = (f"{subject}/{title}" if subject else title) if by_question else subject
            yield Cell(row=row, item=item, rater=title if is_wide else rater, label=labels[at])


def _names(
    columns: TableColumns, titles: tuple[str, ...], filled: list[bool], role: str
) -> list[str]:
    if not titles:
        return [""] * len(columns)
    parts = [columns.values(title) for title in titles]
    if not all(map(all, parts)):
        for row, has_answer, *names in zip(columns.table.rows, filled, *parts, strict=True):
            if has_answer and not all(names):
                where = columns.table.where(row)
                raise InputError(f"{where} names no {role}. Fill it in, or remove the row.")
    return parts[0] if len(parts) == 1 else list(map("/".join, zip(*parts, strict=True)))


def _refuse_summary_row(columns: TableColumns, names: list[str]) -> None:
    """The last row of a table, or of one of the joined tables, may hold its totals."""
    ends = (
        dict(zip(columns.values(columns.part), range(len(names)), strict=True))
        if columns.part
        else {"": len(names) - 1}
    )
    for end in ends.values():
        if names and is_named(names[end].rstrip(":"), SUMMARY_NAMES):
            raise InputError(
                f"{columns.table.where(columns.table.rows[end])}: {names[end]!r} looks like a "
                "summary of the rows above. Remove the row or, if it holds ratings, rename it."
            )


def _counted_cells(columns: TableColumns, layout: Layout, items: list[str]) -> Iterator[Cell]:
    table, total = columns.table, 0
    counted = []
    for title in layout.count:
        for row, item, text in zip(table.rows, items, columns.values(title), strict=True):
            key = "0" if label_key(text) in NO_ANSWER else label_key(text)
            if not re.fullmatch(r"\d{1,9}", key, re.ASCII):
                raise InputError(
                    f"{table.where(row)}: {text!r:.60} in {title} is not a count. "
                    "Write a whole number of raters."
                )
            counted.append((Cell(row=row, item=item, rater="", label=title), int(key)))
            total += int(key)
    if total > MAX_TABLE_ROWS:
        raise InputError(
            f"{table.name} counts {total:,} ratings; the limit is {MAX_TABLE_ROWS:,}. "
            "Check the count columns, or sample the rows."
        )
    for cell, count in counted:
        yield from [cell] * count
