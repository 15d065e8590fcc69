"""Vectors that an encoder has made, by the content hash of what it was given."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_KEYS_A_QUERY = 500
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class VectorCache:
    """One SQLite file. A full disk or a damaged file costs the cache, not the work."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, keys: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        if not self._path.exists():
            return found
        with suppress(sqlite3.DatabaseError, OSError), self._connection() as connection:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = f"SELECT * FROM vectors WHERE key IN ({', '.join('?' * len(some))})"
                for key, data in connection.execute(query, some):
                    found[key] = np.frombuffer(data, "<f4")
        return found

    def add(self, vectors: Mapping[str, Vectors]) -> None:
        rows = [(key, vector.astype("<f4").tobytes()) for key, vector in vectors.items()]
        with suppress(sqlite3.DatabaseError, OSError), self._connection() as connection:
            connection.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as connection, connection:
                connection.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, data)")
                yield connection
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname in _DAMAGED:
                self._path.unlink(missing_ok=True)
            raise
