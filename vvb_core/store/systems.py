"""The systems in a workspace: what the user declared of them, else what the paper says."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from vvb_core.benchmark.systems import System, default_system, system_order
from vvb_core.errors import InputError, some_of
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace

LONGEST_NAME = 60


def list_systems(connection: Connection) -> list[System]:
    """Every system that has a sample, in table order."""
    rows = connection.execute("SELECT system, name, is_control, refines FROM systems").fetchall()
    declared = {
        system: System(id=system, name=name, is_control=is_control, refines=refines)
        for system, name, is_control, refines in rows
    }
    ids = [row[0] for row in connection.execute("SELECT DISTINCT system FROM samples").fetchall()]
    return [declared.get(each) or default_system(each) for each in sorted(ids, key=system_order)]


def declare_systems(connection: Connection, systems: Iterable[System]) -> None:
    for system in systems:
        connection.execute("DELETE FROM systems WHERE system = ?", [system.id])
        connection.execute(
            "INSERT INTO systems VALUES (?, ?, ?, ?)",
            [system.id, system.name, system.is_control, system.refines],
        )


def amend_system(
    workspace: Workspace,
    system_id: str,
    *,
    name: str | None = None,
    is_control: bool | None = None,
    refines: str | None = None,
) -> System:
    """Changes what is given. An empty `refines` takes the system out of its refinement pair."""

    def amended(connection: Connection) -> System:
        systems = {each.id: each for each in list_systems(connection)}
        for asked in filter(None, (system_id or '""', refines)):
            if asked not in systems:
                raise InputError(
                    f"There is no system {asked}. The workspace holds: "
                    f"{some_of(systems, 20) or 'none yet; import some samples first'}."
                )
        old = systems[system_id]
        new = replace(
            old,
            name=old.name if name is None else name.strip(),
            is_control=old.is_control if is_control is None else is_control,
            refines=old.refines if refines is None else refines or None,
        )
        _check(new, {**systems, new.id: new}, renamed=new.name != old.name)
        return new

    # Tried under the read lock first, so that a mistake never creates a workspace.
    with workspace.results.read() as connection:
        amended(connection)
    with workspace.results.write() as connection:
        system = amended(connection)
        declare_systems(connection, [system])
    return system


def _check(system: System, systems: Mapping[str, System], *, renamed: bool) -> None:
    if renamed and not (system.name.isprintable() and 0 < len(system.name) <= LONGEST_NAME):
        raise InputError(f"A system's name must be one line of 1 to {LONGEST_NAME} characters.")
    for other in systems.values():
        if renamed and other.id != system.id and other.name == system.name:
            raise InputError(f"{other.id} is already named {other.name}. Choose another name.")
    bare = system.refines
    for _ in systems:
        if bare == system.id:
            raise InputError(
                f"{system.id} would refine itself. Name the bare system that it adds a step to."
            )
        bare = systems[bare].refines if bare and bare in systems else None
