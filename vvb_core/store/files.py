"""Writing a file so that a crash leaves the old one or the new one, never part of either."""

import math
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def whole_file(path: Path, *, durable: bool = False, private: bool = False) -> Iterator[BinaryIO]:
    """`durable` also survives a power cut, at the cost of a flush; caches do without."""
    with whole_path(path, private=private) as partial, partial.open("wb") as file:
        yield file
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def whole_path(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Where to write what takes the name `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:80]}.{secrets.token_hex(4)}.partial")
    try:
        if private:
            partial.touch(mode=0o600)
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, *, durable: bool = False) -> None:
    with whole_file(path, durable=durable) as file:
        file.write(data)


def clear_partials(folder: Path, stem: str = "", *, written_before: float = math.inf) -> None:
    """Deletes what killed runs left of such files.

    The caller must be their only writer, or else give a time before any living writer began.
    """
    for partial in folder.glob(f".{stem}*.partial*"):
        with suppress(FileNotFoundError):
            if partial.stat().st_mtime < written_before:
                partial.unlink()
