"""All that a workspace's databases hold, read without vvb."""

import sqlite3
from contextlib import closing

import duckdb


def contents(folder):
    """Each table's rows, sorted. Empty tables are left out."""
    tables = {}
    if (folder / "results.duckdb").exists():
        with duckdb.connect(folder / "results.duckdb", read_only=True) as results:
            for (name,) in results.execute("SELECT table_name FROM duckdb_tables()").fetchall():
                tables[f"results.{name}"] = _records(results.execute(f"FROM {name}"))
    for path in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as sqlite:
            listed = "SELECT name FROM sqlite_schema WHERE type = 'table'"
            for (name,) in sqlite.execute(listed).fetchall():
                tables[f"{path.stem}.{name}"] = _records(sqlite.execute(f"SELECT * FROM {name}"))
    return {name: rows for name, rows in tables.items() if rows}


def _records(cursor):
    names = [column[0] for column in cursor.description]
    return sorted((dict(zip(names, row, strict=True)) for row in cursor.fetchall()), key=repr)
