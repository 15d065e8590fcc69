"""Sessions on `studies.sqlite`. What a `write` block commits has reached the disk."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Engine, QueuePool, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, create_engine

from vvb_core.errors import WorkspaceError
from vvb_core.store.migrations import SCHEMA, Migrations, backup_path


class StudyDatabase:
    def __init__(self, folder: Path, migrations: Migrations | None = None) -> None:
        self.path = folder / "studies.sqlite"
        self._migrations = migrations or Migrations(SCHEMA / "studies")
        # One writer at a time: a queue is fairer than SQLite's busy timeout, and it rules out
        # the race between a write and a checkpoint that loses commits before SQLite 3.51.3.
        self._thread_lock = threading.Lock()
        self._process_lock = FileLock(folder / "studies.lock")
        self._engine = _engine(self._connect)
        self._up_to_date = False

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot, which never waits for a writer. A missing workspace reads as empty."""
        if not self.path.exists():
            empty = _engine(self._empty)
            try:
                with Session(empty) as session:
                    yield session
            finally:
                empty.dispose()
            return
        with self._explained():
            self._bring_up_to_date()
            with Session(self._engine) as session:
                yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed if the block ends without an error."""
        with self._explained():
            self._bring_up_to_date()
            with self._sole_writer(), Session(self._engine, expire_on_commit=False) as session:
                yield session
                session.commit()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        with self._thread_lock, self._process_lock.acquire(poll_interval=0.002):
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            raise WorkspaceError(
                f"{self.path} cannot be used: {cause}. Check that the disk has free space "
                "and that the folder can be written to."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=30, isolation_level=None, check_same_thread=False
        )
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
        return connection

    def _empty(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(self._migrations.script_from(0))
        return connection

    def _bring_up_to_date(self) -> None:
        if self._up_to_date:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._sole_writer():
            if not self.path.exists():
                self.path.touch(mode=0o600)  # It holds every link.
            with closing(self._connect()) as connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if not self._migrations.is_current(self.path, version):
                    self._migrate(connection, version)
        self._up_to_date = True

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        if version:
            backup = backup_path(self.path, version)
            backup.touch(mode=0o600)
            with closing(sqlite3.connect(backup)) as copy:
                connection.backup(copy)
        connection.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN; {self._migrations.script_from(version)}\n"
            f"PRAGMA user_version = {self._migrations.latest}; COMMIT;"
        )


def _engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    # Python's driver opens no transaction for a SELECT, so two reads could see different data.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine
