"""What each generated sample was made from, or why it was refused."""

from collections.abc import Collection
from dataclasses import dataclass

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.systems import system_order
from vvb_core.store.results import Connection
from vvb_core.store.rows import Row

# An image may have been imported in a refused sample's place.
REFUSED = """(
    SELECT sample_id, system, refusal FROM generations JOIN samples USING (sample_id)
    WHERE refusal IS NOT NULL AND image_sha256 IS NULL
)"""


class GenerationRow(Row):
    sample_id: str
    settings: str
    prompt: str | None = None
    revised_prompt: str | None = None
    refusal: str | None = None

    table, noun, key = "generations", "generated sample", ("sample_id",)
    remedy = "A system has one set of settings: give the new ones another name."
    latest_wins = ("prompt", "revised_prompt", "refusal")


@dataclass(frozen=True)
class Wording:
    prompt: str | None
    revised_prompt: str | None


@dataclass(frozen=True)
class Coverage:
    system: str
    condition: Condition
    images: int
    refused: int


def system_settings(connection: Connection) -> dict[str, set[str | None]]:
    """What each system's samples were made with. None stands for imported ones."""
    rows = connection.execute(
        "SELECT system, list(DISTINCT settings) FROM samples "
        "LEFT JOIN generations USING (sample_id) GROUP BY system"
    ).fetchall()
    return {system: set(settings) for system, settings in rows}


def forget_overcome_refusals(connection: Connection) -> None:
    connection.execute(
        "UPDATE generations SET refusal = NULL WHERE refusal IS NOT NULL "
        "AND sample_id IN (SELECT sample_id FROM samples WHERE image_sha256 IS NOT NULL)"
    )


def read_refusals(connection: Connection) -> dict[str, str]:
    """The reason, by sample id."""
    return dict(connection.execute(f"SELECT sample_id, refusal FROM {REFUSED}").fetchall())


def read_wordings(connection: Connection, sample_ids: Collection[str]) -> dict[str, Wording]:
    rows = connection.execute(
        "SELECT sample_id, prompt, revised_prompt FROM generations "
        f"WHERE sample_id IN ({', '.join(['NULL', *'?' * len(sample_ids)])})",
        list(sample_ids),
    ).fetchall()
    return {key: Wording(prompt=sent, revised_prompt=revised) for key, sent, revised in rows}


def read_coverage(connection: Connection) -> list[Coverage]:
    """Of the systems that were generated here."""
    rows = connection.execute(
        "SELECT system, language, cue, count(image_sha256), count(*) - count(image_sha256) "
        "FROM generations JOIN samples USING (sample_id) GROUP BY ALL"
    ).fetchall()
    found = (
        Coverage(system=system, condition=Condition(language, cue), images=images, refused=refused)
        for system, language, cue, images, refused in rows
    )
    return sorted(found, key=lambda each: (system_order(each.system), each.condition))
