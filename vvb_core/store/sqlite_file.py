"""A SQLite file with a format version, whose commits have reached the disk."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from vvb_core.errors import WorkspaceError
from vvb_core.store.migrations import Migrations, backup_path


class SqliteFile:
    def __init__(self, path: Path, migrations: Migrations) -> None:
        self.path = path
        self._migrations = migrations
        # One writer at a time: a queue is fairer than SQLite's busy timeout, and it rules out
        # the race between a write and a checkpoint that loses commits before SQLite 3.51.3.
        self._thread_lock = threading.Lock()
        self._process_lock = FileLock(path.with_suffix(".lock"))
        self._up_to_date = False

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        with self._thread_lock, self._process_lock.acquire(poll_interval=0.002):
            yield

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=30, isolation_level=None, check_same_thread=False
        )
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
        return connection

    def empty(self) -> sqlite3.Connection:
        """What a file that does not exist reads as."""
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(self._migrations.script_from(0))
        return connection

    def unusable(self, cause: object) -> WorkspaceError:
        return WorkspaceError(
            f"{self.path} cannot be used: {cause}. Check that the disk has free space "
            "and that the folder can be written to."
        )

    def bring_up_to_date(self) -> None:
        """Creates the file if there is none."""
        if self._up_to_date:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.sole_writer():
            if not self.path.exists():
                self.path.touch(mode=0o600)  # The studies hold every link.
            with closing(self.connect()) as connection:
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
