"""Taking a sample, a system, a judge or an evaluation out of the results.

The steps are: log the intent, delete the rows in one transaction, delete the image files, log the
end. A kill between any two leaves a sound workspace, and the next removal finishes the work.
"""

import json
from dataclasses import dataclass
from typing import cast, get_args

from vvb_core.store.meta import read_meta, write_meta
from vvb_core.store.removal_log import (
    RemovalRow,
    logged_removals,
    mark_finished,
    unfinished_removals,
)
from vvb_core.store.removal_plan import (
    Kind,
    NotFoundError,
    Plan,
    Target,
    plan_removal,
    removable,
)
from vvb_core.store.results import Connection
from vvb_core.store.run_locks import no_run_of_calls
from vvb_core.store.search_index import delete_indexes
from vvb_core.store.unused_images import delete_unused_images
from vvb_core.store.workspace import Workspace


@dataclass(frozen=True)
class Removed:
    target: Target
    summary: str
    earlier: bool = False
    """Whether an earlier run had already taken it out."""

    @property
    def sentence(self) -> str:
        verb = "An earlier run removed" if self.earlier else "Removed"
        return f"{verb} {self.target}: {self.summary}."


def preview_removal(workspace: Workspace, target: Target) -> Plan:
    """What `remove` would do. Changes nothing."""
    workspace.require()
    with workspace.results.read() as connection:
        return plan_removal(workspace, connection, target)


def remove(workspace: Workspace, target: Target) -> Removed:
    """Removes the target. If it was removed before and has not come back, says so."""
    try:
        preview_removal(workspace, target)
        with no_run_of_calls(workspace), workspace.results.write() as connection:
            plan = plan_removal(workspace, connection, target)
            _log_intent(workspace, connection, plan)
            _delete_rows(connection, plan)
        removed = Removed(target, plan.summary)
    except NotFoundError:
        logged = [each for each in logged_removals(workspace) if _target_of(each) == target]
        if not logged:
            raise
        removed = Removed(target, logged[-1].summary, earlier=True)
    _finish(workspace)
    return removed


def _log_intent(workspace: Workspace, connection: Connection, plan: Plan) -> None:
    never_made = [each for each in _unfinished(workspace) if _is_held(connection, each)]
    with workspace.studies.write() as session:
        for each in never_made:  # Killed before its rows were deleted.
            session.delete(session.merge(each))
        session.add(
            RemovalRow(
                kind=plan.target.kind,
                name=plan.target.name,
                summary=plan.summary,
                images=json.dumps(plan.images),
            )
        )


def _delete_rows(connection: Connection, plan: Plan) -> None:
    named = {"name": plan.target.name}
    for rows in plan.rows:
        connection.execute(f"DELETE FROM {rows.table} WHERE {rows.condition}", named)
    for evaluation in plan.evaluations:
        connection.execute("DELETE FROM evaluations WHERE evaluation = ?", [evaluation])
    for judge in plan.judges:
        connection.execute("DELETE FROM judges WHERE judge = ?", [judge])
    for source in (*plan.evaluations, *plan.judges):
        connection.execute("DELETE FROM outdated_votes WHERE source_name = ?", [source])
    if plan.target.kind == "system":
        connection.execute("UPDATE systems SET refines = NULL WHERE refines = $name", named)
    if read_meta(connection, "default_source") in (*plan.evaluations, *plan.judges):
        write_meta(connection, "default_source", None)


def _finish(workspace: Workspace) -> None:
    for removal in _unfinished(workspace):
        with workspace.results.read() as connection:
            if _is_held(connection, removal):
                continue
        delete_indexes(workspace)
        delete_unused_images(workspace, json.loads(removal.images))
        mark_finished(workspace, removal)


def _unfinished(workspace: Workspace) -> list[RemovalRow]:
    return [each for each in unfinished_removals(workspace) if each.kind in get_args(Kind)]


def _target_of(removal: RemovalRow) -> Target:
    return Target(cast("Kind", removal.kind), removal.name)


def _is_held(connection: Connection, removal: RemovalRow) -> bool:
    return removal.name in removable(connection, _target_of(removal).kind)
