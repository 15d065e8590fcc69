"""Counting what the results hold."""

from dataclasses import dataclass

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.generations import REFUSED
from vvb_core.store.results import Connection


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
        **_one_row(
            connection.execute(
                f"""
            FROM (
                SELECT count(*) AS scenarios,
                    count(*) - count(sentence) AS scenarios_without_sentence
                FROM scenarios
            ), (
                SELECT count(DISTINCT system) AS systems, count(*) AS samples,
                    count(DISTINCT (language, cue)) AS conditions,
                    count(*) - count(sha256) AS samples_without_image
                FROM samples LEFT JOIN images ON sha256 = image_sha256
            ), (SELECT count(*) AS samples_refused FROM {REFUSED}), (
                SELECT count(*) AS samples_without_votes
                FROM samples ANTI JOIN vote_masks USING (sample_id)
                ANTI JOIN {REFUSED} USING (sample_id)
            )
            """
            )
        )
    )


def count_evaluation(connection: Connection, evaluation: Evaluation) -> EvaluationContents:
    resolved = ", ".join(f"count(supported) FILTER (method = '{m}') AS {m}" for m in METHODS)
    found = _one_row(
        connection.execute(
            f"""
            FROM (
                SELECT count(DISTINCT sample_id) AS with_evidence FROM replies
                WHERE evaluation = $name AND scene IS NOT NULL
            ), (
                SELECT count(DISTINCT sample_id) AS samples, {resolved} FROM decision_masks
                WHERE evaluation = $name
            )
            """,
            {"name": evaluation.name},
        )
    )
    return EvaluationContents(
        samples=found["samples"],
        resolved={method: found[method] for method in METHODS},
        with_evidence=found["with_evidence"],
    )


def _one_row(result: Connection) -> dict[str, int]:
    names = [column[0] for column in result.description]
    return dict(zip(names, result.fetchall()[0], strict=True))
