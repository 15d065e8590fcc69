"""Recognising each input by its content, inside folders and zip files too."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.formats.archives import ZIP_SIGNATURE, open_zip, unpack
from vvb_core.formats.cells import column_key
from vvb_core.formats.embedded_prompts import Embedded, read_embedded
from vvb_core.formats.run_folder import RUN_FILE
from vvb_core.formats.text import opening_text, read_bytes
from vvb_core.importing.layout import composed
from vvb_core.importing.paths import walk
from vvb_core.progress import Progress
from vvb_core.store.backup_file import CONTENTS as BACKUP_CONTENTS
from vvb_core.store.pixels import has_image_signature
from vvb_core.zips import ZIP_FAULTS

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".csv.gz", ".tsv.gz", ".jsonl.gz")
_HEAD_BYTES = 1 << 16
_MOST_NESTED_ZIPS = 2
_MOST_SWELLING = 5
_PARTS_OF_A_RUN = (
    *(RUN_FILE, "status.json", "votes.jsonl", "counts.csv"),
    *("annotations", "banks", "records"),
)
_KEY = re.compile(r'"([\w -]+)"\s*:')
_ACCEPTED = (
    "vvb imports JPEG, PNG, WebP and AVIF images, tables that list them, scenarios.jsonl, "
    "manifest.jsonl, votes.json.gz and run folders: alone, in a folder or in a zip file."
)


@dataclass(frozen=True)
class FoundImage:
    path: Path
    names: tuple[str, ...]
    """Its path below the folder that was given. In a zip of one folder, also with that folder."""

    @property
    def name(self) -> str:
        return self.names[0]

    @cached_property
    def embedded(self) -> Embedded:
        return read_embedded(self.path)


@dataclass
class Inputs:
    unpacked: Path
    """The folder into which zip files were unpacked."""
    folders: list[Path] = field(default_factory=list)
    """Those that were given, or that a given zip file was unpacked to."""
    scenarios: list[Path] = field(default_factory=list)
    manifests: list[Path] = field(default_factory=list)
    votes: list[Path] = field(default_factory=list)
    runs: list[Path] = field(default_factory=list)
    images: list[FoundImage] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)
    named_tables: list[Path] = field(default_factory=list)
    """Those of the tables that were given by themselves, and did not just lie in a folder."""
    passed_over: list[Path] = field(default_factory=list)

    def __len__(self) -> int:
        files = (self.scenarios, self.manifests, self.votes, self.runs, self.tables)
        return sum(map(len, files)) + len(self.images)

    def for_layout(self) -> "Inputs":
        """With flags, a manifest is a table like any other, unless votes depend on its ids."""
        if self.runs or self.votes or not self.manifests:
            return self
        tables, named = self.manifests + self.tables, self.manifests + self.named_tables
        return replace(self, manifests=[], tables=tables, named_tables=named)

    def within(self, path: Path) -> str:
        """How `--table` can name a file: by its path below the folder or zip file that holds it."""
        for folder in self.folders:
            if path.is_relative_to(folder):
                return path.relative_to(folder).as_posix()
        return path.name


def discover(paths: Iterable[Path], scratch: Path, progress: Progress) -> Inputs:
    """Zip files are unpacked into `scratch`."""
    search = _Search(Inputs(unpacked=scratch), progress)
    inputs = search.inputs
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        before = len(inputs)
        if path.is_dir():
            inputs.folders.append(path)
            search.folder(path, ("",), zips=0)
        elif path.name == RUN_FILE:
            inputs.runs.append(path.parent)
        elif read_bytes(path, first=4) == ZIP_SIGNATURE and not _looks_like_a_table(path):
            search.given_zip(path)
        else:
            _recognise(path, (path.name,), inputs, asked_for=True)
        if len(inputs) == before:
            fault = "is empty" if _is_empty(path) else "holds nothing that can be imported"
            raise InputError(f"{path.name} {fault}. {_ACCEPTED}")
    return inputs


def _is_empty(path: Path) -> bool:
    return not any(path.iterdir()) if path.is_dir() else not read_bytes(path, first=4096).strip()


def _looks_like_a_table(path: Path) -> bool:
    """Not the lock file that Excel keeps beside an open workbook."""
    return path.name.lower().endswith(_TABLE_SUFFIXES) and not path.name.startswith("~$")


class _Search:
    def __init__(self, inputs: Inputs, progress: Progress) -> None:
        self.inputs = inputs
        self._progress = progress
        self._numbers = count()

    def folder(self, top: Path, prefixes: tuple[str, ...], zips: int) -> None:
        """`prefixes` stand before the names of its images. `zips` says how many it lies in."""
        for folder, subfolders, names in walk(top):
            parts_of_run = _PARTS_OF_A_RUN if RUN_FILE in names else ()
            if parts_of_run:
                self.inputs.runs.append(folder)
            subfolders[:] = [name for name in subfolders if name not in parts_of_run]
            below = "".join(f"{part}/" for part in folder.relative_to(top).parts)
            places = [composed(prefix + below) for prefix in prefixes]
            for name in (name for name in names if name not in parts_of_run):
                if name.lower().endswith(".zip") and zips < _MOST_NESTED_ZIPS:
                    self._inner_zip(folder / name, places, zips)
                else:
                    known_as = tuple(place + composed(name) for place in places)
                    _recognise(folder / name, known_as, self.inputs, asked_for=False)

    def given_zip(self, path: Path) -> None:
        if _is_backup(path):
            raise InputError(f"{path.name} is a backup. Use `vvb restore`, with a new folder.")
        unpacked = self._unpacked(path)
        only = _only_folder(unpacked)
        self.inputs.folders.append(only or unpacked)
        self.folder(only or unpacked, ("", f"{only.name}/") if only else ("",), zips=1)

    def _inner_zip(self, path: Path, places: Iterable[str], zips: int) -> None:
        """It counts as a folder of its own name."""
        # Zip files in zip files could otherwise multiply the limit of each.
        is_swollen = zips and _unpacked_size(path) > _MOST_SWELLING * path.stat().st_size + 10**6
        if _is_backup(path) or is_swollen:
            self.inputs.passed_over.append(path)
            return
        unpacked = self._unpacked(path)
        only = _only_folder(unpacked)
        top = only if only and composed(only.name) == composed(path.stem) else unpacked
        self.folder(top, tuple(f"{place}{path.stem}/" for place in places), zips + 1)

    def _unpacked(self, path: Path) -> Path:
        folder = self.inputs.unpacked / str(next(self._numbers)) / path.stem
        unpack(path, folder, self._progress)
        return folder


def _only_folder(folder: Path) -> Path | None:
    entries = list(islice(folder.iterdir(), 2))
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else None


def _is_backup(path: Path) -> bool:
    with suppress(*ZIP_FAULTS), open_zip(path, path.name) as packed:
        return BACKUP_CONTENTS in packed.NameToInfo
    return False


def _unpacked_size(path: Path) -> int:
    with suppress(*ZIP_FAULTS), open_zip(path, path.name) as packed:
        return sum(entry.file_size for entry in packed.infolist())
    return 0


def _recognise(path: Path, names: tuple[str, ...], inputs: Inputs, *, asked_for: bool) -> None:
    # By name first, so that a damaged image is reported instead of being passed over.
    is_image = path.suffix.lower() in IMAGE_SUFFIXES
    head = read_bytes(path, first=64) if not is_image and path.is_file() else b""
    if is_image or has_image_signature(head):
        inputs.images.append(FoundImage(path=path, names=tuple(map(composed, names))))
        return
    text = opening_text(path, _HEAD_BYTES) if head else ""
    keys = set(map(column_key, _KEY.findall(text) if text.startswith(("{", "[")) else ()))
    # A file that is named like one of ours is read as one, so that its fault gets a line number.
    name = path.name.lower() if text and (asked_for or ".json" in path.name) else ""
    if keys & {"flaggedby", "endpoints", "assessments", "identity"}:
        inputs.passed_over.append(path)  # Removed scenarios, or a loose part of a run.
    elif ("rows" in keys and keys & {"verifierorder", "votes"}) or name.startswith("votes.json"):
        inputs.votes.append(path)
    elif ("sampleid" in keys and keys & {"image", "scenario"}) or name == "manifest.jsonl":
        inputs.manifests.append(path)
    elif name == "scenarios.jsonl" or (
        "scenarioid" in keys
        and (text[0] == "{" or "scenario" in keys)
        and keys.isdisjoint({"image", "filename", "prompt"})
    ):
        inputs.scenarios.append(path)
    elif text and (_looks_like_a_table(path) or (asked_for and keys)):
        inputs.tables.append(path)
        inputs.named_tables += [path] if asked_for else []
    else:
        inputs.passed_over.append(path)
