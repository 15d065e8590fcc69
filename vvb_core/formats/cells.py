"""Values as people type them: `Yes` and `yes` are one, as are `1.0` and `1`, `0,5` and `0.5`."""

import json
import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from typing import Any

from vvb_core.errors import InputError

NO_ANSWER = frozenset({"", ".", "-", "na", "n/a", "n.a", "#n/a", "nan", "null", "skip", "skipped"})
NO_AND_YES = (
    *(("no", "yes"), ("n", "y"), ("false", "true"), ("0", "1"), ("否", "是"), ("nein", "ja")),
    *(("non", "oui"), ("no", "sí"), ("no", "si"), ("no", "sì"), ("não", "sim"), ("nao", "sim")),
    *(("nee", "ja"), ("нет", "да"), ("いいえ", "はい"), ("아니요", "예"), ("hayır", "evet")),
    # A spreadsheet writes true and false in its own language.
    *(("falsch", "wahr"), ("faux", "vrai"), ("falso", "verdadero"), ("falso", "verdadeiro")),
    *(("falso", "vero"), ("onwaar", "waar"), ("ложь", "истина")),
)
NO = frozenset(no for no, _ in NO_AND_YES)
YES = frozenset(yes for _, yes in NO_AND_YES)

_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,40})?|[.,]\d{1,40})(e[+-]?\d{1,2})?", re.ASCII)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_LIST_ENTRY = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")
_WORDS = ("None", "nan", "True", "False")


def column_key(title: str) -> str:
    """`Sample ID`, `sample-id` and `sampleId` are one column."""
    return re.sub(r"[\s_\-]+", "", title.casefold())


def name_key(text: str) -> str:
    """The same whatever the case, the spacing or the width of the letters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_key(text: str) -> str:
    """The same for every way of writing one label."""
    key = name_key(text).replace("−", "-")
    key = key.rstrip(".") or key
    if key[:1] in "[(" and len(entries := list_in(key) or ()) > 1:
        numbers = [str(entry) for entry in entries]
        if all(map(_NUMBER.fullmatch, numbers)):
            return f"[{' '.join(map(label_key, numbers))}]"
    if not _NUMBER.fullmatch(key) or _THOUSANDS_OR_DECIMAL.fullmatch(key):
        return key
    return f"{Decimal(key.replace(',', '.')).normalize() + 0:f}"


def as_number(text: str) -> float | None:
    """None if it is no number, or if it could be either of two, as `1,250` could."""
    key = label_key(text)
    return float(key) if re.fullmatch(r"-?\d{1,120}(\.\d+)?", key, re.ASCII) else None


def as_yes_or_no(text: str) -> bool | None:
    key = label_key(text)
    return key in YES if key in YES or key in NO else None


def is_missing_code(number: float) -> bool:
    """Whether surveys use this number for no answer, as they do -99, 999, 98 and 77."""
    return bool(re.fullmatch(r"-(\d)\1+|-?9+[6-9]|([5-8])\2+", f"{number:g}"))


def read_number(text: str, where: str) -> float | None:
    """None for an empty cell. `where` names the file, the line and the column."""
    if (number := as_number(text)) is not None or name_key(text) in NO_ANSWER:
        return number
    if _THOUSANDS_OR_DECIMAL.fullmatch(text.strip()):
        raise InputError(
            f"{where}: {text} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write it one of those two ways."
        )
    raise InputError(f"{where}: {text!r:.60} is not a number. Write it like 3 or 0.25.")


def list_in(cell: str) -> list[Any] | None:
    """The list that a cell holds, as JSON, Python or NumPy writes one. None if it holds none."""
    if cell[:1] + cell[-1:] not in ("[]", "()"):
        return None
    with suppress(ValueError, RecursionError):
        return list(json.loads(f"[{cell[1:-1]}]"))
    entries = _LIST_ENTRY.findall(cell[1:-1])
    if not all(
        entry[0] in "'\"" or _NUMBER.fullmatch(entry) or entry in _WORDS for entry in entries
    ):
        return None
    return [None if entry in ("None", "nan") else entry.strip("'\"") for entry in entries]
