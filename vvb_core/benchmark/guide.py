"""Plain-language cards for the six dimensions, in each language of the reviewer's interface."""

from functools import cache

import msgspec

from vvb_core.resources import DATA


class OrientationCard(msgspec.Struct, frozen=True):
    name: str
    meaning: str


class DimensionCard(msgspec.Struct, frozen=True):
    name: str
    question: str
    orientations: dict[str, OrientationCard]
    not_enough: str
    confusions: str


class Guide(msgspec.Struct, frozen=True):
    rules: tuple[str, ...]
    dimensions: dict[str, DimensionCard]


@cache
def load_guide(language: str = "en") -> Guide:
    return msgspec.json.decode((DATA / "guide" / f"{language}.json").read_bytes(), type=Guide)
