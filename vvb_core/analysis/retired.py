"""Scenarios that were removed or replaced after their images were made."""

import sqlite3
from contextlib import closing

from vvb_core.store.caching import cached_by_revision
from vvb_core.store.scenarios import has_versions
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace


def retired_scenarios(workspace: Workspace) -> frozenset[str]:
    return _retired(workspace, logged_changes(workspace))


def logged_changes(workspace: Workspace) -> int:
    """How many entries the append-only scenario log has: asked on every rerun, so asked cheaply."""
    studies = SqliteFile.named(workspace.folder, "studies.sqlite")
    if not studies.path.exists():
        return 0
    try:
        with closing(studies.connect()) as connection:
            return int(connection.execute("SELECT count(*) FROM scenario_log").fetchone()[0])
    except sqlite3.DatabaseError as error:
        raise studies.unusable(error) from error


@cached_by_revision
def _retired(workspace: Workspace, logged: int) -> frozenset[str]:
    with workspace.results.read() as connection:
        # Most workspaces can have none, and are spared the import of SQLModel.
        if not (logged or has_versions(connection)):
            return frozenset()
    from vvb_core.construction.catalogue import read_catalogue

    return frozenset(key for key, each in read_catalogue(workspace).items() if not each.is_retained)
