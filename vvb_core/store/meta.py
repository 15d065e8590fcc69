"""Single values that the user chose for the results as a whole."""

from typing import Literal

from vvb_core.store.results import Connection

Key = Literal["default_source", "cue_order"]


def read_meta(connection: Connection, key: Key) -> str | None:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def write_meta(connection: Connection, key: Key, value: str | None) -> None:
    """Sets a value or, with None, forgets it."""
    connection.execute("DELETE FROM meta WHERE key = ?", [key])
    if value is not None:
        connection.execute("INSERT INTO meta (key, value) VALUES (?, ?)", [key, value])
