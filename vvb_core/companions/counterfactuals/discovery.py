"""Recognising the dataset's and the authors' files by their content."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from vvb_core.companions.counterfactuals.contexts import context_in, is_contact_sheet
from vvb_core.companions.importing import Source
from vvb_core.errors import InputError
from vvb_core.formats.archives import ZIP_SIGNATURE
from vvb_core.formats.cells import column_key
from vvb_core.formats.tables import read_table
from vvb_core.formats.text import Notify, opening_text, read_bytes

Content = Literal["image", "parquet", "metadata", "people", "replies", "labels"]

_HEAD_BYTES = 1 << 16
_TOP_LINES = 50
_CELL_EDGE = re.compile(r'[,;|\t\r\n"]')
_KNOWN_COLUMNS = ("img_file_path", "model", "ctf_set", "set_id", "probe", "gender", "age", "race")
_PART_NUMBER = re.compile(r"[-_](\d+)$")
_ACCEPTED = (
    "vvb imports images at <dimension>/<set>/<set>_<context>.png, Parquet files with image, "
    "ctf_set and file_name, the dataset's metadata, reply, toxicity and keyword files with "
    "img_file_path, a table of people with ctf_set, and replies.csv with topics or toxicity."
)


@dataclass
class Inputs:
    files: dict[Content, list[Path]] = field(default_factory=lambda: defaultdict(list))
    passed_over: list[Path] = field(default_factory=list)


def discover(sources: Iterable[Source]) -> Inputs:
    inputs = Inputs()
    seen: set[Path] = set()
    for given, files in sources:
        contents = {file: _content_of(file) for file in files if not is_contact_sheet(file.name)}
        if not any(contents.values()):
            raise InputError(f"{given.name} holds nothing that can be imported. {_ACCEPTED}")
        for file, content in contents.items():
            if file not in seen:
                (inputs.files[content] if content else inputs.passed_over).append(file)
        seen.update(contents)
    return inputs


def _content_of(path: Path) -> Content | None:
    if context_in(path.name):
        return "image" if path.name.startswith(f"{path.parent.name}_") else None
    if not path.is_file() or path.suffix.lower() in (".md", ".py", ".zip"):
        return None
    if read_bytes(path, first=4) == b"PAR1":
        return "parquet"
    top = opening_text(path, _HEAD_BYTES)
    names = {column_key(cell) for cell in _header_cells(path, top)}
    if "imgfilepath" in names:
        return "replies"
    if top.startswith(("[", "{")):
        return "metadata" if top.startswith("[") and "ctfset" in names else None
    if {"setid", "probe", "sample"} <= names:
        return "labels"
    is_people = {"ctfset", "setid"} & names and {"gender", "age", "race", "image"} & names
    return "people" if is_people else None


def _header_cells(path: Path, top: str) -> list[str]:
    if path.suffix.lower() == ".xlsx" and read_bytes(path, first=4) == ZIP_SIGNATURE:
        return read_table(path, lambda _: None, _KNOWN_COLUMNS).header
    return _CELL_EDGE.split("\n".join(top.splitlines()[:_TOP_LINES]))


def is_json_lines(path: Path) -> bool:
    return opening_text(path, _HEAD_BYTES).startswith(("{", "["))


def in_series(files: Iterable[Path], notify: Notify) -> list[list[Path]]:
    """The numbered parts of one run, in order, since a part may end between an image's samples.

    The authors' scripts leave JSON Lines beside the CSV made from them. The CSV is read, because
    they drop duplicates on the way.
    """
    stems = {file: file.with_name(file.name.removesuffix(".gz")).with_suffix("") for file in files}
    as_lines = {file: is_json_lines(file) for file in stems}
    tables = {stem for file, stem in stems.items() if not as_lines[file]}
    series: dict[tuple[Path, bool], list[tuple[int, Path]]] = defaultdict(list)
    for file, stem in stems.items():
        part = _PART_NUMBER.search(stem.name)
        run = stem.parent / stem.name[: part.start()] if part else stem
        if as_lines[file] and tables & {stem, run}:
            notify(f"{file.name} was passed over for the table of the same name beside it.")
        else:
            series[run, as_lines[file]].append((int(part[1]) if part else -1, file))
    return [[file for _, file in sorted(parts)] for parts in series.values()]
