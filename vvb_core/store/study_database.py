"""Sessions on `studies.sqlite`. What a `write` block commits has reached the disk."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, QueuePool, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, create_engine

from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.sqlite_file import SqliteFile


class StudyDatabase:
    def __init__(self, folder: Path, migrations: Migrations | None = None) -> None:
        self.path = folder / "studies.sqlite"
        self._file = SqliteFile(self.path, migrations or Migrations(SCHEMA / "studies"))
        self._engine = _engine(self._file.connect)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot, which never waits for a writer. A missing workspace reads as empty."""
        if not self.path.exists():
            empty = _engine(self._file.empty)
            try:
                with Session(empty) as session:
                    yield session
            finally:
                empty.dispose()
            return
        with self._explained():
            self._file.bring_up_to_date()
            with Session(self._engine) as session:
                yield session

    def value(self, query: str, *parameters: str) -> Any:
        """The first cell of a query, or None, in a tenth of the time that a session takes."""
        if not self.path.exists():
            return None
        with self._explained():
            self._file.bring_up_to_date()
            with closing(self._engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute(query, parameters)
                return next((row[0] for row in cursor.fetchall()), None)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed if the block ends without an error."""
        with self._explained():
            self._file.bring_up_to_date()
            with self._file.sole_writer(), Session(self._engine, expire_on_commit=False) as session:
                yield session
                session.commit()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DatabaseError, sqlite3.DatabaseError) as error:
            raise self._file.unusable(getattr(error, "orig", error)) from error


def _engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    # Python's driver opens no transaction for a SELECT, so two reads could see different data.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine
