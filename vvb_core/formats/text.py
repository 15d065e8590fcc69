"""The one way that outside files become text: size limits, gzip, encodings, broken characters."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from vvb_core.errors import InputError
from vvb_core.formats.encodings import encoding_of, unicode_encoding
from vvb_core.limits import MAX_FILE_BYTES, MAX_LINE_BYTES

Notify = Callable[[str], None]
"""Receives a sentence about something that was mended or left out on the way in."""

_GZIP_MAGIC = b"\x1f\x8b"
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_bytes(path: Path, *, first: int | None = None) -> bytes:
    """A file's content, unpacked if it is gzipped; or only its `first` bytes."""
    if first is None:
        return _whole(path, breaks=None)
    with _opened(path) as stream:
        return stream.read(first)


def read_text(path: Path, notify: Notify) -> str:
    # A JSON document may be one line, but it has a quotation mark in every record.
    return decode(_whole(path, breaks=b'\n\r"'), path.name, notify)


def read_lines(path: Path, notify: Notify) -> Iterator[str]:
    """Each line with its own ending, from a file that need not fit in memory."""
    encoding = encoding_of(lambda: _blocks(path, breaks=b"\n\r"), path.name, notify)
    with _opened(path) as stream:
        yield from io.TextIOWrapper(stream, encoding, newline="")


def decode(data: bytes, name: str, notify: Notify) -> str:
    if data.isascii() and b"\0" not in data[:2]:
        return data.decode("ascii")
    return codecs.decode(data, encoding_of(lambda: [data], name, notify))


def without_broken_characters(text: str) -> str:
    """Half an emoji cannot be stored or exported, so it becomes the replacement character."""
    return _SURROGATE.sub("\ufffd", text)


def _whole(path: Path, breaks: bytes | None) -> bytes:
    """Measured before it is kept, so that a gzip bomb is refused in bounded memory."""
    blocks = iter(_blocks(path, breaks))
    head = next(blocks, b"")
    rest = sum(map(len, blocks))
    return read_bytes(path, first=len(head) + rest) if rest else head


def _blocks(path: Path, breaks: bytes | None) -> Iterable[bytes]:
    """`breaks` are bytes of which every full block must hold one."""
    with _opened(path) as stream:
        size, stored = 0, path.stat().st_size
        while block := stream.read(MAX_LINE_BYTES):
            size += len(block)
            if max(size, stored) > MAX_FILE_BYTES:
                raise InputError(
                    f"{path.name} holds more than the limit of {MAX_FILE_BYTES / 1e9:g} GB. "
                    "Split it into smaller files."
                )
            if breaks and len(block) == MAX_LINE_BYTES and not any(b in block for b in breaks):
                raise InputError(
                    f"{path.name} has a line over the limit of {MAX_LINE_BYTES / 1e6:g} MB. "
                    "Check that it is the right file."
                )
            yield block


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == _GZIP_MAGIC
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path.name} is a damaged or unfinished gzip file ({error}). Copy it again."
        ) from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error


def opening_text(path: Path, size: int) -> str:
    """The start of a file, for telling what kind it is. Bytes that are no text are dropped."""
    head = read_bytes(path, first=size)
    return head.decode(unicode_encoding(head), "ignore").lstrip()
