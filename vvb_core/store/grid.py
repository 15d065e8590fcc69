"""What the grid reads: the samples as columns, their prompts and split votes."""

from dataclasses import dataclass

import pyarrow as pa

from vvb_core.store.results import Connection


@dataclass(frozen=True, kw_only=True)
class GridTables:
    samples: pa.Table
    """With `evaluated`: whether any evaluation was given the sample."""
    scenarios: pa.Table
    translations: pa.Table
    prompts: pa.Table
    aspect_ratio: float
    """Width over height of the usual image."""


def read_grid_tables(connection: Connection) -> GridTables:
    def table(query: str) -> pa.Table:
        return connection.sql(query).to_arrow_table()

    aspect_ratio = connection.execute("SELECT median(width / height) FROM images").fetchall()[0][0]
    return GridTables(
        samples=table(
            """
            SELECT sample_id, system, scenario_id, language || '__' || cue AS condition,
                image_sha256, prompt, sample_id IN (SELECT sample_id FROM vote_masks) AS evaluated
            FROM samples
            """
        ),
        scenarios=table("SELECT scenario_id, sentence, source_dimension FROM scenarios"),
        translations=table("SELECT scenario_id, language, sentence FROM translations"),
        prompts=table("SELECT scenario_id, language, cue, prompt FROM prompts"),
        aspect_ratio=aspect_ratio or 1.0,
    )


def read_split_votes(connection: Connection, evaluation: str, method: str) -> pa.Table:
    """Each `sample_id` on which the verifiers differ, with those orientations as `split`."""
    return connection.sql(
        """
        SELECT sample_id, (yes_1 | yes_2 | yes_3) & ~(yes_1 & yes_2 & yes_3) AS split
        FROM vote_masks WHERE evaluation = ? AND method = ? AND split <> 0
        """,
        params=[evaluation, method],
    ).to_arrow_table()
