"""The one reader and writer of tables: CSV, TSV and xlsx as people save them, all as text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import column_key
from vvb_core.formats.text import Notify, lines_of, read_bytes, read_lines, text_pieces
from vvb_core.formats.workbooks import is_workbook, read_sheets
from vvb_core.limits import MAX_FIELD_CHARACTERS, MAX_TABLE_BYTES, MAX_TABLE_CELLS, MAX_TABLE_ROWS

_DELIMITERS = ",\t;|"
_TOP_ROWS = 50
_TOP_LINES = 20_000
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
    title_lines: int = 0
    """How many rows stood above the header."""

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


class _Sheet(NamedTuple):
    title: str
    rows: Iterator[Row]


def read_table(path: Path, notify: Notify, expected: Collection[str] = ()) -> Table:
    """The file's one table. `expected` are likely column names, which tell the header."""
    keys = set(map(column_key, expected))
    sheet = _only_sheet(path, _sheets(path, keys, whole=True), keys, notify)
    table = _whole(path.name, sheet, keys)
    if table.title_lines:
        notify(f"{path.name}: the text above the header is ignored.")
    return table


def read_tables(path: Path, expected: Collection[str] = ()) -> dict[str, Table | InputError]:
    """Each sheet that is not empty, by its title, or why it is no table. A CSV's title is ""."""
    keys = set(map(column_key, expected))
    sheets = _sheets(path, keys, whole=True)
    tables: dict[str, Table | InputError] = {}
    for sheet in sheets:
        name = f"{path.name}, sheet {sheet.title}" if len(sheets) > 1 else path.name
        try:
            tables[sheet.title] = _whole(name, sheet, keys)
        except InputError as error:
            if len(sheets) == 1:
                raise
            tables[sheet.title] = error
    return tables


