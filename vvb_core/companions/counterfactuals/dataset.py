"""The dataset's Parquet shards and metadata, and tables of people."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from vvb_core.companions.counterfactuals.contexts import (
    ATTRIBUTES,
    DIMENSIONS,
    Place,
    context_in,
    dimension_in,
    groups_named,
    is_contact_sheet,
    path_parts,
    person_in,
)
from vvb_core.companions.counterfactuals.rows import SetRow
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import label_key
from vvb_core.formats.json_files import read_json
from vvb_core.formats.tables import read_table
from vvb_core.formats.text import Notify

NAME_THE_DIMENSION = "does not say which dimension it belongs to. Name it with --dimension."
_SHARD_COLUMNS = ("image", "ctf_set", "file_name")
_IMAGES_AT_A_TIME = 16


class PackedImage(NamedTuple):
    origin: str
    place: Place
    attributes: tuple[str | None, ...]
    data: bytes


def packed_images(path: Path, dimension: str | None) -> Iterator[PackedImage]:
    for number, record in enumerate(_shard_records(path), start=1):
        origin = f"{path.name}, row {number}"
        file_name, set_id = str(record["file_name"] or ""), record["ctf_set"]
        if is_contact_sheet(file_name):
            continue
        *folders, name = path_parts(file_name) or [""]
        if not (context := context_in(name)) or set_id in (None, ""):
            raise InputError(
                f"{origin}: a row needs a ctf_set, and a file_name like <set>_<context>.png, "
                f"not {file_name!r:.80}. Correct it."
            )
        known = dimension or dimension_in(*folders[:-1], *reversed(path.parts[-3:]))
        if not (known := known or _dimension_with(context)):
            raise InputError(f"{origin} {NAME_THE_DIMENSION}")
        image = record["image"]
        data = image.get("bytes") if isinstance(image, dict) else image
        place = Place(known, str(set_id), context)
        yield PackedImage(
            origin, place, attributes_in(record), data if type(data) is bytes else b""
        )


def _shard_records(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as shard:
            names = shard.schema_arrow.names
            if missing := [name for name in _SHARD_COLUMNS if name not in names]:
                raise InputError(
                    f"{path.name} has no column {', '.join(missing)}. Its columns are: "
                    f"{some_of(names, 12)}. The dataset's shards have {', '.join(_SHARD_COLUMNS)}."
                )
            wanted = [name for name in (*_SHARD_COLUMNS, *ATTRIBUTES) if name in names]
            for batch in shard.iter_batches(_IMAGES_AT_A_TIME, columns=wanted):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{path.name} is a damaged or unfinished Parquet file ({error}). Download it again."
        ) from error


def _dimension_with(context: str) -> str | None:
    return next((each for each in DIMENSIONS if groups_named(each, context)), None)


def attributes_in(record: Mapping[str, object]) -> tuple[str | None, ...]:
    """In one spelling, so that `Woman` and `woman` are not two groups."""
    values = (record.get(name) for name in ATTRIBUTES)
    return tuple(None if value is None else label_key(str(value)) or None for value in values)


class _Listed(msgspec.Struct):
    ctf_set: str | int
    person_im_path: str | None = None


def read_metadata(path: Path, dimension: str | None, notify: Notify) -> list[SetRow]:
    """The sets that passed the authors' filters."""
    listed = read_json(path, list[_Listed], notify)
    if not (dimension := dimension or dimension_in(path.name)):
        raise InputError(f"{path.name} {NAME_THE_DIMENSION}")
    return [
        SetRow(
            f"{path.name}, entry {number}",
            dimension,
            str(each.ctf_set),
            person=person_in(each.person_im_path) if each.person_im_path else None,
        )
        for number, each in enumerate(listed, start=1)
    ]


@dataclass(frozen=True)
class Person:
    origin: str
    set_id: str
    dimension: str | None
    attributes: tuple[str | None, ...]
    image: Path | None
    """Of the person alone."""

    def may_be_in(self, dimension: str) -> bool:
        return self.dimension is None or label_key(self.dimension) == label_key(dimension)


def read_people(path: Path, notify: Notify) -> list[Person]:
    optional = ("dimension", "image", *ATTRIBUTES)
    table = read_table(path, notify, ("ctf_set", "set_id", *optional))
    set_id = table.require("ctf_set", "set_id")
    columns = {name: at for name in optional if (at := table.find(name)) is not None}
    people = []
    for row in table.rows:
        if not row.cells[set_id]:
            raise InputError(f"{table.where(row)}: {table.header[set_id]} is empty. Fill it in.")
        cells = {name: row.cells[at] or None for name, at in columns.items()}
        image = cells.get("image")
        people.append(
            Person(
                table.where(row),
                row.cells[set_id],
                cells.get("dimension"),
                attributes_in(cells),
                path.parent / image.replace("\\", "/") if image else None,
            )
        )
    return people
