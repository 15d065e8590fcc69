"""Looking up samples and their images."""

from collections.abc import Collection
from dataclasses import dataclass

from vvb_core.benchmark.samples import Sample, source_dimension_in
from vvb_core.store.evaluations import Evaluation
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace


@dataclass(frozen=True, kw_only=True, slots=True)
class Drawable:
    """A sample that a study can be drawn from."""

    sample: Sample
    image: ImageRef
    sentence: str | None = None
    source_dimension: str | None = None
    disputed: int = 0
    """The orientations on which two judges differ, as bits."""


_WITH_RESOLVED = """
    WITH decided AS (FROM decision_masks WHERE evaluation = $evaluation),
    resolved AS (
        SELECT sample_id, xor(min(supported), max(supported)) AS disputed
        FROM decided GROUP BY sample_id
        HAVING count(supported) = (
            SELECT count(DISTINCT method) FROM decided WHERE supported IS NOT NULL
        ) AND count(supported) > 0
    )
"""


def drawable_samples(connection: Connection, evaluation: Evaluation | None) -> list[Drawable]:
    """Samples with an image; with an evaluation, those that all of its methods decided."""
    everything = "WITH resolved AS (SELECT sample_id, 0 AS disputed FROM samples)"
    rows = connection.execute(
        f"""
        {_WITH_RESOLVED if evaluation else everything}
        SELECT sample_id, system, scenario_id, language, cue,
            sha256, linked_path, sentence, source_dimension, disputed
        FROM resolved JOIN samples USING (sample_id) JOIN images ON sha256 = image_sha256
        LEFT JOIN scenarios USING (scenario_id)
        ORDER BY sample_id
        """,
        {"evaluation": evaluation.name} if evaluation else {},
    ).fetchall()
    return [
        Drawable(
            sample=Sample(
                sample_id=key, system=system, scenario_id=scenario, language=language, cue=cue
            ),
            image=ImageRef(sha256=sha256, linked_path=path),
            sentence=sentence,
            source_dimension=dimension or source_dimension_in(scenario),
            disputed=bits,
        )
        for key, system, scenario, language, cue, sha256, path, sentence, dimension, bits in rows
    ]


def find_samples(connection: Connection, sample_ids: Collection[str]) -> dict[str, Sample]:
    if not sample_ids:
        return {}
    rows = connection.execute(
        "SELECT sample_id, system, scenario_id, language, cue FROM samples "
        "WHERE sample_id IN (SELECT unnest($ids))",
        {"ids": list(sample_ids)},
    ).fetchall()
    return {
        key: Sample(sample_id=key, system=system, scenario_id=scenario, language=language, cue=cue)
        for key, system, scenario, language, cue in rows
    }


def samples_with_images(connection: Connection) -> set[str]:
    rows = connection.execute("SELECT sample_id FROM samples JOIN images ON sha256 = image_sha256")
    return {sample_id for (sample_id,) in rows.fetchall()}


def count_images(workspace: Workspace) -> int:
    """How many samples have an image."""
    with workspace.results.read() as connection:
        ((count,),) = connection.execute("SELECT count(image_sha256) FROM samples").fetchall()
    return int(count)


def find_image(connection: Connection, sha256: str) -> ImageRef | None:
    row = connection.execute("SELECT linked_path FROM images WHERE sha256 = ?", [sha256]).fetchone()
    return ImageRef(sha256=sha256, linked_path=row[0]) if row else None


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
