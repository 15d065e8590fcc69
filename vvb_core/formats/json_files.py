"""JSON and JSON Lines, checked against a shape, with messages that name the file and the line."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.cells import as_yes_or_no, column_key
from vvb_core.formats.tables import too_many_cells, too_many_rows
from vvb_core.formats.text import (
    Notify,
    opening_text,
    read_lines,
    read_text,
    text_pieces,
    without_broken_characters,
)
from vvb_core.limits import (
    MAX_FIELD_CHARACTERS,
    MAX_NESTING,
    MAX_TABLE_BYTES,
    MAX_TABLE_CELLS,
    MAX_TABLE_ROWS,
)

T = TypeVar("T")

_OPENING_BYTES = 4096


def read_json(path: Path, shape: type[T], notify: Notify, *, name: str | None = None) -> T:
    name = name or path.name
    return check_shape(parse_json(read_text(path), name, notify), shape, name)


def read_json_lines(path: Path, shape: type[T], notify: Notify) -> Iterator[tuple[str, T]]:
    """Each object, after the words that say where it stands. A JSON list of them will do too."""
    check_table_size(path)
    return stream_json_lines(path, shape, notify)


def check_table_size(path: Path) -> None:
    """Holds JSON to the limits of a table, by counting marks before anything is parsed."""
    values = records = 0
    for piece in text_pieces(path, MAX_TABLE_BYTES):
        # A comma follows every value but an object's last, and stands between objects too.
        objects, between = piece.count("}"), piece.count("},")
        values += piece.count(",") + objects - between
        records += objects
        if values > MAX_TABLE_CELLS:
            raise too_many_cells(path.name)
        if records > MAX_TABLE_ROWS:
            raise too_many_rows(path.name)


def stream_json_lines(path: Path, shape: type[T], notify: Notify) -> Iterator[tuple[str, T]]:
    """As `read_json_lines`, for a caller that does not keep the records, so takes any number."""
    if opening_text(path, _OPENING_BYTES).startswith("["):
        for number, record in enumerate(read_json(path, list[Any], notify), start=1):
            origin = f"{path.name}, record {number}"
            yield origin, check_shape(record, shape, origin)
        return
    for number, line in enumerate(read_lines(path), start=1):
        if line := line.strip().removeprefix("\ufeff"):
            origin = f"{path.name}, line {number}"
            yield origin, check_shape(parse_json(line, path.name, notify, number), shape, origin)


def parse_json(text: str, name: str, notify: Notify, line: int | None = None) -> Any:
    origin = f"{name}, line {line}" if line else name
    try:
        value = json.loads(text, object_pairs_hook=_without_conflicting_keys)
        if text.count("[") + text.count("{") > MAX_NESTING:
            _check_nesting(value)
        if len(text) > MAX_FIELD_CHARACTERS or "\\ud" in text or "\\uD" in text:
            value = _with_storable_text(value, origin, notify)
    except json.JSONDecodeError as error:
        remedy = "Each line must be one whole JSON object." if line else "Repair or recopy it."
        raise InputError(
            f"{name}, line {line or error.lineno}: this is not valid JSON "
            f"({error.msg.removesuffix(' at')} at column {error.colno}). {remedy}"
        ) from error
    except RecursionError as error:
        raise InputError(
            f"{origin}: the JSON is nested too deeply, past the limit of {MAX_NESTING} levels. "
            "Check the file."
        ) from error
    except ValueError as error:
        raise InputError(f"{origin}: {error}. Correct it and try again.") from error
    return value


def check_shape(value: object, shape: type[T], origin: str) -> T:
    try:
        if isinstance(value, dict) and hasattr(shape, "__struct_fields__"):
            value = _in_our_spelling(value, shape, origin)
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        fault = str(error).replace("Object missing", "missing").replace("`$.", "`")
        raise InputError(
            f"{origin}: {fault[0].lower()}{fault[1:300]}. Correct it and try again."
        ) from error


def _in_our_spelling(record: dict[str, Any], shape: type, origin: str) -> dict[str, Any]:
    """`"Sample ID"` for `sample_id`, and `"Yes"` for true, as a converted spreadsheet has them."""
    names, flags = _fields(shape)
    spelled: dict[str, Any] = {}
    for key, value in record.items():
        name = key if key in names.values() else names.get(column_key(key), key)
        if name in flags and isinstance(value, str | float):
            said = as_yes_or_no(str(value))
            value = value if said is None else said
        if spelled.setdefault(name, value) is not value and spelled[name] != value:
            raise InputError(f"{origin}: `{name}` stands twice, with different values. Keep one.")
    return spelled


@cache
def _fields(shape: type[msgspec.Struct]) -> tuple[dict[str, str], set[str]]:
    fields = msgspec.structs.fields(shape)
    return (
        {column_key(each.encode_name): each.encode_name for each in fields},
        {each.encode_name for each in fields if each.type in (bool, bool | None)},
    )


def _check_nesting(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        holders = [each for each in level if isinstance(each, list | dict)]
        if not holders:
            return
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
    raise RecursionError


def _without_conflicting_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if merged[key] != value:
                raise ValueError(f"the key {key!r:.60} stands twice, with different values")
    return merged


def _with_storable_text(value: Any, origin: str, notify: Notify) -> Any:
    if isinstance(value, list):
        return [_with_storable_text(item, origin, notify) for item in value]
    if isinstance(value, dict):
        return {
            without_broken_characters(key): _with_storable_text(item, origin, notify)
            for key, item in value.items()
        }
    if not isinstance(value, str):
        return value
    if len(value) > MAX_FIELD_CHARACTERS:
        raise ValueError(f"a text is over the limit of {MAX_FIELD_CHARACTERS:,} characters")
    if (mended := without_broken_characters(value)) != value:
        notify(f"{origin}: half of a character pair, such as a cut emoji, was replaced.")
    return mended
