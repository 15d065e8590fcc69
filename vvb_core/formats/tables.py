"""The one reader and writer of tables: CSV, TSV and xlsx as people save them, all as text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vvb_core.errors import InputError, some_of
from vvb_core.formats.text import Notify, decode, read_bytes
from vvb_core.formats.workbooks import is_workbook, read_sheets
from vvb_core.limits import MAX_FIELD_CHARACTERS
from vvb_core.store.files import write_whole

_DELIMITERS = ",\t;|"
_TOP_ROWS = 50
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
# Apostrophes already there are counted in, so that adding and removing one is reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Cells are trimmed, empty rows are gone, and every row is as wide as the header."""

    name: str
    header: list[str]
    rows: list[Row]
    unit: str = "line"
    """What a row's number counts."""

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has, in any case or spacing."""
        keys = [column_key(title) for title in self.header]
        for name in names:
            places = [place for place, key in enumerate(keys) if key == column_key(name)]
            if len(places) > 1:
                raise InputError(f"{self.name} has {len(places)} columns named {name}. Keep one.")
            if places:
                return places[0]
        return None

    def require(self, *names: str) -> int:
        place = self.find(*names)
        if place is None:
            raise InputError(
                f"{self.name} has no column {' or '.join(names)}. "
                f"Its columns are: {some_of(self.header, 20)}. Rename the one that is meant."
            )
        return place

    def where(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.line}"


def column_key(title: str) -> str:
    """`Sample ID`, `sample-id` and `sampleId` are one column."""
    return re.sub(r"[\s_\-]+", "", title.casefold())


def read_table(path: Path, notify: Notify, expected: Collection[str] = ()) -> Table:
    """`expected` are likely column names. They tell the header from a title above it."""
    return parse_table(read_bytes(path), path.name, notify, expected)


def parse_table(data: bytes, name: str, notify: Notify, expected: Collection[str] = ()) -> Table:
    keys = {column_key(title) for title in expected}
    if is_workbook(data):
        rows = _best_sheet(data, name, notify, keys)
    else:
        rows = _delimited_rows(decode(data, name, notify), name, keys)
    if not rows:
        raise InputError(f"{name} is empty. It needs a header, then a row for each record.")
    start = _header_place(rows[:_TOP_ROWS], keys)
    if start:
        notify(f"{name}: line {rows[start].line} was taken as the header; text above is ignored.")
    return _squared(name, rows[start], rows[start + 1 :])


def _best_sheet(data: bytes, name: str, notify: Notify, keys: set[str]) -> list[Row]:
    sheets = {title: list(_filled(rows)) for title, rows in read_sheets(data, name).items()}
    sheets = {title: rows for title, rows in sheets.items() if rows}
    if not sheets:
        return []
    chosen = max(sheets, key=lambda title: _fit(sheets[title][:_TOP_ROWS], keys)[:2])
    if len(sheets) > 1:
        notify(f"{name} has {len(sheets)} sheets; only {chosen!r} was read.")
    return sheets[chosen]


def _delimited_rows(text: str, name: str, keys: set[str]) -> list[Row]:
    if "\0" in text:
        raise InputError(f"{name} is not a table. Save it as CSV (UTF-8) or xlsx.")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if hint := _SEPARATOR_HINT.match(text):
        return list(_filled(_records(text[hint.end() :], hint[1], name, strict=True), text=True))
    top = text[:MAX_FIELD_CHARACTERS]

    def fit(delimiter: str) -> tuple[int, int, int]:
        records = islice(_filled(_records(top, delimiter, name, strict=False)), _TOP_ROWS)
        return _fit(list(records), keys)

    records = _records(text, max(_DELIMITERS, key=fit), name, strict=True)
    return list(_filled(records, text=True))


def _records(text: str, delimiter: str, name: str, *, strict: bool) -> Iterable[Row]:
    csv.field_size_limit(MAX_FIELD_CHARACTERS)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = (
            f"a cell is longer than the limit of {MAX_FIELD_CHARACTERS:,} characters"
            if "limit" in str(error)
            else "a quotation mark is not closed, or text follows it"
        )
        raise InputError(
            f"{name}, line {line}: {problem}. "
            'Check the quoting there: a " inside a quoted cell is written "".'
        ) from error


def _filled(rows: Iterable[tuple[int, list[str]]], *, text: bool = False) -> Iterable[Row]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        if any(cells):
            yield Row(line, [_unguarded(cell) for cell in cells] if text else cells)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _known(row: Row, keys: set[str]) -> int:
    return len(keys & {column_key(cell) for cell in row.cells})


def _fit(rows: list[Row], keys: set[str]) -> tuple[int, int, int]:
    """How much these rows look like the table: known names, rows of one width, that width."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return max((_known(row, keys) for row in rows), default=0), count, width


def _header_place(rows: list[Row], keys: set[str]) -> int:
    """The first row with two known names, else the first that spans the table."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    for place, row in enumerate(rows):
        if _known(row, keys) > 1:
            return place
    usual = Counter(filled).most_common(1)[0][0]
    # One name may be lacking: pandas and R leave the corner above the row names empty.
    enough = min(max(filled), max(2, usual - 1))
    wide = [place for place, count in enumerate(filled) if count >= enough]
    full = [place for place in wide if filled[place] >= usual or not rows[place].cells[0]]
    return (full or wide)[0]


def _squared(name: str, header: Row, rows: list[Row]) -> Table:
    width = max(place for place, title in enumerate(header.cells) if title) + 1
    for line, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                raise InputError(
                    f"{name}, line {line} has more cells than the header on line {header.line} "
                    f"has names ({width}). Name every column, and quote cells that hold a comma."
                )
            cells[:] = cells[:width] + [""] * (width - len(cells))
    titles = header.cells[:width]
    # Files pasted end to end repeat their header.
    rows = [row for row in rows if row.cells != titles]
    kept = [at for at in range(width) if titles[at] or any(row.cells[at] for row in rows)]
    if len(kept) < width:
        rows = [Row(line, [cells[at] for at in kept]) for line, cells in rows]
    return Table(name, [titles[at] for at in kept], rows)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 that Excel opens right and never evaluates. None and NaN are empty cells."""
    buffer = io.StringIO(newline="")
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs the byte order mark only beyond ASCII, and some scripts trip on it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(csv_bytes(header, rows))  # A pipe or a device must not be replaced.
    else:
        write_whole(path, csv_bytes(header, rows))


def _cell(value: object) -> object:
    if isinstance(value, str):
        guard = _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
        return f"'{value}" if guard else value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    return value
