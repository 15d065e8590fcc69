"""Every table and view of the results, and the stored calls, as one Parquet file each."""

import tempfile
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from vvb_core.errors import InputError
from vvb_core.store.calls import CallJournal
from vvb_core.store.sql import literal
from vvb_core.store.workspace import Workspace

_ARROW_TYPES = {"TEXT": pa.string(), "INTEGER": pa.int64(), "REAL": pa.float64()}
_ROWS_AT_A_TIME = 5000


def export_parquet(workspace: Workspace, folder: Path) -> dict[str, int]:
    """The rows in each file, by its name. No file appears until all are written."""
    if not workspace.results.path.exists():
        raise InputError(f"{workspace.folder} holds no results. Name another with --workspace.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve(), prefix=".partial-") as scratch:
        written = _write_results(workspace, Path(scratch)) | _write_calls(workspace, Path(scratch))
        for name in written:
            Path(scratch, name).replace(folder / name)
    return written


def _write_results(workspace: Workspace, folder: Path) -> dict[str, int]:
    written = {}
    with workspace.results.read() as connection:
        for (table,) in connection.execute("SHOW TABLES").fetchall():
            path = folder / f"{table}.parquet"
            copy = f"COPY (FROM {table}) TO {literal(str(path))} (FORMAT parquet, COMPRESSION zstd)"
            written[path.name] = connection.execute(copy).fetchall()[0][0]
    return written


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
