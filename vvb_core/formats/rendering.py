"""Prompt languages and cues, in the shape of the release's `rendering.json`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.benchmark.conditions import NO_CUE, UNKNOWN_LANGUAGE, canonical_key
from vvb_core.benchmark.prompts import CLOSING_PUNCTUATION, PromptLanguage
from vvb_core.errors import InputError
from vvb_core.formats.json_files import check_shape, read_json
from vvb_core.formats.text import Notify

_KEY = re.compile(r"[a-z0-9]{1,12}(_[a-z0-9]{1,12}){0,3}")
# The release's placeholders, and ours.
_REQUEST = {"{prompt_core}": "{sentence}"}
_SETTING = {"{prompt}": "{request}", "{culture}": "{place}"}


class _Language(msgspec.Struct):
    name: str | None = None
    prompt_template: str | None = None
    culture_cue_template: str | None = None
    cue_cultures: list[str] | None = None
    strip_terminal_punctuation_before_culture_cue: bool | None = None


class _Culture(msgspec.Struct):
    cue_labels: dict[str, str]


class _File(msgspec.Struct):
    languages: dict[str, dict[str, Any]] = {}
    cultures: dict[str, dict[str, Any]] = {}


def read_rendering(
    path: Path, known: Mapping[str, PromptLanguage], notify: Notify
) -> dict[str, PromptLanguage]:
    """The languages that the file speaks of. What it leaves out is taken from `known`."""
    file = read_json(path, _File, notify)
    labels: dict[str, dict[str, str]] = {}
    for cue, given in _keyed(file.cultures, f"{path.name}, in `cultures`").items():
        origin = f"{path.name}, culture {cue}"
        culture = check_shape(given, _Culture, origin)
        for language, label in _keyed(culture.cue_labels, origin).items():
            labels.setdefault(language, {})[cue] = _one_line(label, f"{origin}, in {language}")
    described = _keyed(file.languages, f"{path.name}, in `languages`")
    if not (keys := [*described, *(key for key in labels if key not in described)]):
        raise InputError(f"{path.name} has neither `languages` nor `cultures`. Add one of them.")
    found = {}
    for key in keys:
        origin = f"{path.name}, language {key}"
        entry = check_shape(described.get(key, {}), _Language, origin)
        found[key] = _language(entry, labels.get(key, {}), known.get(key), origin)
    return found


def _language(
    entry: _Language, labels: dict[str, str], known: PromptLanguage | None, origin: str
) -> PromptLanguage:
    old = known or PromptLanguage("", "", {})
    places = {**old.places}
    for cue in labels if entry.cue_cultures is None else map(canonical_key, entry.cue_cultures):
        if not (label := labels.get(cue) or places.get(cue)):
            raise InputError(
                f"{origin}: the cue {cue!r:.40} has no name in this language. "
                "Add one to its `cue_labels` under `cultures`."
            )
        places[cue] = label
    request, setting, name = old.request, old.setting, old.name
    if entry.prompt_template is not None or not known:
        request = _template(entry.prompt_template, _REQUEST, f"{origin}: `prompt_template`")
    if entry.culture_cue_template is not None or (places and not setting):
        where = f"{origin}: `culture_cue_template`"
        setting = _template(entry.culture_cue_template, _SETTING, where)
    if entry.name is not None or not known:
        name = _one_line(entry.name or "", f"{origin}: `name`")
    strips = entry.strip_terminal_punctuation_before_culture_cue
    stripped = old.strip_before_setting if strips is None else CLOSING_PUNCTUATION * strips
    return PromptLanguage(request, setting, places, stripped, name)


def _template(given: str | None, placeholders: Mapping[str, str], where: str) -> str:
    pieces = re.split(r"(\{[^{}]*\}|[{}])", (given or "").strip())
    if sorted(pieces[1::2]) != sorted(placeholders):
        raise InputError(
            f"{where} must hold {' and '.join(placeholders)} once, and no other braces."
        )
    return "".join(placeholders.get(piece, piece) for piece in pieces)


def _keyed(given: Mapping[str, Any], origin: str) -> dict[str, Any]:
    keyed = {}
    for name, value in given.items():
        key = canonical_key(name)
        if not _KEY.fullmatch(key) or key in (NO_CUE, UNKNOWN_LANGUAGE):
            raise InputError(f"{origin}: {name!r:.40} cannot be a key. Write it like pt-BR or BR.")
        if key in keyed:
            raise InputError(f"{origin}: {name} stands twice, in different spellings. Keep one.")
        keyed[key] = value
    return keyed


def _one_line(text: str, where: str) -> str:
    if len(text.strip().splitlines()) != 1:
        raise InputError(f"{where} must be one line of text.")
    return text.strip()
