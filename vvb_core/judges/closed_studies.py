"""Which studies can be judges. Asked on every page and by every analysis, so asked cheaply."""

import sqlite3
from contextlib import closing
from typing import Any, NamedTuple

import msgspec

from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design


class ClosedStudy(NamedTuple):
    name: str
    simulated: bool
    design: Design


def closed_studies(workspace: Workspace) -> list[ClosedStudy]:
    """Those that asked about orientations, newest first."""
    rows = study_rows(
        workspace,
        """
        SELECT name, design,
            simulated OR EXISTS (SELECT 1 FROM reviewers WHERE study_id = s.id AND simulated)
        FROM studies s
        WHERE closed_at IS NOT NULL AND EXISTS (
            SELECT 1 FROM study_images i JOIN questions q ON q.image_id = i.id
            WHERE i.study_id = s.id AND q.dimension IS NOT NULL
        )
        ORDER BY id DESC
        """,
    )
    return [
        ClosedStudy(
            name=name,
            simulated=bool(simulated),
            design=msgspec.json.decode(design, type=Design),
        )
        for name, design, simulated in rows
    ]


def studies_revision(workspace: Workspace) -> object:
    """Changes whenever a closed study's majority may have.

    Closing, reopening, excluding and erasing each log an event. Answers can still be imported.
    """
    return tuple(
        study_rows(
            workspace,
            """
            SELECT id, closed_at,
                (SELECT count(*) || ' ' || max(id) FROM study_events WHERE study_id = s.id),
                (SELECT count(*) FROM reviewers r JOIN judgments ON reviewer_id = r.id
                 WHERE study_id = s.id)
            FROM studies s WHERE closed_at IS NOT NULL ORDER BY id
            """,
        )
    )


def study_rows(workspace: Workspace, query: str) -> list[tuple[Any, ...]]:
    # Not through `workspace.studies`, whose import of SQLModel would cost a command 0.5 s.
    studies = SqliteFile.named(workspace.folder, "studies.sqlite")
    if not studies.path.exists():
        return []
    try:
        with closing(studies.connect()) as connection:
            return connection.execute(query).fetchall()
    except sqlite3.DatabaseError as error:
        raise studies.unusable(error) from error
