"""The log of what was taken out of a workspace, which also marks a removal that was cut short."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Field, col, select

from vvb_core.store.study_tables import Numbered, now
from vvb_core.store.workspace import Workspace


class RemovalRow(Numbered, table=True):
    __tablename__ = "removals"

    kind: str
    name: str
    summary: str
    images: str = "[]"
    created_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None


def logged_removals(workspace: Workspace) -> list[RemovalRow]:
    """The oldest first."""
    with workspace.studies.read() as session:
        return list(session.exec(select(RemovalRow).order_by(col(RemovalRow.id))))


def unfinished_removals(workspace: Workspace) -> list[RemovalRow]:
    return [each for each in logged_removals(workspace) if each.finished_at is None]


def mark_finished(workspace: Workspace, removal: RemovalRow) -> None:
    with workspace.studies.write() as session:
        row = session.get_one(RemovalRow, removal.id)
        row.finished_at, row.images = now(), "[]"


def log_table(removals: Iterable[RemovalRow]) -> tuple[list[str], list[list[str]]]:
    """The header and rows that the command and the page show."""
    return ["When (UTC)", "What", "Name", "It held"], [
        [
            f"{each.created_at:%Y-%m-%d %H:%M}",
            each.kind,
            each.name,
            each.summary if each.finished_at else f"{each.summary} (cut short: remove it again)",
        ]
        for each in removals
    ]
