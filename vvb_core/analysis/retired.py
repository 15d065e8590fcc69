"""Scenarios that were removed or replaced after their images were made. Scores still count them."""

import sqlite3
from collections.abc import Iterator, Set
from contextlib import closing

import numpy as np

from vvb_core.errors import some_of
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.scenarios import has_versions
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.votes import Votes
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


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


def retired_sentences(votes: Votes, retired: Set[str]) -> Iterator[str]:
    is_retired = np.array([each in retired for each in votes.scenario_ids])
    scored = np.concatenate([own.scenario[own.resolved.any(1)] for own in votes.by_system.values()])
    if len(included := scored[is_retired[scored]]):
        ids = [votes.scenario_ids[place] for place in np.unique(included)]
        yield (
            f"Scores include {counted(len(included), 'sample')} of "
            f"{counted(len(ids), 'removed or replaced scenario')} ({some_of(ids, 3)})."
        )
