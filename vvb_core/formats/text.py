"""The one way that outside files become text: size limits, gzip, encodings, broken characters."""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.limits import MAX_FILE_BYTES

Notify = Callable[[str], None]
"""Receives a sentence about something that was mended or left out on the way in."""

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 24
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_bytes(path: Path, *, first: int | None = None) -> bytes:
    """A file's content, unpacked if it is gzipped; or only its `first` bytes."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == _GZIP_MAGIC
            stream = gzip.GzipFile(fileobj=file) if packed else file
            if first is not None:
                return stream.read(first)
            if not packed:
                _check_size(path, path.stat().st_size)
                return stream.read()
            # Measured before it is kept, so that a gzip bomb is refused in bounded memory.
            head = stream.read(_CHUNK)
            size = len(head)
            while chunk := stream.read(_CHUNK):
                size += len(chunk)
                _check_size(path, size)
            if size == len(head):
                return head
            stream.seek(0)
            return stream.read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path.name} is a damaged or unfinished gzip file ({error}). Copy it again."
        ) from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path.name} holds more than the limit of {MAX_FILE_BYTES / 1e9:g} GB. "
            "Split it into smaller files."
        )


def read_text(path: Path, notify: Notify) -> str:
    return decode(read_bytes(path), path.name, notify)


def decode(data: bytes, name: str, notify: Notify) -> str:
    """Text from UTF-8, UTF-16 or UTF-32; else from GB18030 or Windows-1252, with a notice."""
    encoding = unicode_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and (legacy := _legacy_encoding(data)):
            notify(f"{name} is not UTF-8; it was read as {legacy}. Check its non-English text.")
            return data.decode(legacy)
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is not valid {encoding.removesuffix('-sig').upper()}. "
            "Save the file as UTF-8."
        ) from error


def unicode_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def _legacy_encoding(data: bytes) -> str | None:
    """The encoding that Excel on Chinese or Western Windows would have used, if one fits."""
    as_utf8 = data.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken > 2 * broken:
        return None  # Mostly sound UTF-8: a damaged file, not another encoding.
    # Accented letters stand alone among ASCII; Chinese, Thai or Cyrillic text comes in runs.
    western = not re.search(rb"[\x80-\xff]{4}", data)
    for encoding in ("Windows-1252", "GB18030") if western else ("GB18030",):
        try:
            data.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return None


def without_broken_characters(text: str) -> str:
    """Half an emoji cannot be stored or exported, so it becomes the replacement character."""
    return _SURROGATE.sub("\ufffd", text)
