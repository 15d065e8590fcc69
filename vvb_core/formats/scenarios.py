"""The release's `scenarios.jsonl`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.benchmark.conditions import Condition, canonical_key
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.samples import is_safe_id
from vvb_core.errors import InputError
from vvb_core.formats.json_files import read_json_lines
from vvb_core.formats.release import canonical_json
from vvb_core.formats.text import Notify
from vvb_core.store.rows import PromptRow, Row, ScenarioRow, TranslationRow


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


def read_scenarios(path: Path, notify: Notify) -> Iterator[Row]:
    for origin, line in read_json_lines(path, _Line, notify):
        scenario_id = line.scenario_id.strip()
        if not is_safe_id(scenario_id) or "__" in scenario_id:
            raise InputError(
                f"{origin}: {scenario_id!r:.80} cannot be a scenario id. "
                "Use letters, digits, hyphens and single underscores."
            )
        provenance = {
            name: value
            for name in ("value_dimension", "orientations", "cdeval_item")
            if (value := getattr(line, name))
        }
        yield ScenarioRow(
            origin,
            scenario_id,
            sentence=require_sentence(line.scenario, origin),
            source_dimension=_dimension_code(line.source_dimension, origin),
            in_evaluation_set=line.in_evaluation_set,
            domain=(line.cdeval_item or {}).get("domain"),
            concept=line.concept,
            provenance=canonical_json(provenance) if provenance else None,
        )
        for language, sentence in (line.translations or {}).items():
            yield TranslationRow(origin, scenario_id, canonical_key(language), sentence)
        for key, prompt in (line.prompts or {}).items():
            try:
                condition = Condition.parse(key)
            except ValueError as error:
                raise InputError(f"{origin}: in `prompts`, {error}.") from error
            yield PromptRow(origin, scenario_id, condition.language, condition.cue, prompt)


def require_sentence(text: str, origin: str) -> str:
    if not text.strip():
        raise InputError(f"{origin}: `scenario` is blank. Give the scenario's English sentence.")
    return text.strip()


def _dimension_code(text: str | None, origin: str) -> str | None:
    code = (text or "").strip().upper()
    if code and code not in DIMENSION_BY_CODE:
        raise InputError(
            f"{origin}: `source_dimension` is {text!r:.40}. "
            f"Use one of {', '.join(DIMENSION_BY_CODE)}."
        )
    return code or None
