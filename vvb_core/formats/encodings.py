"""Which encoding a file was saved in."""

import codecs
import re
from collections.abc import Callable, Iterable

from vvb_core.errors import InputError

Blocks = Callable[[], Iterable[bytes]]
"""Gives a file's bytes from its start, each time that it is called."""

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Accented letters stand among ASCII ones. Chinese comes in runs, or as a word of one character.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|(?<![A-Za-z\x80-\xff])[\xb0-\xf7][\xa1-\xfe](?![A-Za-z\x80-\xff])"
)


def encoding_of(blocks: Blocks, name: str, notify: Callable[[str], None]) -> str:
    """UTF-8, UTF-16 or UTF-32; else GB18030 or Windows-1252, with a notice."""
    encoding = unicode_encoding(next(iter(blocks()), b""))
    if _fits(blocks, encoding):
        return encoding
    if encoding == "utf-8" and (legacy := _legacy_encoding(blocks)):
        notify(f"{name} is not UTF-8; it was read as {legacy}. Check its non-English text.")
        return legacy
    raise InputError(
        f"{name}, line {_faulty_line(blocks, encoding)}: the text is not valid "
        f"{encoding.removesuffix('-sig').upper()}. Save the file as UTF-8."
    )


def unicode_encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if len(head) >= 2 and (head[0] == 0) != (head[1] == 0):
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8"


def _fits(blocks: Blocks, encoding: str) -> bool:
    try:
        for _ in codecs.iterdecode(blocks(), encoding):
            pass
    except UnicodeError:
        return False
    return True


def _faulty_line(blocks: Blocks, encoding: str) -> int:
    line = 1
    for text in codecs.iterdecode(blocks(), encoding, "replace"):
        sound, fault, _ = text.partition("\ufffd")
        line += sound.count("\n")
        if fault:
            break
    return line


def _legacy_encoding(blocks: Blocks) -> str | None:
    """The encoding that Excel on Chinese or Western Windows would have used, if one fits."""
    beyond_ascii = broken = 0
    for text in codecs.iterdecode(blocks(), "utf-8", "replace"):
        beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
        broken += text.count("\ufffd")
    if beyond_ascii > 3 * broken:
        return None  # Mostly sound UTF-8: a damaged file, not another encoding.
    western = not any(map(_NOT_WESTERN.search, blocks()))
    likely = ("Windows-1252", "GB18030") if western else ("GB18030",)
    return next((encoding for encoding in likely if _fits(blocks, encoding)), None)
