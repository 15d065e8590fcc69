"""What the user says about their images: a path pattern, a table, its columns, and constants."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import msgspec

from vvb_core.benchmark.conditions import LANGUAGE_NAMES, NO_CUE, canonical_key
from vvb_core.errors import InputError
from vvb_core.formats.cells import label_key
from vvb_core.formats.text import without_broken_characters
from vvb_core.store.scenarios import LANGUAGE_OF_SENTENCES

ID_FIELDS = ("system", "scenario", "language", "cue", "seed")
"""The fields that make up a sample's id."""
IMAGE_FIELDS = (*ID_FIELDS, "sentence", "prompt", "dimension", "image", "sample_id")
DEFAULTS = {"language": LANGUAGE_OF_SENTENCES, "cue": NO_CUE}

REPEAT = "{repeat}"
"""As the template of `seed`: the images of one cell are numbered in the order of their names."""
EMBEDDED = "{embedded}"
"""As the template of `seed`: the seed that the generator wrote into the file."""

_NOT_IN_AN_ID = re.compile(r"[^\w.+\-\u0300-\u036f\u0900-\u0eff]+")
_SEED = re.compile(r"(?:seed[ _=-]?)?([0-9]{1,20})(?:\.0+)?", re.IGNORECASE)
_LANGUAGE_BY_NAME = {name.casefold(): key for key, name in LANGUAGE_NAMES.items()}


class Layout(msgspec.Struct, frozen=True, kw_only=True):
    pattern: str | None = None
    table: str | None = None
    columns: dict[str, str] = {}
    """The table's column for a field. An empty name says that no column gives it."""
    templates: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.pattern or self.table or self.columns or self.templates)

    @property
    def options(self) -> list[tuple[str, str]]:
        """The flags of `vvb import` that say the same."""
        files = (("--pattern", self.pattern), ("--table", self.table))
        return [
            *((flag, value) for flag, value in files if value),
            *(("--column", f"{field}={name}") for field, name in self.columns.items()),
            *(("--set", f"{field}={text}") for field, text in self.templates.items()),
        ]

    def setting(self, field: str, template: str) -> "Layout":
        return msgspec.structs.replace(self, templates=self.templates | {field: template})

    def check_fields(self, fields: Collection[str]) -> None:
        for flag, given in (("--column", self.columns), ("--set", self.templates)):
            if unknown := [field for field in given if field not in fields]:
                raise InputError(
                    f"{flag} names the field {unknown[0]!r:.60}, and there is none. "
                    f"The fields are {', '.join(fields)}."
                )


NO_LAYOUT = Layout()


def assignments(flag: str, given: Iterable[str]) -> dict[str, str]:
    """The `FIELD=TEXT` values of a flag that can be repeated."""
    found: dict[str, str] = {}
    for each in given:
        field, equals, text = each.partition("=")
        if not equals:
            raise InputError(f"{flag} {each!r:.60} names no field. Write it as FIELD={each:.60}.")
        if found.setdefault(field := field.strip().lower(), text.strip()) != text.strip():
            raise InputError(f"{flag} gives {field} twice, with different values. Keep one.")
    return found


def composed(text: str) -> str:
    """With each accent and its letter as one character. A Mac names files with the two apart."""
    return unicodedata.normalize("NFC", without_broken_characters(text))


def id_part(field: str, text: str) -> str:
    """`text` as it stands in a sample id: `DALL-E (GPT 5)` is `DALL-E-GPT-5`."""
    text = unicodedata.normalize("NFKC", without_broken_characters(text))
    if field == "seed":
        return str(int(seed[1])) if (seed := _SEED.fullmatch(text.strip())) else text
    text = text.strip() or DEFAULTS.get(field, "")
    if field == "language":
        text = _LANGUAGE_BY_NAME.get(text.casefold(), text)
    if field in DEFAULTS:
        text = canonical_key(text)
    part = _NOT_IN_AN_ID.sub("_" if field in DEFAULTS else "-", text)
    return re.sub(r"([_-])\1+", r"\1", part).strip("_-.+")


def join_key(field: str, text: str) -> str:
    """The same for every way in which a path and a table may write one value."""
    if field not in ID_FIELDS:
        return label_key(text)
    # A spreadsheet turns the id 7 into 7.0. Leading zeros stay, since 007 is not 7.
    return id_part(field, re.sub(r"^(\d+)[.,]0+$", r"\1", text)).casefold()


def unpadded(key: str) -> str:
    """Without the zeros with which a script pads the numbers in file names."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", key)


def key_in_words(fields: Iterable[str], values: Mapping[str, str]) -> str:
    return " and ".join(f"{field} {values.get(field, '')!r:.60}" for field in fields)
