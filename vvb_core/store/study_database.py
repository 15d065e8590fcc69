"""Sessions on `studies.sqlite`. What a `write` block commits has reached the disk."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, QueuePool, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, create_engine

from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.sqlite_file import FileConnection, SqliteFile


@dataclass(frozen=True)
class _Opened:
    engine: Engine
    witness: FileConnection
    """Stays open and idle, to tell whether the pool's files are still those at the path."""


class StudyDatabase:
    def __init__(self, folder: Path, migrations: Migrations | None = None) -> None:
        self.path = folder / "studies.sqlite"
        self._migrations = migrations or Migrations(SCHEMA / "studies")
        self.file = SqliteFile(self.path, self._migrations)
        self.openings = 0
        """Rises when another file has taken the path, so that caches can tell."""
        self._opened: _Opened | None = None
        self._opening = threading.RLock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot, which never waits for a writer. A missing workspace reads as empty."""
        if self._is_absent():
            empty = _engine(self.file.empty)
            try:
                with Session(empty) as session:
                    yield session
            finally:
                empty.dispose()
            return
        with self._explained(), Session(self._current().engine) as session:
            yield session

    def value(self, query: str, *parameters: str) -> Any:
        """The first cell of a query, or None, in a tenth of the time that a session takes."""
        if self._is_absent():
            return None
        with self._explained(), closing(self._current().engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute(query, parameters)
            return next((row[0] for row in cursor.fetchall()), None)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. If the block ends without an error, it is in the file at the path."""
        with self._explained():
            opened = self._current()
            with (
                self.file.writing(opened.witness),
                Session(opened.engine, expire_on_commit=False) as session,
            ):
                yield session
                session.commit()

    def close(self) -> None:
        with self._opening:
            if self._opened:
                self._opened.engine.dispose()
                self._opened.witness.close()
                self._opened = None

    def _is_absent(self) -> bool:
        # One that vanishes while in use must not read as empty: every link would seem revoked.
        return self._opened is None and not self.path.exists()

    def _current(self) -> _Opened:
        """Connections to the file that is at the path now."""
        with self._opening:
            if self._opened and self.file.was_replaced(self._opened.witness):
                self.close()
            if self._opened is None:
                # With locks of its own: a thread still writing to the old file may wait for ours.
                SqliteFile(self.path, self._migrations).bring_up_to_date()
                self._opened = _Opened(_engine(self.file.connect), self.file.connect())
                self.openings += 1
            return self._opened

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DatabaseError, sqlite3.DatabaseError) as error:
            raise self.file.unusable(getattr(error, "orig", error)) from error


def _engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    # Python's driver opens no transaction for a SELECT, so two reads could see different data.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine
