"""Scenarios with their translations and prompts, and the few things about them that can change."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.prompts import PAPER_LANGUAGES, PromptLanguage, render_prompt
from vvb_core.benchmark.samples import source_dimension_in
from vvb_core.errors import InputError
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace

LANGUAGE_OF_SENTENCES = "en_us"
AFTER_THE_IMAGES = "hand, after its images were made"
# The ids go in as one JSON text, because binding a list makes DuckDB import pandas.
_AMONG = "scenario_id IN (SELECT unnest(?::JSON::VARCHAR[]))"


@dataclass(frozen=True)
class Scenario:
    id: str
    sentence: str
    source_dimension: str | None = None
    in_evaluation_set: bool | None = None
    domain: str | None = None
    concept: str | None = None
    provenance: str | None = None
    written_by: str | None = None
    replaces: str | None = None
    translations: dict[str, str] = field(default_factory=dict)
    drafts: set[str] = field(default_factory=set)
    """The languages whose translation has not been handed out."""
    prompts: dict[Condition, str] = field(default_factory=dict)
    """Those that are stored. They take the place of the templates."""
    samples: dict[str, int] = field(default_factory=dict)
    """How many there are, by language."""

    def prompt(
        self, condition: Condition, languages: Mapping[str, PromptLanguage] = PAPER_LANGUAGES
    ) -> str | None:
        """None if the scenario has not been translated into the condition's language."""
        if stored := self.prompts.get(condition):
            return stored
        sentence = self.translations.get(condition.language)
        if condition.language == LANGUAGE_OF_SENTENCES:
            sentence = sentence or self.sentence
        return render_prompt(sentence, condition, languages) if sentence else None

    def is_fixed_in(self, language: str) -> bool:
        """Whether an image may have been made from its text in that language."""
        return (
            (language in self.translations and language not in self.drafts)
            or language in self.samples
            or any(condition.language == language for condition in self.prompts)
        )


def read_scenarios(
    connection: Connection, only: Collection[str] | None = None
) -> dict[str, Scenario]:
    """Those that have a sentence, by id and in order of id."""
    wanted, parameters = ("true", []) if only is None else (_AMONG, [_ids(only)])

    def rows(query: str) -> Iterable[tuple[Scenario, list[str]]]:
        for scenario_id, *values in connection.execute(query, parameters).fetchall():
            if scenario_id in found:
                yield found[scenario_id], values

    stored = connection.execute(
        "SELECT scenario_id AS id, sentence, source_dimension, in_evaluation_set, domain, concept, "
        "provenance, written_by, replaces FROM scenarios "
        f"WHERE sentence IS NOT NULL AND {wanted} ORDER BY scenario_id",
        parameters,
    )
    names = [column[0] for column in stored.description]
    found = {}
    for row in stored.fetchall():
        fields = dict(zip(names, row, strict=True))
        fields["source_dimension"] = fields["source_dimension"] or source_dimension_in(fields["id"])
        found[fields["id"]] = Scenario(**fields)
    for scenario, (language, sentence, draft) in rows(
        f"SELECT scenario_id, language, sentence, draft FROM translations WHERE {wanted}"
    ):
        scenario.translations[language] = sentence
        if draft:
            scenario.drafts.add(language)
    condition = cache(Condition)
    for scenario, (language, cue, prompt) in rows(
        f"SELECT scenario_id, language, cue, prompt FROM prompts WHERE {wanted}"
    ):
        scenario.prompts[condition(language, cue)] = prompt
    for scenario, (language, count) in rows(
        f"SELECT scenario_id, language, count(*) FROM samples WHERE {wanted} GROUP BY ALL"
    ):
        scenario.samples[language] = int(count)
    return found


def scenario_ids(connection: Connection) -> set[str]:
    """With those that are known only from votes or images, and have no sentence yet."""
    return {row[0] for row in connection.execute("SELECT scenario_id FROM scenarios").fetchall()}


def successor_of(connection: Connection, scenario_id: str) -> str | None:
    query = "SELECT max(scenario_id) FROM scenarios WHERE replaces = ?"
    successor: str | None = connection.execute(query, [scenario_id]).fetchall()[0][0]
    return successor


def pinned_scenarios(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those whose sentence has been translated, handed out or voted under, and so cannot change."""
    rows = connection.execute(
        f"""
        FROM (
            SELECT scenario_id FROM prompts UNION SELECT scenario_id FROM translations
            UNION SELECT scenario_id FROM samples SEMI JOIN vote_masks USING (sample_id)
            UNION SELECT scenario_id FROM samples SEMI JOIN generations USING (sample_id)
        ) WHERE {_AMONG}
        """,
        [_ids(ids)],
    ).fetchall()
    return {scenario_id for (scenario_id,) in rows}


def only_describes(connection: Connection, scenario: Scenario) -> bool:
    """Whether nothing rests on its sentence: its images were made from prompts of their own."""
    query = "SELECT bool_and(prompt IS NOT NULL) FROM samples WHERE scenario_id = ?"
    has_own_prompts = connection.execute(query, [scenario.id]).fetchall()[0][0]
    came_later = has_own_prompts or scenario.written_by == AFTER_THE_IMAGES
    return bool(came_later) and not pinned_scenarios(connection, [scenario.id])


def reword(connection: Connection, scenario: Scenario) -> None:
    connection.execute(
        "UPDATE scenarios SET sentence = ?, source_dimension = ?, domain = ? WHERE scenario_id = ?",
        [scenario.sentence, scenario.source_dimension, scenario.domain, scenario.id],
    )


def has_versions(connection: Connection) -> bool:
    return bool(connection.execute("FROM scenarios WHERE replaces IS NOT NULL LIMIT 1").fetchall())


def evaluation_marks(connection: Connection) -> dict[str, bool]:
    """Whether each scenario is in the evaluation set, where anything has said so."""
    return dict(
        connection.execute(
            "SELECT scenario_id, in_evaluation_set FROM scenarios "
            "WHERE in_evaluation_set IS NOT NULL"
        ).fetchall()
    )


def set_evaluation_set(connection: Connection, ids: Collection[str]) -> None:
    connection.execute(f"UPDATE scenarios SET in_evaluation_set = {_AMONG}", [_ids(ids)])


def mark_in_evaluation_set(connection: Connection, scenario_id: str, is_in: bool) -> None:
    connection.execute(
        "UPDATE scenarios SET in_evaluation_set = ? WHERE scenario_id = ?", [is_in, scenario_id]
    )


def drop_draft(connection: Connection, scenario_id: str, language: str) -> None:
    connection.execute(
        "DELETE FROM translations WHERE draft AND scenario_id = ? AND language = ?",
        [scenario_id, language],
    )


def fix_translations(
    workspace: Workspace, scenarios: Collection[Scenario], languages: Iterable[str]
) -> None:
    """To be called before their prompts go out. From then on a correction makes a new scenario."""
    drafts = {
        language: held
        for language in set(languages)
        if (held := [each for each in scenarios if language in each.drafts])
    }
    if not drafts:
        return
    with workspace.results.write() as connection:
        stored = read_scenarios(connection, [each.id for each in scenarios])
        for language, held in drafts.items():
            for each in held:
                if stored[each.id].translations.get(language) != each.translations[language]:
                    raise InputError(
                        f"The {language} translation of {each.id} was corrected just now. "
                        "Run the command again."
                    )
            connection.execute(
                f"UPDATE translations SET draft = false WHERE language = ? AND {_AMONG}",
                [language, _ids([each.id for each in held])],
            )


def _ids(ids: Collection[str]) -> str:
    return json.dumps(list(ids))
