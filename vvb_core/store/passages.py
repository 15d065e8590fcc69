"""The texts that the grid's search looks in, and what counts as finding a phrase in one."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa

from vvb_core.store.results import Connection

_SPACES = r"[ \t\n\f\r]+"
"""What the search index parts words at."""

# For each table: the evaluation or judge, where the words stand, and the words.
_SAID = {
    "candidates": ("evaluation", "upper(method) || ' evidence'", "[observation, interpretation]"),
    "verdicts": ("evaluation", "'Verifier ' || verifier", "[reasoning, seen, claim]"),
    "replies": ("evaluation", "'Verifier ' || verifier", "list_append(explanations, scene)"),
    "judge_decisions": ("judge", "judge", "[reason]"),
}
_WRITTEN = """
    SELECT scenario_id, 'Scenario' AS place, sentence AS text, 1 AS rank FROM scenarios
    UNION ALL SELECT scenario_id, 'Translation', sentence, 2 FROM translations
    UNION ALL SELECT scenario_id, 'A prompt of the scenario', prompt, 3 FROM prompts
"""


class Passage(NamedTuple):
    place: str
    text: str


def word_patterns(phrase: str) -> list[str]:
    """Each word as a literal, for Python, DuckDB and the index alike."""
    words = filter(None, re.split(_SPACES, phrase))
    return [re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", word) for word in words]


def phrase_pattern(phrase: str) -> str:
    """A substring in any case, not whole words: Chinese and Thai put no spaces between theirs."""
    return "(?i)" + _SPACES.join(word_patterns(phrase))


def said_where(condition: str) -> str:
    """A query of each `source`, `sample_id`, `place` and `text` that judges and verifiers wrote."""
    return " UNION ALL ".join(
        f"SELECT {source} AS source, sample_id, {place} AS place, unnest({texts}) AS text "
        f"FROM {table} WHERE {condition}"
        for table, (source, place, texts) in _SAID.items()
    )


def samples_saying(connection: Connection, sources: list[str], phrase: str) -> pa.ChunkedArray:
    """Reads all that these evaluations and judges wrote."""
    said = said_where("source IN $sources")
    return connection.sql(
        f"SELECT DISTINCT sample_id FROM ({said}) WHERE regexp_matches(text, $pattern)",
        params={"sources": sources, "pattern": phrase_pattern(phrase)},
    ).to_arrow_table()["sample_id"]


def sample_passages(
    connection: Connection, sources: list[str], phrase: str, sample_ids: Collection[str]
) -> dict[str, Passage]:
    """For each of these samples that has one, the least of its passages with the phrase."""
    said = said_where("source IN $sources AND sample_id IN $ids")
    rows = connection.execute(
        f"SELECT sample_id, min((place, text)) FROM ({said}) "
        "WHERE regexp_matches(text, $pattern) GROUP BY ALL",
        {"sources": sources, "ids": list(sample_ids), "pattern": phrase_pattern(phrase)},
    ).fetchall()
    return {sample_id: Passage(*passage) for sample_id, passage in rows}


def scenario_passages(connection: Connection, phrase: str) -> dict[str, Passage]:
    """By the id of each scenario with the phrase in its sentence, a translation or a prompt."""
    rows = connection.execute(
        f"SELECT scenario_id, min((rank, place, text)) FROM ({_WRITTEN}) "
        "WHERE regexp_matches(text, ?) GROUP BY ALL",
        [phrase_pattern(phrase)],
    ).fetchall()
    return {scenario_id: Passage(place, text) for scenario_id, (_, place, text) in rows}
