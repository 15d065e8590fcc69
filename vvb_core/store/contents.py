"""Counting what the results hold."""

from dataclasses import dataclass

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.generations import REFUSED
from vvb_core.store.results import Connection
from vvb_core.store.sql import literal


@dataclass(frozen=True)
class Contents:
    scenarios: int
    scenarios_without_sentence: int
    systems: int
    conditions: int
    samples: int
    samples_without_image: int
    samples_refused: int
    """They are among those without an image."""
    samples_without_votes: int
    """Of those that were not refused."""


@dataclass(frozen=True)
class EvaluationContents:
    samples: int
    resolved: dict[Method, int]
    with_evidence: int


def count_contents(connection: Connection) -> Contents:
    return Contents(
        *connection.execute(
            f"""
            FROM (SELECT count(*), count(*) - count(sentence) FROM scenarios),
            (
                SELECT count(DISTINCT system), count(DISTINCT (language, cue)),
                    count(*), count(*) - count(sha256)
                FROM samples LEFT JOIN images ON sha256 = image_sha256
            ),
            (SELECT count(*) FROM {REFUSED}),
            (
                SELECT count(*) FROM samples ANTI JOIN vote_masks USING (sample_id)
                ANTI JOIN {REFUSED} USING (sample_id)
            )
            """
        ).fetchall()[0]
    )


def count_evaluation(connection: Connection, evaluation: Evaluation) -> EvaluationContents:
    own = f"WHERE evaluation = {literal(evaluation.name)}"
    resolved = ", ".join(f"count(supported) FILTER (method = '{method}')" for method in METHODS)
    with_evidence, samples, *by_method = connection.execute(
        f"FROM (SELECT count(DISTINCT sample_id) FROM replies {own} AND scene IS NOT NULL), "
        f"(SELECT count(DISTINCT sample_id), {resolved} FROM decision_masks {own})"
    ).fetchall()[0]
    return EvaluationContents(samples, dict(zip(METHODS, by_method, strict=True)), with_evidence)
