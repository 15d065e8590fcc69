"""Tables and JSON Lines too large to hold, fed to the usual readers a piece at a time."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.json_files import parse_json
from vvb_core.formats.tables import Row, Table, parse_table
from vvb_core.formats.text import Notify, decode, read_bytes, unicode_encoding
from vvb_core.formats.workbooks import is_workbook

PIECE_BYTES = 1 << 24
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def table_pieces(path: Path, notify: Notify, expected: Collection[str] = ()) -> Iterator[Table]:
    """What `read_table` would give, as several tables with the file's own line numbers."""
    head = b""
    for before, piece in _pieces(path, quoted=True):
        if not before:
            table = parse_table(piece, path.name, notify, expected)
            above = table.rows[0].line - 1 if table.rows else len(piece)
            head = b"".join(piece.splitlines(keepends=True)[:above])
            yield table
            continue
        skipped = before - _lines(head)
        try:
            table = parse_table(head + piece, path.name, notify, expected)
        except InputError:
            # Empty lines stand for the earlier pieces, so that the message has the right line.
            parse_table(head + b"\r\n" * skipped + piece, path.name, notify, expected)
            raise
        yield replace(table, rows=[Row(line + skipped, cells) for line, cells in table.rows])


def json_lines(path: Path, notify: Notify) -> Iterator[tuple[str, Any]]:
    """Each value, after the words that say where it stands. Blank lines are skipped."""
    for before, piece in _pieces(path, quoted=False):
        name = f"{path.name}, after line {before}" if before else path.name
        for number, line in enumerate(_LINE_BREAK.split(decode(piece, name, notify)), before + 1):
            if line := line.strip().removeprefix("\ufeff"):
                yield f"{path.name}, line {number}", parse_json(line, path.name, notify, number)


def _pieces(path: Path, *, quoted: bool) -> Iterator[tuple[int, bytes]]:
    """Runs of whole records, each after the number of lines that stand before it."""
    top = read_bytes(path, first=PIECE_BYTES)
    if len(top) < PIECE_BYTES:
        yield 0, top
        return
    if is_workbook(top) or not unicode_encoding(top).startswith("utf-8"):
        yield 0, read_bytes(path)
        return
    before, held = 0, b""
    for block in _blocks(path):
        held += block
        if end := _last_record_end(held, quoted):
            yield before, held[:end]
            before += _lines(held[:end])
            held = held[end:]
        elif len(held) > 2 * PIECE_BYTES:
            raise InputError(
                f"{path.name}, line {before + 1}: the record that starts here does not end. "
                "Look for a stray quotation mark, and save the file with LF or CRLF line ends."
            )
    if held.strip():
        yield before, held


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while block := stream.read(PIECE_BYTES):
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path.name} is a damaged or unfinished gzip file ({error}). Copy it again."
        ) from error


def _last_record_end(data: bytes, quoted: bool) -> int:
    """A line break is inside a cell if an odd number of quotation marks stands before it."""
    end = data.rfind(b"\n") + 1
    marks = data.count(b'"', 0, end) if quoted else 0
    while marks % 2:
        earlier = data.rfind(b"\n", 0, end - 1) + 1
        marks -= data.count(b'"', earlier, end)
        end = earlier
    return end


def _lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
