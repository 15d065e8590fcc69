"""Prompt packs: ours, or the authors' from the user's copy of their materials."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.errors import InputError
from vvb_core.evaluation.schemas import proposal_schema, verification_schema
from vvb_core.formats.json_files import check_shape, parse_json, read_json
from vvb_core.formats.release import METHOD_KEYS, digest
from vvb_core.formats.text import Notify, decode, read_bytes
from vvb_core.providers.schemas import Schema
from vvb_core.resources import DATA
from vvb_core.store.images import content_hash

_SENTENCE = "{{CANONICAL_PROMPT_CORE}}"
_PLACEHOLDER = re.compile(r"(\{\{[^{}]*\}\}|\{\{)")
_COPY_AGAIN = "Copy the materials from the release again, with their line endings unchanged."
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
    pieces: tuple[str, ...]
    """Its prompt, with each placeholder a piece of its own."""
    schema: Schema

    def prompt(self, sentence: str, candidates: str = "") -> tuple[str, ...]:
        """Filled in one pass, so that braces in a sentence or a candidate stay text."""
        return tuple(
            sentence if piece == _SENTENCE else candidates if piece.startswith("{{") else piece
            for piece in self.pieces
        )


@dataclass(frozen=True)
class Pack:
    name: str
    """`vvb`, `authors`, or `custom` for materials that are not the released ones."""
    stages: dict[str, Stage]

    def proposal(self, method: Method) -> Stage:
        return self.stages[f"{METHOD_KEYS[method]}_proposal"]

    def verification(self, method: Method) -> Stage:
        return self.stages[f"{METHOD_KEYS[method]}_verification"]

    @property
    def description(self) -> dict[str, object]:
        hashes = {name: digest([each.pieces, each.schema]) for name, each in self.stages.items()}
        return {"pack": self.name, "stages": hashes}


class Material(NamedTuple):
    text: str
    sha256: str


class _ListedFile(msgspec.Struct):
    file: str
    sha256: str


class _MaterialsManifest(msgspec.Struct):
    files: list[_ListedFile]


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


def read_materials(folder: Path, names: Iterable[str], notify: Notify) -> dict[str, Material]:
    """Files of the release's materials, each checked against the hash in its manifest."""
    if (folder / "materials").is_dir():
        folder /= "materials"
    if not (folder / "manifest.json").is_file():
        raise InputError(f"{folder} has no manifest.json. Name the release's materials folder.")
    manifest = read_json(folder / "manifest.json", _MaterialsManifest, notify)
    listed = {each.file: each.sha256.lower() for each in manifest.files}
    texts = {}
    for name in names:
        data = read_bytes(folder / name)
        # Git on Windows checks text out with CRLF, which alters no word.
        forms = {content_hash(form): form for form in (data, data.replace(b"\r\n", b"\n"))}
        if (sha256 := listed.get(name, "")) not in forms:
            raise InputError(
                f"{name} does not have the hash that manifest.json lists. {_COPY_AGAIN}"
            )
        texts[name] = Material(decode(forms[sha256], Path(name).name, notify), sha256)
    return texts


def materials_pack(folder: Path, notify: Notify) -> Pack:
    files = read_materials(folder, (f"annotation/{name}" for name in _RELEASED), notify)
    named = dict(zip(_RELEASED, files.values(), strict=True))
    texts = {name: each.text for name, each in named.items()}
    altered = [name for name, each in named.items() if not each.sha256.startswith(_RELEASED[name])]
    if altered:
        notify(
            f"{len(altered)} of the 8 prompt and schema files in {folder.name} are not the "
            "released ones, so the pack is recorded as custom."
        )
    stages = {}
    for name in (each.removesuffix(".prompt.md") for each in _RELEASED if each.endswith(".md")):
        file = f"{name}.schema.json"
        schema = check_shape(parse_json(texts[file], file, notify), dict[str, Any], file)
        stages[name] = _stage(name, texts[f"{name}.prompt.md"], schema)
    return Pack("custom" if altered else "authors", stages)


def split_prompt(text: str) -> tuple[str, ...]:
    """Every second piece is a `{{PLACEHOLDER}}`, or a stray `{{`."""
    return tuple(_PLACEHOLDER.split(text))


def _stage(name: str, text: str, schema: Schema) -> Stage:
    pieces = split_prompt(text)
    layer, step = name.split("_")
    expected = {_SENTENCE} | (
        {f"{{{{{layer.upper()}_CANDIDATES}}}}"} if step == "verification" else set()
    )
    if (found := set(pieces[1::2])) != expected:
        raise InputError(
            f"{name}.prompt.md has the placeholders {sorted(found)!r:.200}. "
            f"It must have exactly {' and '.join(sorted(expected))}."
        )
    return Stage(name, pieces, schema)
