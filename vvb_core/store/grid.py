"""What the grid reads: an evaluation's samples as columns, their prompts, and text search."""

from dataclasses import dataclass

import pyarrow as pa

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.results import Connection
from vvb_core.store.sql import literal

UNRESOLVED = -1
"""In place of a mask, where a verifier's answer is missing."""
NOT_RUN = -2


@dataclass(frozen=True)
class GridTables:
    samples: pa.Table
    """With two masks a method: `sae`, what the majority supports, and `sae_split`."""
    scenarios: pa.Table
    translations: pa.Table
    prompts: pa.Table
    aspect_ratio: float
    """Width over height of the usual image."""


def read_grid_tables(connection: Connection, evaluation: Evaluation | None) -> GridTables:
    """The evaluation's samples, and those that no evaluation has judged yet."""
    name = literal(evaluation.name) if evaluation else "NULL"
    masks = ", ".join(
        f"coalesce({method}.supported, {NOT_RUN})::SMALLINT AS {method}, "
        f"coalesce({method}.split, 0)::SMALLINT AS {method}_split"
        for method in METHODS
    )
    joins = " ".join(
        f"LEFT JOIN ({_masks(name, method)}) AS {method} USING (sample_id)" for method in METHODS
    )

    def table(query: str) -> pa.Table:
        return connection.sql(query).to_arrow_table()

    aspect_ratio = connection.execute("SELECT median(width / height) FROM images").fetchall()[0][0]
    return GridTables(
        table(
            f"""
            SELECT sample_id, system, scenario_id, language || '__' || cue AS condition,
                image_sha256, {masks}
            FROM samples {joins}
            WHERE coalesce(sae.supported, iae.supported) IS NOT NULL
                OR sample_id NOT IN (SELECT sample_id FROM vote_masks WHERE evaluation <> {name})
            """
        ),
        table("SELECT scenario_id, sentence, source_dimension FROM scenarios"),
        table("SELECT scenario_id, language, sentence FROM translations"),
        table("FROM prompts"),
        aspect_ratio or 1.0,
    )


def _masks(evaluation: str, method: Method) -> str:
    return f"""
        SELECT sample_id, coalesce(supported, {UNRESOLVED}) AS supported,
            (yes_1 | yes_2 | yes_3) & ~(yes_1 & yes_2 & yes_3) AS split
        FROM decision_masks JOIN vote_masks USING (evaluation, sample_id, method)
        WHERE evaluation = {evaluation} AND method = '{method}'
    """


def scenarios_mentioning(connection: Connection, text: str) -> pa.ChunkedArray:
    """Ids of the scenarios with the text in their sentence, a translation or a prompt."""
    query = f"""
        SELECT scenario_id FROM scenarios WHERE {_mentions("sentence", text)}
        UNION SELECT scenario_id FROM translations WHERE {_mentions("sentence", text)}
        UNION SELECT scenario_id FROM prompts WHERE {_mentions("prompt", text)}
    """
    return connection.sql(query).to_arrow_table()["scenario_id"]


def samples_with_evidence_mentioning(
    connection: Connection, evaluation: Evaluation, text: str
) -> pa.ChunkedArray:
    query = f"""
        SELECT DISTINCT sample_id FROM candidates WHERE evaluation = {literal(evaluation.name)}
            AND ({_mentions("observation", text)} OR {_mentions("interpretation", text)})
    """
    return connection.sql(query).to_arrow_table()["sample_id"]


def _mentions(column: str, text: str) -> str:
    # A substring, not words: Chinese and Thai put no spaces between theirs.
    if text.lower() == text.upper():
        return f"contains({column}, {literal(text)})"
    return f"regexp_matches({column}, {literal(text)}, 'il')"  # Quicker than lower().
