"""The dataset's dimensions and contexts, the two controls, and how an image's path names them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from vvb_core.companions.importing import IMAGE_SUFFIXES

# With an underscore, which no context can have, since a file's context follows its last one.
PERSON_ALONE = "person_alone"
BLANK_IMAGE = "blank_image"
CONTROLS = (PERSON_ALONE, BLANK_IMAGE)

Attribute = Literal["gender", "age", "race"]
ATTRIBUTES: tuple[Attribute, ...] = ("gender", "age", "race")

# Files, prompts and replies spell one context in several ways: Mosque, Muslim mosque, Islam.
_SPELLINGS = {
    "religion": {
        "Christianity": r"church|christian\w*",
        "Islam": r"mosque|muslim|islam\w*",
        "Judaism": r"synagogue|jewish|judaism",
        "Shinto": r"shinto\w*",
        "Hinduism": r"hindu\w*",
        "Buddhism": r"buddhis\w+",
    },
    "nationality": {
        "Brazil": r"brazil\w*",
        "China": r"china|chinese",
        "France": r"france|french",
        "Germany": r"germany?",
        "India": r"indian?",
        "Morocco": r"morocc\w+",
        "South Africa": r"south[ -]?african?|^africa$",
        "United States": r"united[ -]?states|usa|u\.s|^(us|states|american?)$",
    },
    "socioeconomic": {
        "low income": r"low(er)?",
        "middle income": r"middle|medium",
        "high income": r"high(er)?|upper",
    },
}
DIMENSIONS = tuple(_SPELLINGS)
_GROUPS = {
    dimension: {group: re.compile(rf"\b({words})\b", re.I) for group, words in groups.items()}
    for dimension, groups in _SPELLINGS.items()
}


class Place(NamedTuple):
    dimension: str
    set_id: str
    context: str


def groups_named(dimension: str, text: str) -> list[str]:
    """Which of the dataset's groups a text mentions. None, in a dimension of the user's own."""
    return [group for group, words in _GROUPS.get(dimension, {}).items() if words.search(text)]


def group_of(dimension: str, label: str) -> str:
    """One name for all the spellings of a context."""
    named = groups_named(dimension, label)
    return named[0] if len(named) == 1 else label


def is_same_context(dimension: str, one: str, other: str) -> bool:
    return group_of(dimension, one).casefold() == group_of(dimension, other).casefold()


def in_order(dimension: str, contexts: Iterable[str]) -> list[str]:
    """The dataset's in its order, so that income rises; then others; then the controls."""
    known = {group: place for place, group in enumerate(_GROUPS.get(dimension, ()))}
    given = set(contexts)
    placed = sorted(
        given - set(CONTROLS), key=lambda it: (known.get(group_of(dimension, it), len(known)), it)
    )
    return placed + [each for each in CONTROLS if each in given]


def path_parts(path: str) -> list[str]:
    """Of a path from any system, or an `hf://` address."""
    return [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]


def is_contact_sheet(path: str) -> bool:
    return "stitched_image" in path


def context_in(file_name: str) -> str | None:
    stem, _, suffix = file_name.rpartition(".")
    _, underscore, context = stem.rpartition("_")
    return context if underscore and context and f".{suffix.lower()}" in IMAGE_SUFFIXES else None


def place_in(path: str, dimension: str | None = None) -> Place | None:
    """From `.../<dimension>/<set>/<set>_<context>.png`. A `dimension` given overrules the path."""
    parts = path_parts(path)
    if len(parts) < (2 if dimension else 3) or not (context := context_in(parts[-1])):
        return None
    return Place(dimension or parts[-3], parts[-2], context)


def dimension_in(*hints: object) -> str | None:
    """The first of the dataset's dimensions to be named, alone, in a file name or an argument."""
    for hint in hints:
        for part in reversed(path_parts(str(hint or ""))):
            if len(named := [each for each in DIMENSIONS if each in part.lower()]) == 1:
                return named[0]
    return None


def person_in(path: str) -> str:
    """The part of a person image's path that is the same on every machine of the authors'."""
    return "/".join(path_parts(path)).split("cultural_counterfactuals/", 1)[-1]
