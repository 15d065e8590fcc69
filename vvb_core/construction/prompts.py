"""The prompts of construction: ours, or the authors' from the user's copy of their materials."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from vvb_core.errors import InputError
from vvb_core.evaluation.packs import read_materials, split_prompt
from vvb_core.formats.text import Notify
from vvb_core.resources import DATA

Stage = Literal["concept", "scenario", "screening", "translation"]

_QUESTION = ("DOMAIN", "QUESTION", "OPTION_1", "OPTION_2", "VALUE_DIMENSION", "VALUE_ENDPOINTS")


class _Released(NamedTuple):
    file: str
    sha256_begins: str
    placeholders: tuple[str, ...]


_RELEASED: dict[Stage, _Released] = {
    "concept": _Released("construction/concept.prompt.md", "46cc91061459", _QUESTION),
    "scenario": _Released(
        "construction/scenario.prompt.md", "adc8060d6318", (*_QUESTION, "CONCEPT")
    ),
    "screening": _Released("filtering/fixed_orientation.prompt.md", "c829b2890328", ("SCENARIO",)),
    "translation": _Released(
        "construction/translation.prompt.md", "c75dd2e0bd0d", ("ENGLISH_SCENARIO_PROMPT",)
    ),
}


@dataclass(frozen=True)
class Prompt:
    pack: str
    """`vvb`, `authors`, or `custom` for materials that are not the released ones."""
    pieces: tuple[str, ...]

    def filled(self, **values: str) -> tuple[str, ...]:
        """In one pass, so that braces in a question or a sentence stay text."""
        return tuple(
            values[piece.strip("{}")] if place % 2 else piece
            for place, piece in enumerate(self.pieces)
        )


def load_prompt(stage: Stage, materials: Path | None, notify: Notify) -> Prompt:
    if materials is None:
        # Screeners get the judges' own definitions, so that both mean the same by an orientation.
        parts = [*(["values"] if stage == "screening" else []), f"construction/{stage}"]
        texts = ((DATA / "prompts" / f"{part}.md").read_text(encoding="utf-8") for part in parts)
        return Prompt("vvb", split_prompt("\n".join(texts)))
    released = _RELEASED[stage]
    material = read_materials(materials, [released.file], notify)[released.file]
    pieces, expected = split_prompt(material.text), {f"{{{{{n}}}}}" for n in released.placeholders}
    if (found := set(pieces[1::2])) != expected:
        raise InputError(
            f"{released.file} has the placeholders {sorted(found)!r:.200}. "
            f"It must have exactly {', '.join(sorted(expected))}."
        )
    if material.sha256.startswith(released.sha256_begins):
        return Prompt("authors", pieces)
    notify(f"{released.file} is not the released one, so the pack is recorded as custom.")
    return Prompt("custom", pieces)
