"""The systems in a workspace: what the user declared of them, else what the paper says."""

from collections.abc import Iterable

from vvb_core.benchmark.systems import System, default_system, system_order
from vvb_core.store.results import Connection


def list_systems(connection: Connection) -> list[System]:
    """Every system that has a sample, in table order."""
    rows = connection.execute("SELECT system, name, is_control, refines FROM systems").fetchall()
    declared = {row[0]: System(*row) for row in rows}
    ids = [row[0] for row in connection.execute("SELECT DISTINCT system FROM samples").fetchall()]
    return [declared.get(each) or default_system(each) for each in sorted(ids, key=system_order)]


def declare_systems(connection: Connection, systems: Iterable[System]) -> None:
    for system in systems:
        connection.execute("DELETE FROM systems WHERE system = ?", [system.id])
        connection.execute(
            "INSERT INTO systems VALUES (?, ?, ?, ?)",
            [system.id, system.name, system.is_control, system.refines],
        )
