"""Writing a file so that a crash leaves the old one or the new one, never part of either."""

import os
import secrets
from pathlib import Path


def write_whole(path: Path, data: bytes, *, durable: bool = False) -> None:
    """`durable` also survives a power cut, at the cost of a flush; caches do without."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
