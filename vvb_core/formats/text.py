"""The one way that outside files become text: size limits, gzip, encodings, broken characters."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import webencodings

from vvb_core.errors import InputError
from vvb_core.limits import MAX_FILE_BYTES, MAX_LINE_BYTES
from vvb_core.resources import DATA

Notify = Callable[[str], None]
"""Receives a sentence about something that was mended or left out on the way in."""

COMMON_ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western European",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "shift_jis": "Japanese",
    "euc-kr": "Korean",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "macintosh": "Western European, from a Mac",
    "utf-16le": "UTF-16",
}
"""What a page offers to choose from, each with the languages that it is used for."""

_encoding = ContextVar("encoding", default=webencodings.UTF8)
_PIECE_BYTES = 1 << 18
_GZIP_MAGIC = b"\x1f\x8b"
_SURROGATE = re.compile("[\ud800-\udfff]")


class EncodingError(InputError):
    """The bytes are not text in the encoding that they were read with."""


@contextmanager
def decoding_as(name: str | None) -> Iterator[None]:
    """Within this, and in this thread, text files with no byte order mark are read in `name`."""
    token = _encoding.set(_named_encoding(name) if name else _encoding.get())
    try:
        yield
    finally:
        _encoding.reset(token)


def _named_encoding(name: str) -> webencodings.Encoding:
    """By its name on the web, such as `windows-874`, or in Python, such as `cp874`."""
    if on_the_web := webencodings.lookup(name):
        return on_the_web
    try:
        "a".encode(name)  # Unlike codecs.lookup, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding named {name!r}. Give --encoding one such as "
            f"{', '.join(list(COMMON_ENCODINGS)[1:5])}."
        ) from None
    return webencodings.Encoding(name, codecs.lookup(name))


def read_bytes(path: Path, *, first: int | None = None) -> bytes:
    """A file's content, unpacked if it is gzipped; or only its `first` bytes."""
    if first is None:
        return _whole(path, breaks=None)
    with _opened(path) as stream:
        return stream.read(first)


def read_text(path: Path) -> str:
    # A JSON document may be one line, but it has a quotation mark in every record.
    data = _whole(path, breaks=b'\n\r"')
    return "".join(_decoded(lambda: [data], path.name, _encoding_of(path)))


def read_lines(path: Path) -> Iterator[str]:
    """Each line with its own ending, from a file that need not fit in memory."""
    for _ in text_pieces(path):  # A fault is found before anything is done with the first line.
        pass
    return lines_of(text_pieces(path), path.name)


def text_pieces(path: Path, most_bytes: int = MAX_FILE_BYTES) -> Iterator[str]:
    """A file's text in pieces that may end anywhere."""

    def pieces() -> Iterator[bytes]:
        for block in _blocks(path, b'\n\r"', most_bytes):
            yield from (block[at : at + _PIECE_BYTES] for at in range(0, len(block), _PIECE_BYTES))

    return _decoded(pieces, path.name, _encoding_of(path))


def lines_of(pieces: Iterable[str], name: str) -> Iterator[str]:
    """The lines in pieces of text, each with its own ending."""

    def batches() -> Iterator[list[str]]:
        unfinished: list[str] = []
        for piece in pieces:
            unfinished.append(piece)
            if "\n" in piece or "\r" in piece:
                *lines, last = io.StringIO("".join(unfinished), newline="").readlines()
                unfinished = [last]
                yield lines
            elif sum(map(len, unfinished)) > MAX_LINE_BYTES:
                raise _line_too_long(name)
        yield io.StringIO("".join(unfinished), newline="").readlines()

    return chain.from_iterable(batches())


def decode(data: bytes, name: str) -> str:
    """Bytes that a program wrote, so UTF-8 whatever the user's own files are in."""
    return "".join(_decoded(lambda: [data], name, webencodings.UTF8))


def _encoding_of(path: Path) -> webencodings.Encoding:
    return webencodings.UTF8 if path.is_relative_to(DATA) else _encoding.get()


def _decoded(
    pieces: Callable[[], Iterable[bytes]], name: str, encoding: webencodings.Encoding
) -> Iterator[str]:
    try:
        if encoding.codec_info.name.startswith("utf-32"):  # The web takes its mark for UTF-16's.
            texts = codecs.iterdecode(pieces(), encoding.name)
        else:
            texts = webencodings.iter_decode(pieces(), encoding, errors="strict")[0]
        for text in texts:
            if "\0" in text:  # Valid UTF-8, but what UTF-16 or a binary file looks like in it.
                raise UnicodeError
            yield text
    except UnicodeError:
        texts, used = webencodings.iter_decode(pieces(), encoding, errors="replace")
        raise EncodingError(
            f"{name}, line {_first_faulty_line(texts)} is not {used.name.upper()} text. Save the "
            "file as UTF-8, or name its encoding with --encoding, such as windows-1252 or gb18030."
        ) from None


def _first_faulty_line(texts: Iterable[str]) -> int:
    line = 1
    for text in texts:
        sound, *rest = re.split("[\0\ufffd]", text, maxsplit=1)
        line += sound.count("\n") or sound.count("\r")
        if rest:
            break
    return line


def is_utf8_or_packed(data: bytes) -> bool:
    """Whether an upload needs no encoding named: it decodes as it is, or is a zip or gzip file."""
    if data.startswith((_GZIP_MAGIC, b"PK\x03\x04")):
        return True
    try:
        decode(data, "")
    except EncodingError:
        return False
    return True


def telling_lines(data: bytes, encoding: str, most: int = 5) -> list[str]:
    """The first lines that hold more than ASCII, by which a person can tell the right encoding."""
    lines = webencodings.decode(data, _named_encoding(encoding))[0].splitlines()
    telling = list(islice((line for line in lines if not line.isascii()), most))
    return [line[:200].replace("\0", "\ufffd") for line in telling or lines[:most]]


def without_broken_characters(text: str) -> str:
    """Half an emoji cannot be stored or exported, so it becomes the replacement character."""
    return _SURROGATE.sub("\ufffd", text)


def _whole(path: Path, breaks: bytes | None) -> bytes:
    """Measured before it is kept, so that a gzip bomb is refused in bounded memory."""
    blocks = iter(_blocks(path, breaks))
    head = next(blocks, b"")
    rest = sum(map(len, blocks))
    return read_bytes(path, first=len(head) + rest) if rest else head


def _blocks(path: Path, breaks: bytes | None, most: int = MAX_FILE_BYTES) -> Iterable[bytes]:
    """`breaks` are bytes of which every full block must hold one."""
    with _opened(path) as stream:
        size, stored = 0, path.stat().st_size
        while block := stream.read(MAX_LINE_BYTES):
            size += len(block)
            if max(size, stored) > most:
                limit = f"{most / 1e9:g} GB" if most >= 1e9 else f"{most / 1e6:g} MB"
                raise InputError(
                    f"{path.name} holds more than the limit of {limit}. "
                    "Split it into smaller files."
                )
            if breaks and len(block) == MAX_LINE_BYTES and not any(b in block for b in breaks):
                raise _line_too_long(path.name)
            yield block


def _line_too_long(name: str) -> InputError:
    return InputError(
        f"{name} has a line over the limit of {MAX_LINE_BYTES / 1e6:g} MB. "
        "Check that it is the right file."
    )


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
    text: str = webencodings.decode(read_bytes(path, first=size), _encoding_of(path), "ignore")[0]
    return text.lstrip()
