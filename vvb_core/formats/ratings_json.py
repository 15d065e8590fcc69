"""Ratings in JSON of any usual shape, as a table."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.json_files import check_shape, check_table_size, parse_json, stream_json_lines
from vvb_core.formats.ratings_exports import FROM_RECORDS, recognised
from vvb_core.formats.ratings_exports.export import Export, Records, cell_text, table_of
from vvb_core.formats.ratings_names import ITEM_NAMES, KEY, is_named
from vvb_core.formats.text import Notify, opening_text, read_text, text_pieces
from vvb_core.limits import MAX_LINE_BYTES

_JSON_START = re.compile(r'\[\s*[{\]]|\[\s*\[|\{\s*["}]')
_OPENING_BYTES = 1 << 20
_NEXT_RECORD = re.compile(r"\}\s*[\r\n]\s*\ufeff?\{")


def is_json(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonl") or bool(
        _JSON_START.match(opening_text(path, 4096))
    )


def read_json_export(path: Path, notify: Notify) -> Export:
    check_table_size(path)
    start = opening_text(path, _OPENING_BYTES)
    if not start or (start[0] != "[" and (_NEXT_RECORD.search(start) or path.suffix == ".jsonl")):
        lines = stream_json_lines(path, dict[str, Any], notify)
        records = [(int(origin.rpartition(" ")[2]), record) for origin, record in lines]
        return _export(path.name, "line", records)
    document = parse_json(read_text(path), path.name, notify)
    numbered = [
        (number, check_shape(record, dict[str, Any], f"{path.name}, record {number}"))
        for number, record in enumerate(_records_in(document), start=1)
    ]
    return _export(path.name, "record", numbered)


def record_batches(path: Path, shape: Any) -> Iterator[list[Any]]:
    """A quick pass over JSON Lines or a list of objects. It ends early at anything else."""
    of_line, of_list = msgspec.json.Decoder(shape), msgspec.json.Decoder(list[shape])
    is_list, unread = opening_text(path, 4096).startswith("["), ""
    for piece in text_pieces(path):
        unread += piece
        whole, end, rest = unread.rpartition("}")
        records = (whole + end).lstrip("[, \r\n\t")
        # A cut inside a text or an inner object does not parse, and is tried again further on.
        with suppress(msgspec.MsgspecError, RecursionError):
            yield of_list.decode(f"[{records}]") if is_list else of_line.decode_lines(records)
            unread = rest
        if len(unread) > MAX_LINE_BYTES // 4:
            return


def _export(name: str, unit: str, records: Records) -> Export:
    if not records:
        raise InputError(f"{name} holds no ratings. Check that it is the right file.")
    if known := next(filter(None, (each(name, unit, records) for each in FROM_RECORDS)), None):
        return known
    rows = ((number, row) for number, record in records for row in _flat_rows(record))
    return recognised(table_of(name, unit, rows))


def _records_in(document: Any) -> list[Any]:
    if isinstance(document, list):
        return [{"ratings": each} if isinstance(each, list) else each for each in document]
    if not isinstance(document, dict):
        return [document]
    if any(is_named(key, ITEM_NAMES) for key in document):
        return _rows_of_columns(document) or [document]
    lists = [each for each in document.values() if _is_list_of_objects(each)]
    if len(lists) == 1:  # Records in a wrapper, such as {"version": 2, "data": [...]}.
        return list(lists[0])
    return [
        {KEY: key} | (value if isinstance(value, dict) else {"ratings": value})
        for key, value in document.items()
    ]


def _rows_of_columns(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas and R write an object of columns, each a list or an object by row number."""
    if not all(isinstance(each, list | dict) for each in columns.values()):
        return []
    cells = {
        title: each if isinstance(each, dict) else dict(enumerate(each))
        for title, each in columns.items()
    }
    rows = {row: None for each in cells.values() for row in each}
    return [{title: each.get(row) for title, each in cells.items()} for row in rows]


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _flat_rows(record: dict[str, Any]) -> Iterator[dict[str, str]]:
    """A row for each object in the record's one list of objects, or else a single row."""
    nested = [key for key, value in record.items() if _is_list_of_objects(value)]
    if len(nested) != 1:
        yield _flat(record, {})
        return
    outer = _flat({key: value for key, value in record.items() if key != nested[0]}, {})
    for inner in record[nested[0]]:
        yield _flat({nested[0]: inner}, dict(outer))


def _flat(record: dict[str, Any], row: dict[str, str]) -> dict[str, str]:
    """An inner object's keys become columns, with the outer key before any that would clash."""
    row |= {key: cell_text(value) for key, value in record.items() if not isinstance(value, dict)}
    objects = {key: value for key, value in record.items() if isinstance(value, dict)}
    for outer, inner in objects.items():
        for key, value in inner.items():
            clashes = key in row or sum(key in each for each in objects.values()) > 1
            row[f"{outer}.{key}" if clashes else key] = cell_text(value)
    return row
