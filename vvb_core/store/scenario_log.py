"""What people typed and decided about scenarios: append-only, and the latest is current."""

from datetime import datetime
from typing import Literal

import msgspec
from sqlmodel import Field, col, select

from vvb_core.store.study_tables import Numbered, now
from vvb_core.store.workspace import Workspace

Ruling = Literal["confirmed", "dismissed"]


class _Entry(msgspec.Struct, frozen=True, tag_field="action", tag=str.lower):
    pass


class Typed(_Entry, frozen=True):
    """Logged before it is checked or applied, so that a refused edit loses no words."""

    scenario_id: str | None
    """The one that was being edited. None for a new one."""
    texts: dict[str, str]
    """By field, or by language for a translation."""


class Ruled(_Entry, frozen=True):
    """On a flag. It holds for the sentence, whichever scenarios have it."""

    scenario_id: str
    sentence: str
    orientation: str
    ruling: Ruling | None
    reason: str


class Withdrawn(_Entry, frozen=True):
    scenario_id: str
    withdrawn: bool


class Chosen(_Entry, frozen=True):
    """An evaluation set."""

    how: str
    scenario_ids: tuple[str, ...]


Entry = Typed | Ruled | Withdrawn | Chosen


class _LogRow(Numbered, table=True):
    __tablename__ = "scenario_log"

    entry: str
    created_at: datetime = Field(default_factory=now)


def log(workspace: Workspace, entry: Entry) -> None:
    with workspace.studies.write() as session:
        session.add(_LogRow(entry=msgspec.json.encode(entry).decode()))


def read_log(workspace: Workspace) -> list[tuple[datetime, Entry]]:
    """The oldest first."""
    decoder = msgspec.json.Decoder(Entry)
    with workspace.studies.read() as session:
        rows = session.exec(select(_LogRow).order_by(col(_LogRow.id)))
        return [(row.created_at, decoder.decode(row.entry)) for row in rows]
