"""The files of a report: what a page offers, and what `--out` writes."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple


class ReportFile(NamedTuple):
    name: str
    title: str
    content: Callable[[], bytes]


def contents_of(files: Iterable[ReportFile]) -> dict[str, bytes]:
    """Makes every file, for `Destination.write_folder`."""
    return {file.name: file.content() for file in files}


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
