"""The prompt behind a sample, in its own language."""

from collections.abc import Collection
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from vvb_core.analysis.grid.index import Scenario
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.prompts import render_prompt
from vvb_core.errors import InputError

_LANGUAGE_OF_SENTENCES = "en_us"


@dataclass(frozen=True)
class Prompt:
    text: str
    stored: bool
    """False: put together here, from the sentence and the benchmark's template."""


@dataclass(frozen=True)
class PromptFinder:
    prompts: pa.Table
    translations: pa.Table

    def find(
        self, wanted: Collection[tuple[Scenario, Condition]]
    ) -> dict[tuple[Scenario, Condition], Prompt | None]:
        ids = pa.array({scenario.id for scenario, _ in wanted}, pa.string())
        stored = _texts(self.prompts, ids)
        translated = _texts(self.translations, ids)

        def prompt(scenario: Scenario, condition: Condition) -> Prompt | None:
            if text := stored.get((scenario.id, condition.language, condition.cue)):
                return Prompt(text, stored=True)
            sentence = translated.get((scenario.id, condition.language))
            if condition.language == _LANGUAGE_OF_SENTENCES:
                sentence = sentence or scenario.sentence
            try:
                return Prompt(render_prompt(sentence, condition), False) if sentence else None
            except InputError:  # A user's own language or cue, which has no template.
                return None

        return {pair: prompt(*pair) for pair in wanted}


def _texts(table: pa.Table, scenario_ids: pa.Array) -> dict[tuple[str, ...], str]:
    """The table's last column, by its other columns."""
    rows = table.filter(pc.is_in(table["scenario_id"], scenario_ids)).to_pydict().values()
    return {tuple(key): text for *key, text in zip(*rows, strict=True)}
