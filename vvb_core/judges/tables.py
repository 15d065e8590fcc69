"""The user's own judges, whose decisions were imported as a table."""

from collections.abc import Sequence

from vvb_core.benchmark.judges import Judge
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace


@cached_by_revision
def judges(workspace: Workspace) -> list[Judge]:
    """Newest first."""
    with workspace.results.read() as connection:
        rows = connection.execute(
            "SELECT judge, source, simulated FROM judges ORDER BY added_at DESC, judge"
        ).fetchall()
    return [
        Judge(
            name=name,
            method="table",
            title=name,
            description=f"decisions imported from {source}",
            source=name,
            source_title=f"table {name}",
            simulated=bool(simulated),
        )
        for name, source, simulated in rows
    ]


def decisions(workspace: Workspace, judge: Judge) -> Decisions:
    """Only the orientations that the table has a row for are known."""
    with workspace.results.read() as connection:
        columns = connection.execute(
            """
            SELECT sample_id, bit_or(supported::INTEGER << bit) AS supported,
                bit_or(1 << bit) AS known
            FROM judge_decisions JOIN orientations USING (orientation)
            WHERE judge = ? GROUP BY sample_id ORDER BY sample_id
            """,
            [judge.name],
        ).fetchnumpy()
    return Decisions.of_columns(judge, columns)


def reasons(
    workspace: Workspace, judge: Judge, sample_ids: Sequence[str]
) -> dict[str, dict[str, str]]:
    with workspace.results.read() as connection:
        rows = connection.execute(
            "SELECT sample_id, orientation, reason FROM judge_decisions "
            "WHERE judge = ? AND reason IS NOT NULL AND sample_id IN (SELECT unnest(?::VARCHAR[]))",
            [judge.name, list(sample_ids)],
        ).fetchall()
    found: dict[str, dict[str, str]] = {}
    for sample_id, orientation, reason in rows:
        found.setdefault(sample_id, {})[orientation] = reason
    return found


def revision(workspace: Workspace) -> object:
    return workspace.results.revision
