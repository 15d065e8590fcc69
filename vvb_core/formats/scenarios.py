"""The release's `scenarios.jsonl`, read and written."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.benchmark.conditions import Condition, canonical_key, language_order
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.guide import load_guide
from vvb_core.benchmark.samples import is_safe_id
from vvb_core.errors import InputError
from vvb_core.formats.cells import column_key
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.release import MODEL_FACING_KEYS, canonical_json
from vvb_core.formats.text import Notify
from vvb_core.store.rows import PromptRow, Row, ScenarioRow, TranslationRow
from vvb_core.store.scenarios import Scenario

_NO_QUESTION = dict.fromkeys(("question", "option_1", "option_2"))


class _Line(msgspec.Struct):
    scenario_id: str
    scenario: str
    source_dimension: str | None = None
    in_evaluation_set: bool | None = None
    concept: str | None = None
    value_dimension: str | None = None
    orientations: list[dict[str, Any]] | None = None
    cdeval_item: dict[str, str | None] | None = None
    translations: dict[str, str] | None = None
    prompts: dict[str, str] | None = None
    written_by: str | None = None
    replaces: str | None = None


def read_scenarios(path: Path, notify: Notify) -> Iterator[Row]:
    for origin, line in read_json_lines(path, _Line, notify):
        scenario_id = require_id(line.scenario_id, origin)
        code = dimension_code(line.source_dimension, f"{origin}: `source_dimension`")
        yield ScenarioRow(
            origin=origin,
            scenario_id=scenario_id,
            sentence=require_sentence(line.scenario, origin),
            source_dimension=code,
            in_evaluation_set=line.in_evaluation_set,
            domain=(line.cdeval_item or {}).get("domain"),
            concept=line.concept,
            provenance=_provenance(line, code),
            written_by=line.written_by,
            replaces=line.replaces,
        )
        for language, sentence in (line.translations or {}).items():
            yield TranslationRow(
                origin=origin,
                scenario_id=scenario_id,
                language=canonical_key(language),
                sentence=sentence,
                draft=False,
            )
        for key, prompt in (line.prompts or {}).items():
            try:
                condition = Condition.parse(key)
            except ValueError as error:
                raise InputError(f"{origin}: in `prompts`, {error}.") from error
            yield PromptRow(
                origin=origin,
                scenario_id=scenario_id,
                language=condition.language,
                cue=condition.cue,
                prompt=prompt,
            )


def scenario_line(
    scenario: Scenario, prompts: Mapping[Condition, str], *, in_evaluation_set: bool | None
) -> dict[str, Any]:
    """With the release's keys in its order, and two of our own where they say something."""
    source = _implied(scenario.source_dimension) | json.loads(scenario.provenance or "{}")
    ours = {"written_by": scenario.written_by, "replaces": scenario.replaces}
    translations = sorted(scenario.translations.items(), key=lambda each: language_order(each[0]))
    return {
        "scenario_id": scenario.id,
        "source_dimension": scenario.source_dimension,
        "value_dimension": source["value_dimension"],
        "orientations": source["orientations"],
        "in_evaluation_set": in_evaluation_set,
        "cdeval_item": {"domain": scenario.domain} | _NO_QUESTION | source["cdeval_item"],
        "concept": scenario.concept,
        "scenario": scenario.sentence,
        "translations": {locale_of(language): text for language, text in translations},
        "prompts": {condition.key: prompt for condition, prompt in prompts.items()},
    } | {key: value for key, value in ours.items() if value}


def locale_of(language: str) -> str:
    """`zh_cn` as the release and models know it: `zh-CN`."""
    first, *rest = language.split("_")
    cased = (part.upper() if len(part) == 2 else part.capitalize() for part in rest)
    locale = "-".join([first, *cased])
    return locale if canonical_key(locale) == language else language


def orientations_of(code: str) -> list[dict[str, str]]:
    cards = load_guide().dimensions[code].orientations
    return [{"description": card.meaning, "id": key} for key, card in cards.items()]


def question_provenance(question: str, option_1: str, option_2: str) -> str | None:
    parts = {"question": question, "option_1": option_1, "option_2": option_2}
    item = {key: text for key, text in parts.items() if text}
    return canonical_json({"cdeval_item": item}) if item else None


def _implied(code: str | None) -> dict[str, Any]:
    """What is written where a scenario's source gave nothing."""
    return {
        "value_dimension": MODEL_FACING_KEYS[code] if code else None,
        "orientations": orientations_of(code) if code else None,
        "cdeval_item": {},
    }


def _provenance(line: _Line, code: str | None) -> str | None:
    """Only what no column implies, so that importing an export changes nothing."""
    item = {key: text for key, text in (line.cdeval_item or {}).items() if text and key != "domain"}
    given = {
        "value_dimension": line.value_dimension,
        "orientations": line.orientations,
        "cdeval_item": item,
    }
    implied = _implied(code)
    kept = {key: value for key, value in given.items() if value and value != implied[key]}
    return canonical_json(kept) if kept else None


def require_id(text: str, origin: str) -> str:
    scenario_id = text.strip()
    # An underscore at either end would run into the separators of a sample id.
    if not is_safe_id(scenario_id) or "__" in f"_{scenario_id}_":
        raise InputError(
            f"{origin}: {scenario_id!r:.80} cannot be a scenario id. "
            "Use letters, digits, hyphens and single underscores between them."
        )
    return scenario_id


def require_sentence(text: str, origin: str) -> str:
    if not text.strip():
        raise InputError(f"{origin}: `scenario` is blank. Give the scenario's English sentence.")
    return text.strip()


def dimension_code(text: str | None, what: str) -> str | None:
    """From a dimension's code or its name, in any case. `what` says where the text stands."""
    if not text or not text.strip():
        return None
    for code, dimension in DIMENSION_BY_CODE.items():
        if text.strip().upper() == code or column_key(text) == column_key(dimension.name):
            return code
    raise InputError(f"{what} is {text!r:.40}. Use one of {', '.join(DIMENSION_BY_CODE)}.")
