"""The one reader and writer of tables: CSV, TSV and xlsx as people save them, all as text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import column_key
from vvb_core.formats.text import Notify, read_bytes, read_lines
from vvb_core.formats.workbooks import is_workbook, read_sheets
from vvb_core.limits import MAX_FIELD_CHARACTERS, MAX_TABLE_CELLS
from vvb_core.store.files import write_whole

_DELIMITERS = ",\t;|"
_TOP_ROWS = 50
_TOP_CHARACTERS = MAX_FIELD_CHARACTERS // 2
_CELLS_A_PIECE = 200_000
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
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


def read_table(path: Path, notify: Notify, expected: Collection[str] = ()) -> Table:
    """`expected` are likely column names. They tell the header from a title above it."""
    titles, rows = _header_and_rows(path, notify, expected)
    body = list(islice(rows, MAX_TABLE_CELLS // len(titles)))
    if next(rows, None):
        raise InputError(
            f"{path.name} has more than the limit of {MAX_TABLE_CELLS:,} cells. "
            "Remove the columns or rows that are not needed."
        )
    kept = [at for at, title in enumerate(titles) if title or any(row.cells[at] for row in body)]
    if len(kept) < len(titles):
        body = [Row(line, [cells[at] for at in kept]) for line, cells in body]
    return Table(path.name, [titles[at] for at in kept], body)


def table_pieces(path: Path, notify: Notify, expected: Collection[str] = ()) -> Iterator[Table]:
    """A table too large to hold, as one or more with the same header."""
    titles, rows = _header_and_rows(path, notify, expected)
    at_a_time = max(1, _CELLS_A_PIECE // len(titles))
    yield Table(path.name, titles, list(islice(rows, at_a_time)))
    while piece := list(islice(rows, at_a_time)):
        yield Table(path.name, titles, piece)


def _header_and_rows(
    path: Path, notify: Notify, expected: Collection[str]
) -> tuple[list[str], Iterator[Row]]:
    name, keys = path.name, {column_key(title) for title in expected}
    if is_workbook(read_bytes(path, first=4)):
        rows = iter(_best_sheet(read_bytes(path), name, notify, keys))
    else:
        rows = iter(_delimited_rows(_text_lines(path), name, keys))
    if not (top := list(islice(rows, _TOP_ROWS))):
        raise InputError(f"{name} is empty. It needs a header, then a row for each record.")
    start = _header_place(top, keys)
    if start:
        notify(f"{name}: line {top[start].line} was taken as the header; text above is ignored.")
    line, titles = top[start]
    titles = titles[: max(place for place, title in enumerate(titles) if title) + 1]
    return titles, _squared(name, Row(line, titles), chain(top[start + 1 :], rows))


def _best_sheet(data: bytes, name: str, notify: Notify, keys: set[str]) -> list[Row]:
    read = read_sheets(data, name, notify)
    sheets = {title: filled for title, rows in read.items() if (filled := list(_filled(rows)))}
    if not sheets:
        return []
    chosen = max(sheets, key=lambda title: _fit(sheets[title][:_TOP_ROWS], keys)[:2])
    if len(sheets) > 1:
        notify(f"{name} has {len(sheets)} sheets; only {chosen!r} was read.")
    return sheets[chosen]


def _text_lines(path: Path) -> Iterator[str]:
    for line in read_lines(path):
        # Each of several files pasted end to end brings its byte order mark.
        yield line.lstrip("\ufeff").removesuffix("\x1a") or "\n"


def _delimited_rows(lines: Iterator[str], name: str, keys: set[str]) -> Iterable[Row]:
    top = [next(lines, "")]
    if hint := _SEPARATOR_HINT.match(top[0]):
        return _filled(_records(chain(["\n"], lines), hint[1], name, strict=True), text=True)
    size = len(top[0])
    while size < _TOP_CHARACTERS and (line := next(lines, "")):
        top.append(line)
        size += len(line)

    def fit(delimiter: str) -> tuple[int, int, int]:
        cut = (line[:_TOP_CHARACTERS] for line in top)
        records = islice(_filled(_records(cut, delimiter, name, strict=False)), _TOP_ROWS)
        return _fit(list(records), keys)

    records = _records(chain(top, lines), max(_DELIMITERS, key=fit), name, strict=True)
    return _filled(records, text=True)


def _records(lines: Iterable[str], delimiter: str, name: str, *, strict: bool) -> Iterable[Row]:
    csv.field_size_limit(MAX_FIELD_CHARACTERS)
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
        cells = list(map(str.strip, raw))
        if joined := "".join(cells):
            yield Row(line, list(map(_unguarded, cells)) if text and "'" in joined else cells)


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


def _squared(name: str, header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    width, titles = len(header.cells), {title.casefold() for title in header.cells}
    for row in rows:
        if len(cells := row.cells) != width:
            if any(cells[width:]):
                raise InputError(
                    f"{name}, line {row.line} has more cells than the header on line {header.line} "
                    f"has names ({width}). Name every column, and quote cells that hold a comma."
                )
            cells[:] = cells[:width] + [""] * (width - len(cells))
        if cells[0].casefold() not in titles or not _repeats_header(name, header, row):
            yield row


def _repeats_header(name: str, header: Row, row: Row) -> bool:
    """As files pasted end to end do."""
    titles, cells = (list(map(column_key, each.cells)) for each in (header, row))
    if sorted(cells) != sorted(titles) or not any(map(str.isalpha, "".join(titles))):
        return False
    if cells != titles:
        raise InputError(
            f"{name}, line {row.line} repeats the header in another order. "
            f"Give the rows below it the columns of line {header.line}."
        )
    return True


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
