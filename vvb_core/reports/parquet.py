"""Every table and view of the results, and the stored calls, as one Parquet file each."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from vvb_core.analysis.retired import retired_scenarios
from vvb_core.errors import InputError
from vvb_core.store.calls import CallJournal
from vvb_core.store.exports import Destination
from vvb_core.store.results import Connection
from vvb_core.store.systems import list_systems
from vvb_core.store.workspace import Workspace

_ARROW_TYPES = {"TEXT": pa.string(), "INTEGER": pa.int64(), "REAL": pa.float64()}
_ROWS_AT_A_TIME = 5000


@dataclass(frozen=True)
class WrittenTables:
    rows: dict[str, int]
    """By the name of the file."""
    retired_left_out: int
    """Scenarios that were removed or replaced."""


def export_parquet(
    workspace: Workspace, destination: Destination, *, include_retired: bool = False
) -> WrittenTables:
    """No file appears until all are written. The stored calls are written whole, as paid for."""
    workspace.require()
    if not workspace.results.path.exists():
        raise InputError(f"{workspace.folder} holds no results. Name another with --workspace.")
    retired = frozenset() if include_retired else retired_scenarios(workspace)
    with destination.staged_folder("parquet") as folder:
        with workspace.results.read() as connection:
            rows = _write_results(connection, folder, retired)
        rows |= _write_calls(workspace, folder)
    return WrittenTables(rows, len(retired))


def _write_results(
    connection: Connection, folder: Path, retired: Collection[str]
) -> dict[str, int]:
    tables = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
    # The stored table has only the systems that the user declared.
    systems = list_systems(connection)
    connection.execute(
        "CREATE TEMP TABLE named_systems AS SELECT unnest(?::VARCHAR[]) AS system, "
        "unnest(?::VARCHAR[]) AS name, unnest(?::BOOLEAN[]) AS is_control, "
        "unnest(?::VARCHAR[]) AS refines",
        [[getattr(s, field) for s in systems] for field in ("id", "name", "is_control", "refines")],
    )
    connection.execute(
        "CREATE TEMP TABLE retired AS SELECT unnest(?::VARCHAR[]) AS scenario_id", [list(retired)]
    )
    written = {}
    for table in tables:
        path = folder / f"{table}.parquet"
        query = _query(table, connection.table(table).columns, any_retired=bool(retired))
        connection.sql(query).write_parquet(str(path), compression="zstd")
        written[path.name] = pq.read_metadata(path).num_rows
    return written


def _query(table: str, columns: Collection[str], *, any_retired: bool) -> str:
    if table == "systems":
        return "FROM named_systems"
    query = f"FROM {table}"
    if any_retired and "scenario_id" in columns:
        query += " WHERE scenario_id NOT IN (FROM retired)"
    elif any_retired and "sample_id" in columns:
        query += " WHERE sample_id NOT IN (SELECT sample_id FROM samples NATURAL JOIN retired)"
    if "system" in columns:
        name = "(SELECT name FROM named_systems n WHERE n.system = t.system)"
        query = f"SELECT *, coalesce({name}, system) AS system_name FROM ({query}) t"
    return query


def _write_calls(workspace: Workspace, folder: Path) -> dict[str, int]:
    written = {}
    with closing(CallJournal(workspace.folder)) as journal:
        for table, types, rows in journal.tables():
            name = f"calls_{table}.parquet"
            schema = pa.schema({column: _ARROW_TYPES[kind] for column, kind in types.items()})
            written[name] = 0
            with pq.ParquetWriter(folder / name, schema, compression="zstd") as writer:
                while batch := rows.fetchmany(_ROWS_AT_A_TIME):
                    writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
                    written[name] += len(batch)
    return written