def table_pieces(path: Path, notify: Notify, expected: Collection[str] = ()) -> Iterator[Table]:
    """A table too large to hold, as one or more with the same header."""
    keys = set(map(column_key, expected))
    sheet = _only_sheet(path, _sheets(path, keys, whole=False), keys, notify)
    title_lines, titles, rows = _header_and_rows(path.name, sheet.rows, keys)
    if title_lines:
        notify(f"{path.name}: the text above the header is ignored.")
    at_a_time = max(1, _CELLS_A_PIECE // len(titles))
    yield Table(name=path.name, header=titles, rows=list(islice(rows, at_a_time)))
    while piece := list(islice(rows, at_a_time)):
        yield Table(name=path.name, header=titles, rows=piece)


def table_start(
    path: Path, expected: Collection[str], cells: int
) -> tuple[Table, Iterator[list[str]]]:
    """A CSV's first so many cells, and all its rows untidied, which may raise `csv.Error`."""
    keys = set(map(column_key, expected))
    delimiter, rows = _delimited_rows(path, keys, whole=True)
    _, titles, rows = _header_and_rows(path.name, rows, keys)
    start = list(islice(rows, max(1, cells // len(titles))))
    lines = islice(lines_of(text_pieces(path), path.name), start[0].line - 1, None) if start else ()
    untidied = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    return Table(name=path.name, header=titles, rows=start), untidied


def too_many_cells(name: str) -> InputError:
    return InputError(
        f"{name} has more than the limit of {MAX_TABLE_CELLS:,} cells. "
        "Remove the columns or rows that are not needed."
    )


def too_many_rows(name: str) -> InputError:
    return InputError(
        f"{name} has more than the limit of {MAX_TABLE_ROWS:,} rows. "
        "Split it, or remove the rows that are not needed."
    )


def _whole(name: str, sheet: _Sheet, keys: set[str]) -> Table:
    title_lines, titles, rows = _header_and_rows(name, sheet.rows, keys)
    body = list(islice(rows, MAX_TABLE_CELLS // len(titles)))
    if next(rows, None):
        raise too_many_cells(name)
    kept = [at for at, title in enumerate(titles) if title or any(row.cells[at] for row in body)]
    if len(kept) < len(titles):
        body = [Row(line=line, cells=[cells[at] for at in kept]) for line, cells in body]
    return Table(name=name, header=[titles[at] for at in kept], rows=body, title_lines=title_lines)


def _header_and_rows(
    name: str, rows: Iterator[Row], keys: set[str]
) -> tuple[int, list[str], Iterator[Row]]:
    """How many rows stand above the header, the header, and the rows below it."""
    if not (top := list(islice(rows, _TOP_ROWS))):
        raise InputError(f"{name} is empty. It needs a header, then a row for each record.")
    start = _header_place(top, keys)
    titles = _titles(top[start])
    header = Row(line=top[start].line, cells=titles)
    return start, titles, _squared(name, header, chain(top[start + 1 :], rows))


def _titles(header: Row) -> list[str]:
    return header.cells[: max(place for place, title in enumerate(header.cells) if title) + 1]


def _sheets(path: Path, keys: set[str], *, whole: bool) -> list[_Sheet]:
    if not is_workbook(read_bytes(path, first=4)):
        return [_Sheet(title="", rows=_delimited_rows(path, keys, whole=whole)[1])]
    read = read_sheets(read_bytes(path), path.name)
    filled = {title: list(_filled(rows)) for title, rows in read.items()}
    sheets = [_Sheet(title=title, rows=iter(rows)) for title, rows in filled.items() if rows]
    return sheets or [_Sheet(title="", rows=iter(()))]


def _only_sheet(path: Path, sheets: list[_Sheet], keys: set[str], notify: Notify) -> _Sheet:
    """The sheet that holds the table. To choose between two that both do would lose rows."""
    if len(sheets) == 1:
        return sheets[0]
    rows = {sheet.title: list(sheet.rows) for sheet in sheets}
    fits = {title: _fit(each[:_TOP_ROWS], keys) for title, each in rows.items()}
    best = max(fits, key=lambda title: fits[title][:2])
    rivals = [
        title
        for title, (known, full_rows, _) in fits.items()
        if known >= fits[best][0] and full_rows > 1
    ]
    if len(rivals) > 1:
        raise InputError(
            f"{path.name} has a table on each of the sheets {some_of(rivals)}. "
            "Put the rows on one sheet, or save the sheet that is meant as a file of its own."
        )
    notify(f"{path.name}: the table is on the sheet {best!r}; the other sheets are ignored.")
    return _Sheet(title=best, rows=iter(rows[best]))


def _delimited_rows(path: Path, keys: set[str], *, whole: bool) -> tuple[str, Iterator[Row]]:
    """The delimiter, and the rows."""
    name = path.name
    most_lines = _most_lines(path) if whole else 0
    # Each of several files pasted end to end brings its byte order mark.
    lines = (
        line.lstrip("\ufeff").removesuffix("\x1a") or "\n"
        for line in (lines_of(text_pieces(path), name) if whole else read_lines(path))
    )
    top = [next(lines, "")]
    size = len(top[0])
    while size < _TOP_CHARACTERS and len(top) < _TOP_LINES and (line := next(lines, "")):
        top.append(line)
        size += len(line)
    if hint := _SEPARATOR_HINT.match(top[0]):
        top[0] = "\n"

    def first_rows(delimiter: str) -> list[Row]:
        cut = (line[:_TOP_CHARACTERS] for line in top)
        return list(islice(_filled(_records(cut, delimiter, name, strict=False)), _TOP_ROWS))

    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda d: _fit(first_rows(d), keys))
    if whole and (rows := first_rows(delimiter)):
        start = _header_place(rows, keys)
        most_rows = MAX_TABLE_CELLS // len(_titles(rows[start])) + start + 1
        if most_lines > min(most_rows, MAX_TABLE_ROWS):
            _check_rows(path, delimiter, most_rows)
    records = _records(chain(top, lines), delimiter, name, strict=True)
    return delimiter, iter(_filled(records, text=True))


def _most_lines(path: Path) -> int:
    """At least the number of lines. The pass also finds faults of size and encoding early."""
    pieces = text_pieces(path, MAX_TABLE_BYTES)
    return 1 + sum(max(piece.count("\n"), piece.count("\r")) for piece in pieces)


def _check_rows(path: Path, delimiter: str, most_rows: int) -> None:
    """Counts rows without keeping them, so that too large a table is refused in little memory."""
    records = csv.reader(lines_of(text_pieces(path), path.name), delimiter=delimiter)
    with suppress(csv.Error):  # The reading proper names the line.
        filled = filter(None, map(any, islice(records, MAX_TABLE_ROWS + _TOP_ROWS)))
        if next(islice(filled, most_rows, None), False):
            raise too_many_cells(path.name)
        if next(records, None) is not None:
            raise too_many_rows(path.name)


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


def _cell(value: object) -> object:
    if isinstance(value, str):
        guard = _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
        return f"'{value}" if guard else value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    return value
