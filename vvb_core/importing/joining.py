"""Finding each image's row in the tables: by its path, or by the fields that its path gives."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vvb_core.errors import InputError, some_of
from vvb_core.formats.manifest import existing_path
from vvb_core.importing.discovery import FoundImage
from vvb_core.importing.image_tables import ImageFinder, ImageTable, Record, path_key
from vvb_core.importing.layout import ID_FIELDS, composed, join_key, key_in_words, unpadded


@dataclass
class Listings:
    """The rows that name an image file."""

    rows: dict[FoundImage, list[Record]] = field(default_factory=lambda: defaultdict(list))
    elsewhere: list[FoundImage] = field(default_factory=list)
    """Images that are listed but were not among those given. Some may not exist."""


def list_images(tables: Sequence[ImageTable], images: Sequence[FoundImage]) -> Listings:
    finder, listings = ImageFinder(images), Listings()
    for table in tables:
        for record in table.records:
            cell = record.values.get("image", record.values.get("sample_id", ""))
            if not cell or "\0" in cell:
                raise InputError(f"{record.origin} names no image. Give its path, or drop the row.")
            if not (found := finder.find(cell, table.path.parent)):
                name = composed(cell).replace("\\", "/")
                found = [FoundImage(path=existing_path(table.path.parent, cell), names=(name,))]
                if found[0] not in listings.rows:
                    listings.elsewhere += found
            for image in found:
                listings.rows[image].append(record)
    return listings


def row_of_listed(
    image: FoundImage,
    rows: Sequence[Record],
    from_path: Mapping[str, str],
    constants: Mapping[str, str],
) -> Record:
    """Files in different folders may share a name, so the path's fields choose among the rows.

    So does a constant, unless no row has it: then it is meant to overrule the column.
    """
    fixed = [name for name in ID_FIELDS if name in constants and name in rows[0].values]
    rows = [row for row in rows if _key(fixed, row.values) == _key(fixed, constants)] or rows
    shared = [name for name in ID_FIELDS if name in from_path and name in rows[0].values]
    wanted = _key(shared, from_path)
    if fitting := [row for row in rows if _key(shared, row.values) == wanted]:
        return _one_row(fitting, image.name)
    raise InputError(
        f"The path of {image.name} gives {key_in_words(shared, from_path)}, but {rows[0].origin} "
        f"gives {key_in_words(shared, rows[0].values)}. Correct one of them."
    )


class FieldJoin:
    """A table whose rows are found by the fields that it shares with the paths."""

    def __init__(self, table: ImageTable, path_fields: Sequence[str]) -> None:
        shared = [name for name in path_fields if name in table.columns]
        self.on = [name for name in shared if name in (*ID_FIELDS, "image")] or shared
        if not self.on:
            raise InputError(
                f"{table.path.name} shares no field with the images' paths, so its rows cannot be "
                "matched to them. With --column, name its column of image paths (image=NAME), or "
                "the column for a part of --pattern, such as scenario=NAME."
            )
        self._table = table
        self._rows: dict[tuple[str, ...], list[Record]] = defaultdict(list)
        for record in table.records:
            self._rows[_key(self.on, record.values)].append(record)
        # The file 007.png belongs to the row 7, unless the table itself tells such ids apart.
        loose = {tuple(map(unpadded, key)): key for key in self._rows}
        self._by_unpadded = loose if len(loose) == len(self._rows) else {}
        self._used: dict[tuple[str, ...], Record] = {}

    @property
    def unused_rows(self) -> int:
        return sum(len(rows) for key, rows in self._rows.items() if key not in self._used)

    def row_of(self, image: FoundImage, from_path: Mapping[str, str]) -> Record:
        key = _key(self.on, from_path)
        key = self._by_unpadded.get(tuple(map(unpadded, key)), key)
        if key not in self._rows:
            others = ("/".join(rows[0].values[n] for n in self.on) for rows in self._rows.values())
            raise InputError(
                f"{self._table.path.name} has no row with {key_in_words(self.on, from_path)}, for "
                f"{image.name}. Its rows have {some_of(others) or 'nothing'}. Add the row, or make "
                "the two alike with --set, as in scenario=P{n}."
            )
        if key not in self._used:
            self._used[key] = _one_row(self._rows[key], image.name)
        return self._used[key]


def _key(fields: Sequence[str], values: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(
        path_key(values[name]).rsplit(".", 1)[0]
        if name == "image"
        else join_key(name, values.get(name, ""))
        for name in fields
    )


def _one_row(rows: Sequence[Record], image: str) -> Record:
    first = rows[0]
    for other in rows[1:]:
        for name, value in first.values.items():
            theirs = other.values.get(name, value)
            if name != "image" and join_key(name, value) != join_key(name, theirs):
                raise InputError(
                    f"{first.origin} and {other.origin} both fit {image}, and differ in their "
                    f"{name}. Keep one, or name what tells them apart, such as cue, in both "
                    "--pattern and --column."
                )
    return first
