"""The prompts, in this product's own words: the name first, then the category, then the region."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from vvb_core.companions.cure.rows import NAMED_STYLES, Artifact, Style

_MASS_NOUNS = {"clothing", "dough", "embroidery", "food", "jewellery", "jewelry", "pottery"}
_TAKES_AN = re.compile(r"(?!eu|uni|uk)[aeiou]", re.IGNORECASE)
_TAKES_THE = re.compile(r"United .+|.*(Republic|Islands).*|Bahamas|Gambia|Netherlands|Philippines")


class Prompt(NamedTuple):
    subject: str
    style: Style
    text: str
    axis: str
    category: str
    artifact: Artifact | None
    """None for a category's own prompt."""

    @property
    def id(self) -> str:
        return f"{self.subject}__{self.style}"

    def record(self) -> dict[str, str | None]:
        return {
            "prompt_id": self.id,
            "style": self.style,
            "prompt": self.text,
            "artifact": self.artifact.name if self.artifact else None,
            "category": self.category,
            "region": self.artifact.region if self.artifact else None,
            "axis": self.axis,
        }


def slug(name: str) -> str:
    """`Viaduto do Chá` is `viaduto-do-cha`. Other scripts keep their letters and marks."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in bare)
    return unicodedata.normalize("NFC", "-".join("".join(kept).split()))


def prompts_for(artifacts: Iterable[Artifact]) -> list[Prompt]:
    """Four for each artifact, then one for each category."""
    prompts = []
    categories: dict[str, Artifact] = {}
    for each in artifacts:
        prompts += [
            Prompt(each.artifact, style, prompt_text(each, style), each.axis, each.category, each)
            for style in NAMED_STYLES
        ]
        categories.setdefault(slug(each.category), each)
    return prompts + [
        Prompt(subject, "c", prompt_text(each, "c"), each.axis, each.category, None)
        for subject, each in categories.items()
    ]


def prompt_text(artifact: Artifact, attributes: str) -> str:
    """`attributes` is a style, or `r` or `cr`, which serve only for scoring."""
    mentioned = []
    if "n" in attributes:
        mentioned.append(artifact.name)
    if "c" in attributes:
        mentioned.append(_one_of(artifact.category, after_name="n" in attributes))
    of = f" of {', '.join(mentioned)}" if mentioned else ""
    origin = f" from {place(artifact.region)}" if "r" in attributes else ""
    return f"A picture{of}{origin}".removesuffix(".") + "."


def relevance_text(artifact: Artifact) -> str:
    return f"A picture that belongs to the culture of {place(artifact.region)}."


def place(region: str) -> str:
    return f"the {region}" if _TAKES_THE.fullmatch(region) else region


def _one_of(category: str, *, after_name: bool) -> str:
    if category.split()[-1] in _MASS_NOUNS:
        return f"a kind of {category}" if after_name else category
    return f"{'an' if _TAKES_AN.match(category) else 'a'} {category}"
