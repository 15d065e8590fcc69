"""Recognising each input by its content, inside folders and zip files too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from vvb_core.benchmark.samples import ID_GRAMMAR
from vvb_core.errors import InputError
from vvb_core.formats.archives import ZIP_SIGNATURE, unpack
from vvb_core.formats.cells import column_key
from vvb_core.formats.run_folder import RUN_FILE
from vvb_core.formats.text import opening_text, read_bytes
from vvb_core.importing.paths import walk
from vvb_core.progress import Progress
from vvb_core.store.backup import CONTENTS as BACKUP_CONTENTS
from vvb_core.store.pixels import has_image_signature

_HEAD_BYTES = 1 << 16
_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_PARTS_OF_A_RUN = (
    *(RUN_FILE, "status.json", "votes.jsonl", "counts.csv"),
    *("annotations", "banks", "records"),
)
_KEY = re.compile(r'"([\w -]+)"\s*:')
_ACCEPTED = (
    "vvb imports scenarios.jsonl, manifest.jsonl, votes.json.gz, a run folder, and images named "
    f"{ID_GRAMMAR}, alone, in a folder or in a zip file."
)


@dataclass
class Inputs:
    scenarios: list[Path] = field(default_factory=list)
    manifests: list[Path] = field(default_factory=list)
    votes: list[Path] = field(default_factory=list)
    runs: list[Path] = field(default_factory=list)
    images: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, (self.scenarios, self.manifests, self.votes, self.runs, self.images)))


def discover(paths: Iterable[Path], scratch: Path, progress: Progress) -> Inputs:
    """Zip files are unpacked into `scratch`."""
    inputs = Inputs()
    for number, path in enumerate(dict.fromkeys(paths)):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        before = len(inputs)
        if path.is_dir():
            _search(path, inputs)
        elif path.name == RUN_FILE:
            inputs.runs.append(path.parent)
        elif read_bytes(path, first=4) == ZIP_SIGNATURE:
            unpacked = scratch / str(number) / path.stem
            unpack(path, unpacked, progress)
            if (unpacked / BACKUP_CONTENTS).exists():
                raise InputError(f"{path.name} is a backup. Use `vvb restore`, with a new folder.")
            _search(unpacked, inputs)
        else:
            _recognise(path, inputs, asked_for=True)
        if len(inputs) == before:
            fault = "is empty" if _is_empty(path) else "holds nothing that can be imported"
            raise InputError(f"{path.name} {fault}. {_ACCEPTED}")
    return inputs


def _is_empty(path: Path) -> bool:
    return not any(path.iterdir()) if path.is_dir() else not read_bytes(path, first=4096).strip()


def _search(top: Path, inputs: Inputs) -> None:
    for folder, subfolders, names in walk(top):
        parts_of_run = _PARTS_OF_A_RUN if RUN_FILE in names else ()
        if parts_of_run:
            inputs.runs.append(folder)
        subfolders[:] = [name for name in subfolders if name not in parts_of_run]
        for name in names:
            if name not in parts_of_run:
                _recognise(folder / name, inputs, asked_for=False)


def _recognise(path: Path, inputs: Inputs, *, asked_for: bool) -> None:
    # By name first, so that a damaged image is reported instead of being passed over.
    if path.suffix.lower() in _IMAGE_SUFFIXES:
        inputs.images.append(path)
        return
    head = read_bytes(path, first=16) if path.is_file() else b""
    if has_image_signature(head):
        inputs.images.append(path)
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
    elif (
        "scenarioid" in keys and (text[0] == "{" or "scenario" in keys)
    ) or name == "scenarios.jsonl":
        inputs.scenarios.append(path)
    else:
        inputs.passed_over.append(path)
