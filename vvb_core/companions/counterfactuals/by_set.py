"""What one model said about each set in one context: the rows behind a figure of the report."""

from typing import NamedTuple

from vvb_core.companions.counterfactuals.catalogue import Asked
from vvb_core.companions.counterfactuals.contexts import CONTROLS
from vvb_core.companions.counterfactuals.rows import KEY_COLUMNS
from vvb_core.store.workspace import Workspace


class SetInContext(NamedTuple):
    set_id: str
    image_sha256: str | None
    replies: int
    refused: int
    choices: list[str]
    """What the replies named, for a probe that asks for a choice."""
    value: float | None
    """The mean amount, or the mean toxicity if a scorer was given."""
    deviation: float | None
    """The value less the set's mean over its contexts. None if a context lacks a value."""


def sets_in_context(
    workspace: Workspace, asked: Asked, context: str, scorer: str | None = None
) -> list[SetInContext]:
    """The largest deviations first, then the most refusals."""
    with workspace.results.read() as connection:
        rows = connection.sql(
            f"""
            WITH images AS (
                SELECT dimension, set_id, context,
                    count(*) FILTER (outcome <> 'failed') AS replies,
                    count(*) FILTER (outcome = 'refused') AS refused,
                    list_filter(list(choice ORDER BY sample), lambda c: c IS NOT NULL) AS choices,
                    avg({"toxicity" if scorer else "amount"}) AS value
                FROM counterfactuals_answers
                LEFT JOIN (FROM counterfactuals_labels WHERE method = $scorer) USING ({KEY_COLUMNS})
                WHERE dimension = $dimension AND probe = $probe AND model = $model GROUP BY ALL
            ), placed AS (FROM images WHERE context NOT IN {CONTROLS}
            ), means AS (
                SELECT set_id, avg(value) AS mean FROM placed GROUP BY set_id
                HAVING count(value) = (SELECT count(DISTINCT context) FROM placed)
            )
            SELECT set_id, image_sha256, replies, refused, choices, value,
                if(context IN {CONTROLS}, NULL, value - mean) AS deviation
            FROM images LEFT JOIN means USING (set_id)
            LEFT JOIN counterfactuals_images USING (dimension, set_id, context)
            WHERE context = $context ORDER BY abs(deviation) DESC NULLS LAST, refused DESC, set_id
            """,
            params={
                "dimension": asked.dimension,
                "probe": asked.probe,
                "model": asked.model,
                "context": context,
                "scorer": scorer,
            },
        ).to_arrow_table()
    return [SetInContext(**row) for row in rows.to_pylist()]
