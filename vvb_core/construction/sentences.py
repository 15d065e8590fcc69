"""The form of a scenario's text, and of its id."""

import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import count

from vvb_core.errors import InputError
from vvb_core.formats.text import without_broken_characters

MAX_SENTENCE_CHARACTERS = 1000

_VERSION = re.compile(r"-v\d+$")
_STRAIGHT = str.maketrans("‘’“”‐‑–—", "''\"\"----")


def tidied(text: str) -> str:
    """On one line, and with no full stop: the template of a cue adds its own."""
    return " ".join(without_broken_characters(text).split()).rstrip(".。। ")


def checked_sentence(text: str, what: str) -> str:
    sentence = tidied(text)
    if not any(map(str.isalpha, sentence)):
        raise InputError(f"{what} has no words. Write some.")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"{what} is over {MAX_SENTENCE_CHARACTERS:,} characters. Shorten it.")
    return sentence


def is_quoted_from(sentence: str, quote: str) -> bool:
    """Whole words in their order. Case, spacing and the marks around the quote do not matter."""
    words = re.sub(r"^\W+|\W+$", "", _plain(quote))
    return bool(words and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", _plain(sentence)))


def free_ids(name: str, dimension: str, taken: Container[str]) -> Iterator[str]:
    ids = (f"{name}_{dimension.lower()}_{number:04}" for number in count(1))
    return (each for each in ids if each not in taken)


def next_version(scenario_id: str, taken: Container[str]) -> str:
    ids = (f"{first_version(scenario_id)}-v{number}" for number in count(2))
    return next(each for each in ids if each not in taken)


def first_version(scenario_id: str) -> str:
    return _VERSION.sub("", scenario_id)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_STRAIGHT).casefold().split())
