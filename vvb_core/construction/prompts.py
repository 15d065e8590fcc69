"""The prompts of construction: ours, or those of a materials folder."""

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
    """`vvb`, `authors`, or `custom` for materials that are neither."""
    template: Template
    has_our_form: bool = True
    """Our prompt for translation is told its languages. The authors' has three of its own."""


def load_prompt(stage: Stage, materials: Path | None, notify: Notify) -> StagePrompt:
    released, ours = _RELEASED[stage], _own_text(stage)
    text, sha256 = ours, None
    if materials:
        text, sha256 = read_materials(materials, [released.file], notify)[released.file]
    if sha256 is None:
        names = [*released.placeholders, *(["LANGUAGES"] if stage == "translation" else [])]
        template = Template.of(text, released.file, names)
        return StagePrompt(pack="vvb" if text == ours else "custom", template=template)
    is_released = sha256.startswith(released.sha256_begins)
    if not is_released:
        notify(f"{released.file} is not the released one, so the pack is recorded as custom.")
    return StagePrompt(
        pack="authors" if is_released else "custom",
        template=Template.of(text, released.file, released.placeholders),
        has_our_form=False,
    )


def own_materials() -> dict[str, str]:
    """Our prompts, by their names in a materials folder."""
    return {released.file: _own_text(stage) for stage, released in _RELEASED.items()}


def _own_text(stage: Stage) -> str:
    # Screeners get the judges' own definitions, so that both mean the same by an orientation.
    parts = [*(["values"] if stage == "screening" else []), f"construction/{stage}"]
    return "\n".join((DATA / "prompts" / f"{part}.md").read_text("utf-8") for part in parts)
