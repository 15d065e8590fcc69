"""The single votes of an evaluation's verifiers."""

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.methods import Method
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.results import Connection

NO_ANSWER = -1


def read_votes(connection: Connection, evaluation: Evaluation, method: str) -> NDArray[np.int16]:
    """All the workspace's samples, in the order of their ids, x verifiers.

    Bit n is the vote on orientation n, and NO_ANSWER stands for a missing vote.
    """
    seats = [f"yes_{seat}" for seat in range(1, len(evaluation.verifiers) + 1)]
    columns = connection.execute(
        f"""
        SELECT {", ".join(f"coalesce({seat}, {NO_ANSWER}) AS {seat}" for seat in seats)}
        FROM samples LEFT JOIN (FROM vote_masks WHERE evaluation = ? AND method = ?)
        USING (sample_id) ORDER BY sample_id
        """,
        [evaluation.name, method],
    ).fetchnumpy()
    return np.stack([np.asarray(columns[seat], np.int16) for seat in seats], axis=1)


def resolved_masks(
    connection: Connection, evaluation: Evaluation
) -> dict[str, dict[Method, tuple[int, ...]]]:
    """For every sample that was put to the verifiers, their votes under the resolved methods."""
    seats = ", ".join(f"yes_{seat}" for seat in range(1, len(evaluation.verifiers) + 1))
    found: dict[str, dict[Method, tuple[int, ...]]] = {}
    for sample_id, method, *yes in connection.execute(
        f"SELECT sample_id, method, {seats} FROM vote_masks "
        "WHERE evaluation = ? ORDER BY sample_id",
        [evaluation.name],
    ).fetchall():
        resolved = found.setdefault(sample_id, {})
        if None not in yes:
            resolved[method] = tuple(yes)
    return found
