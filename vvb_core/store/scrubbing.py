"""Erasing from `studies.sqlite` so that nothing of it stays in the workspace's files."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal, get_args

from sqlmodel import Session

from vvb_core.errors import WorkspaceError
from vvb_core.store.files import clear_partials
from vvb_core.store.migrations import backup_path
from vvb_core.store.removal_log import RemovalRow, mark_finished, unfinished_removals
from vvb_core.store.scratch import clear_abandoned
from vvb_core.store.unused_images import delete_unused_images
from vvb_core.store.workspace import Workspace

Erased = Literal["study", "reviewer"]

STILL_HELD_ELSEWHERE = (
    "Earlier backups and exports still hold what was erased. Delete or replace them yourself."
)


@contextmanager
def erasing(
    workspace: Workspace, kind: Erased, name: str, *, summary: str, images: Iterable[str] = ()
) -> Iterator[Session]:
    """One transaction in which append-only rows can be deleted. Then the files are scrubbed.

    `name` and `summary` are logged, so they must hold no personal data. Those of `images` that
    nothing else uses are deleted.
    """
    with workspace.studies.write() as session:
        run = session.connection().exec_driver_sql
        triggers = run("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all()
        for trigger in triggers:
            run(f'DROP TRIGGER "{trigger.name}"')
        yield session
        session.flush()
        for trigger in triggers:
            run(trigger.sql)
        listed = json.dumps(sorted(set(images)))
        session.add(RemovalRow(kind=kind, name=name, summary=summary, images=listed))
    finish_erasing(workspace)


def finish_erasing(workspace: Workspace) -> list[tuple[str, str]]:
    """Scrubs the files after any erasure that was cut short. Returns each one's kind and name."""
    pending = [each for each in unfinished_removals(workspace) if each.kind in get_args(Erased)]
    if pending:
        _scrub(workspace)
    for removal in pending:
        delete_unused_images(workspace, json.loads(removal.images))
        mark_finished(workspace, removal)
    return [(each.kind, each.name) for each in pending]


def _scrub(workspace: Workspace) -> None:
    """Deleted rows stay in free pages, in the log and in the copies from before migrations."""
    file = workspace.studies.file
    try:
        with closing(file.connect()) as connection, file.writing(connection):
            copies = backup_path(file.path, 0).parent
            for copy in copies.glob(f"{file.path.stem}-v*"):
                copy.unlink()
            for folder in (copies, workspace.folder):
                clear_partials(folder, file.path.stem)
            clear_abandoned(workspace.folder)
            connection.execute("VACUUM")
            is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.DatabaseError as error:
        raise file.unusable(error) from error
    if is_busy:
        raise WorkspaceError(
            f"The rows are deleted, but another program is reading {file.path.name}, so its log "
            "still holds them. Close that program, and run the same command again."
        )
