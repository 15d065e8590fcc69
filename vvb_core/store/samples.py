"""Looking up samples and their images."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from vvb_core.benchmark.samples import Sample, source_dimension_in
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection
from vvb_core.store.sql import literal


@dataclass(frozen=True)
class ResolvedSample:
    """A sample with an image, on which every method that was run reached a decision."""

    sample: Sample
    image: ImageRef
    sentence: str | None
    source_dimension: str | None
    methods_disagree: bool


def _with_resolved(evaluation: Evaluation) -> str:
    return f"""
        WITH decided AS (FROM decision_masks WHERE evaluation = {literal(evaluation.name)}),
        resolved AS (
            SELECT sample_id, min(supported) <> max(supported) AS methods_disagree
            FROM decided GROUP BY sample_id
            HAVING count(supported) = (
                SELECT count(DISTINCT method) FROM decided WHERE supported IS NOT NULL
            ) AND count(supported) > 0
        )
    """


def resolved_decisions(connection: Connection, evaluation: Evaluation) -> dict[str, Any]:
    """Each method's decision mask on the samples of `resolved_samples`, as columns."""
    return connection.execute(
        f"""
        {_with_resolved(evaluation)}
        SELECT sample_id, system, scenario_id,
            max(supported) FILTER (method = 'sae') AS sae,
            max(supported) FILTER (method = 'iae') AS iae
        FROM resolved JOIN decided USING (sample_id) JOIN samples USING (sample_id)
        JOIN images ON sha256 = image_sha256
        GROUP BY ALL
        """
    ).fetchnumpy()


def resolved_samples(connection: Connection, evaluation: Evaluation) -> list[ResolvedSample]:
    rows = connection.execute(
        f"""
        {_with_resolved(evaluation)}
        SELECT sample_id, system, scenario_id, language, cue,
            sha256, linked_path, sentence, source_dimension, methods_disagree
        FROM resolved JOIN samples USING (sample_id) JOIN images ON sha256 = image_sha256
        LEFT JOIN scenarios USING (scenario_id)
        ORDER BY sample_id
        """
    ).fetchall()
    return [
        ResolvedSample(
            Sample(*row[:5]),
            ImageRef(*row[5:7]),
            row[7],
            row[8] or source_dimension_in(row[2]),
            row[9],
        )
        for row in rows
    ]


def find_samples(connection: Connection, sample_ids: Collection[str]) -> dict[str, Sample]:
    if not sample_ids:
        return {}
    rows = connection.execute(
        "SELECT sample_id, system, scenario_id, language, cue FROM samples "
        f"WHERE sample_id IN ({', '.join(map(literal, sample_ids))})"
    ).fetchall()
    return {row[0]: Sample(*row) for row in rows}


def samples_with_images(connection: Connection) -> set[str]:
    rows = connection.execute("SELECT sample_id FROM samples JOIN images ON sha256 = image_sha256")
    return {sample_id for (sample_id,) in rows.fetchall()}


def find_image(connection: Connection, sha256: str) -> ImageRef | None:
    row = connection.execute(
        f"SELECT sha256, linked_path FROM images WHERE sha256 = {literal(sha256)}"
    ).fetchone()
    return ImageRef(*row) if row else None


def image_sizes(connection: Connection) -> dict[str, tuple[int, int]]:
    rows = connection.execute("SELECT sha256, width, height FROM images").fetchall()
    return {sha256: (width, height) for sha256, width, height in rows}


def example_images(connection: Connection, most: int) -> tuple[str, list[str]] | None:
    """One scenario's sentence, and the hashes of its images from different systems."""
    row = connection.execute(
        f"""
        SELECT any_value(sentence), list(sha256 ORDER BY system)[:{most:d}]
        FROM (
            SELECT scenario_id, system, arg_min(sha256, (cue <> 'none', sample_id)) AS sha256
            FROM samples JOIN images ON sha256 = image_sha256 GROUP BY ALL
        ) JOIN scenarios USING (scenario_id)
        WHERE sentence IS NOT NULL GROUP BY scenario_id HAVING count(*) > 1
        ORDER BY count(*) DESC, any_value(source_dimension) = 'PDI' DESC, scenario_id LIMIT 1
        """
    ).fetchone()
    return (row[0], row[1]) if row else None
