"""The files of a report: what a page offers, and what `--out` writes."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from vvb_core.errors import InputError
from vvb_core.store.files import write_whole


class ReportFile(NamedTuple):
    name: str
    title: str
    content: Callable[[], bytes]


def contents_of(files: Iterable[ReportFile]) -> dict[str, bytes]:
    """Makes every file, for `Destination.write_folder`."""
    return {file.name: file.content() for file in files}


def write_files(files: Iterable[ReportFile], folder: str | os.PathLike[str]) -> list[Path]:
    """Into one folder. All are made before the first is written."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The report is several files: name a folder.")
    contents = {folder / file.name: file.content() for file in files}
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
