"""What screeners said of sentences."""

from collections import defaultdict
from typing import NamedTuple

from vvb_core.store.results import Connection
from vvb_core.store.rows import Row


class ScreeningRow(Row):
    sentence: str
    screener: str
    model: str
    pack: str
    dimension: str
    orientation: str | None = None
    quote: str | None = None
    quote_found: bool | None = None
    reasoning: str | None = None

    table, noun = "screenings", "screening"
    key = ("sentence", "screener", "model", "pack", "dimension")
    remedy = "Another run screened it meanwhile. Run the command again."


class Screener(NamedTuple):
    name: str
    model: str
    pack: str


class Objection(NamedTuple):
    """One screener's claim that a sentence fixes an orientation."""

    screener: str
    orientation: str
    quote: str
    quote_found: bool
    reasoning: str


def read_screeners(connection: Connection) -> dict[str, set[Screener]]:
    """Who has screened each sentence."""
    found = defaultdict(set)
    query = "SELECT DISTINCT sentence, screener, model, pack FROM screenings"
    for sentence, screener, model, pack in connection.execute(query).fetchall():
        found[sentence].add(Screener(name=screener, model=model, pack=pack))
    return dict(found)


def read_objections(connection: Connection) -> dict[str, list[Objection]]:
    found = defaultdict(list)
    for sentence, screener, orientation, quote, quote_found, reasoning in connection.execute(
        "SELECT DISTINCT sentence, screener, orientation, quote, quote_found, reasoning "
        "FROM screenings WHERE orientation IS NOT NULL ORDER BY ALL"
    ).fetchall():
        found[sentence].append(
            Objection(
                screener=screener,
                orientation=orientation,
                quote=quote,
                quote_found=quote_found,
                reasoning=reasoning,
            )
        )
    return dict(found)
