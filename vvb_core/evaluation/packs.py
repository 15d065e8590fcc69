"""Prompt packs: ours, or those of a materials folder, which are the authors' or edited ones."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.evaluation.schemas import proposal_schema, verification_schema
from vvb_core.formats.json_files import check_shape, parse_json
from vvb_core.formats.materials import read_materials
from vvb_core.formats.release import METHOD_KEYS, digest
from vvb_core.formats.text import Notify
from vvb_core.providers.schemas import Schema
from vvb_core.providers.templates import Template
from vvb_core.resources import DATA

# How the SHA-256 of each file of the release begins.
_RELEASED = {
    "scenario_proposal.prompt.md": "e82cba3ef755",
    "scenario_proposal.schema.json": "4c624ee6b1dc",
    "image_proposal.prompt.md": "8a1d1a650692",
    "image_proposal.schema.json": "bf89051fabc6",
    "scenario_verification.prompt.md": "9056c9e30357",
    "scenario_verification.schema.json": "6468611ffe7d",
    "image_verification.prompt.md": "936a2b360415",
    "image_verification.schema.json": "383379c84d73",
}


@dataclass(frozen=True)
class Stage:
    name: str
    template: Template
    schema: Schema

    def prompt(self, sentence: str, candidates: str = "") -> tuple[str, ...]:
        return self.template.filled(
            CANONICAL_PROMPT_CORE=sentence,
            SCENARIO_CANDIDATES=candidates,
            IMAGE_CANDIDATES=candidates,
        )


@dataclass(frozen=True)
class Pack:
    name: str
    """`vvb`, `authors`, or `custom` for materials that are neither."""
    stages: dict[str, Stage]

    def proposal(self, method: Method) -> Stage:
        return self.stages[f"{METHOD_KEYS[method]}_proposal"]

    def verification(self, method: Method) -> Stage:
        return self.stages[f"{METHOD_KEYS[method]}_verification"]

    @property
    def description(self) -> dict[str, object]:
        hashes = {
            name: digest([each.template.pieces, each.schema]) for name, each in self.stages.items()
        }
        return {"pack": self.name, "stages": hashes}


def own_pack() -> Pack:
    """What all stages share comes first and what varies last, so that prompt caches hit."""
    stages = {}
    for method in METHODS:
        schemas = {"proposal": proposal_schema, "verification": verification_schema}
        for step, schema_of in schemas.items():
            name = f"{METHOD_KEYS[method]}_{step}"
            files = (DATA / "prompts" / f"{part}.md" for part in ("values", step, name))
            text = "\n".join(file.read_text(encoding="utf-8") for file in files)
            stages[name] = _stage(name, text, schema_of(method))
    return Pack("vvb", stages)


def materials_pack(folder: Path, notify: Notify) -> Pack:
    files = read_materials(folder, (f"annotation/{name}" for name in _RELEASED), notify)
    named = dict(zip(_RELEASED, files.values(), strict=True))
    texts = {name: each.text for name, each in named.items()}
    stages = {}
    for name in (each.removesuffix(".prompt.md") for each in _RELEASED if each.endswith(".md")):
        file = f"{name}.schema.json"
        schema = check_shape(parse_json(texts[file], file, notify), dict[str, Any], file)
        stages[name] = _stage(name, texts[f"{name}.prompt.md"], schema)
    hashes = {name: each.released_sha256 or "" for name, each in named.items()}
    if not any(hashes.values()):
        ours = own_pack()
        return ours if stages == ours.stages else Pack("custom", stages)
    altered = [name for name, sha256 in hashes.items() if not sha256.startswith(_RELEASED[name])]
    if altered:
        notify(
            f"{len(altered)} of the 8 prompt and schema files in {folder.name} are not the "
            "released ones, so the pack is recorded as custom."
        )
    return Pack("custom" if altered else "authors", stages)


def own_materials() -> dict[str, str]:
    """Our prompts and schemas, by their names in a materials folder."""
    texts = {}
    for name, stage in own_pack().stages.items():
        texts[f"annotation/{name}.prompt.md"] = "".join(stage.template.pieces)
        texts[f"annotation/{name}.schema.json"] = json.dumps(stage.schema, indent=2) + "\n"
    return texts


def _stage(name: str, text: str, schema: Schema) -> Stage:
    method_key, step = name.split("_")
    candidates = [f"{method_key.upper()}_CANDIDATES"] if step == "verification" else []
    template = Template.of(text, f"{name}.prompt.md", ["CANONICAL_PROMPT_CORE", *candidates])
    return Stage(name, template, schema)
