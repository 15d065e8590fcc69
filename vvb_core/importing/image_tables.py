"""Tables about images: prompts by scenario, a manifest, or an `imagefolder`'s metadata."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, column_key, name_key
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.manifest import existing_path
from vvb_core.formats.tables import Row, Table, read_table, too_many_cells
from vvb_core.formats.text import Notify, opening_text
from vvb_core.importing.discovery import FoundImage
from vvb_core.importing.layout import IMAGE_FIELDS, composed
from vvb_core.limits import MAX_TABLE_CELLS

# A field's own name, or the one that the release or Hugging Face gives it.
_TITLES = {field: (field,) for field in IMAGE_FIELDS} | {
    "scenario": ("scenario_id", "scenario"),
    "dimension": ("dimension", "source_dimension"),
    "image": ("image", "file_name"),
}
_IMAGEFOLDER_PROMPTS = ("text", "caption")
_WORDS_OF_A_SENTENCE = 3


@dataclass(frozen=True)
class Record:
    origin: str
    values: dict[str, str]


@dataclass(frozen=True)
class ImageTable:
    path: Path
    columns: dict[str, str]
    """The title of the column that gives each field."""
    records: list[Record]

    @property
    def is_imagefolder(self) -> bool:
        return self.path.stem == "metadata" and self.columns.get("image") == "file_name"

    @property
    def explains_itself(self) -> bool:
        """Whether its own column names say which sample each image is, so that it needs no flag."""
        given = self.columns.keys()
        described = "system" in given and bool(given & {"scenario", "sentence", "prompt"})
        return self.is_imagefolder or ("image" in given and ("sample_id" in given or described))


def open_table(path: Path, notify: Notify, expected: Collection[str] = IMAGE_FIELDS) -> Table:
    """CSV, TSV, xlsx or JSON Lines, with every cell as text."""
    is_json = not {".json", ".jsonl"}.isdisjoint(path.suffixes)
    if not is_json and not opening_text(path, 4096).startswith(("{", "[")):
        return read_table(path, notify, expected)
    records = list(read_json_lines(path, dict[str, Any], notify))
    titles = dict.fromkeys(key for _, record in records for key in record)
    if len(records) * len(titles) > MAX_TABLE_CELLS:
        raise too_many_cells(path.name)
    rows = [
        Row(line=int(origin.rpartition(" ")[2]), cells=[_text(record.get(key)) for key in titles])
        for origin, record in records
    ]
    unit = records[0][0].rsplit(" ", 2)[1] if records else "line"
    return Table(name=path.name, header=list(titles), rows=rows, unit=unit)


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def chosen_columns(table: Table, columns: Mapping[str, str]) -> dict[str, int]:
    """The place of each column that `--column` names."""
    places = {}
    for field, title in columns.items():
        if title and (place := table.find(title)) is not None:
            places[field] = place
        elif title:
            raise InputError(
                f"{table.name} has no column {title!r:.60}, which --column gives for {field}. "
                f"Its columns are: {some_of(table.header, 30)}."
            )
    return places


def image_table(path: Path, table: Table, columns: Mapping[str, str]) -> ImageTable:
    """A column that is named as a field gives that field, unless `columns` says otherwise."""
    places = chosen_columns(table, columns)
    for field, place in _named_columns(table).items():
        # One text can be both the prompt and the sentence.
        used = [at for name, at in places.items() if {name, field} != {"prompt", "sentence"}]
        if field not in columns and place not in used:
            places[field] = place
    records = [
        Record(
            table.where(row), {field: _value(field, row.cells[at]) for field, at in places.items()}
        )
        for row in table.rows
    ]
    return ImageTable(path, {field: table.header[at] for field, at in places.items()}, records)


def _value(field: str, cell: str) -> str:
    """pandas writes `NaN` where an image has no seed. In a name or a prompt, `NA` is just text."""
    return "" if field in ("seed", "dimension") and name_key(cell) in NO_ANSWER else cell


def _named_columns(table: Table) -> dict[str, int]:
    found = {
        field: at for field, titles in _TITLES.items() if (at := table.find(*titles)) is not None
    }
    if "prompt" not in found and "file_name" in table.header:
        captions = [at for at, key in enumerate(table.header) if key in _IMAGEFOLDER_PROMPTS]
        found |= {"prompt": captions[0]} if len(captions) == 1 else {}
    # In the release's files, the column `scenario` holds the sentence, and not the id.
    if "sentence" not in found and (place := table.find("scenario")) is not None:
        has_id = "sample_id" in found or found["scenario"] != place
        if has_id or holds_sentences(row.cells[place] for row in table.rows):
            found = {field: at for field, at in found.items() if at != place} | {"sentence": place}
    return found


def holds_sentences(cells: Iterable[str]) -> bool:
    # Chinese and Thai put no spaces between words, so their length counts instead.
    wordy = [
        len(cell.split()) >= _WORDS_OF_A_SENTENCE or (len(cell) > 5 and max(cell) > "\u0dff")
        for cell in islice(cells, 200)
    ]
    return 2 * sum(wordy) > len(wordy)


def is_decisions(table: Table) -> bool:
    return {"orientation", "supported"} <= set(map(column_key, table.header))


class ImageFinder:
    """Finds the images that a table's cell names, among those that an import was given."""

    def __init__(self, images: Sequence[FoundImage]) -> None:
        self._by_path = {image.path: image for image in images}
        self._by_name: dict[str, list[tuple[str, FoundImage]]] = defaultdict(list)
        for image in images:
            whole = path_key(image.path.as_posix())
            for path in dict.fromkeys([whole, whole.rpartition(".")[0] or whole]):
                self._by_name[path.rpartition("/")[2]].append((path, image))

    def find(self, cell: str, folder: Path) -> list[FoundImage]:
        """The one at that path from `folder`, or else those whose own path ends with it."""
        if exact := self._by_path.get(existing_path(folder, cell)):
            return [exact]
        asked = path_key(cell)
        namesakes = self._by_name.get(asked.rpartition("/")[2], [])
        return [image for path, image in namesakes if path.endswith(asked)] or [
            # The cell may hold a whole path of another machine.
            image
            for _, image in namesakes
            if any(asked.endswith(name) for name in _keys(image))
        ]


def _keys(image: FoundImage) -> Iterator[str]:
    return map(path_key, image.names)


def path_key(path: str) -> str:
    """The same however a path is cased, composed or slashed. It starts with a slash."""
    parts = composed(path).strip().replace("\\", "/").casefold().split("/")
    return "".join(f"/{part}" for part in parts if part not in ("", ".", ".."))
