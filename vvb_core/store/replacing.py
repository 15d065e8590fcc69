"""Giving a sample another image. What was said about the old one must not stand for the new."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import msgspec

from vvb_core.store.removal_plan import JUDGMENT_TABLES
from vvb_core.store.results import Connection

_ABOUT_THE_IMAGE = (*JUDGMENT_TABLES, "generations", "image_names")
# As one JSON text, because binding a list makes DuckDB import pandas.
_AMONG = "sample_id IN (SELECT unnest(?::JSON::VARCHAR[]))"
_DECIDED = f"""
    SELECT evaluation AS source_name, sample_id FROM vote_masks WHERE {_AMONG}
    UNION SELECT judge, sample_id FROM judge_decisions WHERE {_AMONG}
"""


@dataclass(frozen=True)
class Stored:
    image_sha256: str | None
    has_prompt: bool


def stored_samples(connection: Connection, sample_ids: Collection[str]) -> dict[str, Stored]:
    rows = connection.execute(
        f"SELECT sample_id, image_sha256, prompt IS NOT NULL FROM samples WHERE {_AMONG}",
        [_json(sample_ids)],
    ).fetchall()
    return {key: Stored(image_sha256=sha256, has_prompt=has) for key, sha256, has in rows}


def replaced_images(connection: Connection, new: Mapping[str, str]) -> dict[str, str]:
    """The old image's hash for each sample that `new` gives another."""
    return {
        sample_id: each.image_sha256
        for sample_id, each in stored_samples(connection, new).items()
        if each.image_sha256 and each.image_sha256 != new[sample_id]
    }


def decided_on(connection: Connection, sample_ids: Collection[str]) -> set[tuple[str, str]]:
    """Each evaluation or judge that has decided on one of these samples, with that sample."""
    return set(connection.execute(_DECIDED, [_json(sample_ids)] * 2).fetchall())


def outdated_votes(connection: Connection) -> set[tuple[str, str]]:
    """Each evaluation or judge, with a sample whose image was replaced after it had decided."""
    return set(connection.execute("SELECT source_name, sample_id FROM outdated_votes").fetchall())


def forget_old_images(connection: Connection, sample_ids: Collection[str]) -> None:
    ids = _json(sample_ids)
    connection.execute(
        f"INSERT INTO outdated_votes BY NAME ({_DECIDED}) EXCEPT FROM outdated_votes", [ids, ids]
    )
    for table in _ABOUT_THE_IMAGE:
        connection.execute(f"DELETE FROM {table} WHERE {_AMONG}", [ids])


def accept_as_current(connection: Connection, judge: str, sample_ids: Collection[str]) -> None:
    connection.execute(
        f"DELETE FROM outdated_votes WHERE source_name = ? AND {_AMONG}", [judge, _json(sample_ids)]
    )


def _json(sample_ids: Collection[str]) -> str:
    return msgspec.json.encode(list(sample_ids)).decode()
