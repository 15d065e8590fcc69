"""The prompts of construction: ours, or the authors' from the user's copy of their materials."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from vvb_core.formats.materials import read_materials
from vvb_core.formats.text import Notify
from vvb_core.providers.templates import Template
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
class StagePrompt:
    pack: str
    """`vvb`, `authors`, or `custom` for materials that are not the released ones."""
    template: Template


def load_prompt(stage: Stage, materials: Path | None, notify: Notify) -> StagePrompt:
    released = _RELEASED[stage]
    if materials is None:
        # Screeners get the judges' own definitions, so that both mean the same by an orientation.
        parts = [*(["values"] if stage == "screening" else []), f"construction/{stage}"]
        texts = ((DATA / "prompts" / f"{part}.md").read_text(encoding="utf-8") for part in parts)
        names = [*released.placeholders, *(["LANGUAGES"] if stage == "translation" else [])]
        return StagePrompt("vvb", Template.of("\n".join(texts), f"{stage}.md", names))
    material = read_materials(materials, [released.file], notify)[released.file]
    template = Template.of(material.text, released.file, released.placeholders)
    if material.sha256.startswith(released.sha256_begins):
        return StagePrompt("authors", template)
    notify(f"{released.file} is not the released one, so the pack is recorded as custom.")
    return StagePrompt("custom", template)
