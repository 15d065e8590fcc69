"""A SQLite file with a format version, whose commits have reached the disk."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock

from vvb_core.errors import WorkspaceError
from vvb_core.store.files import whole_path
from vvb_core.store.migrations import SCHEMA, Migrations, backup_path

SQLITE_DATABASES = ("studies.sqlite", "calls.sqlite")


class SqliteFile:
    def __init__(self, path: Path, migrations: Migrations) -> None:
        self.path = path
        self._migrations = migrations
        # One writer at a time: a queue is fairer than SQLite's busy timeout, and it rules out
        # the race between a write and a checkpoint that loses commits before SQLite 3.51.3.
        self._thread_lock = threading.Lock()
        self._process_lock = FileLock(path.with_suffix(".lock"))
        self._up_to_date = False

    @classmethod
    def named(cls, folder: Path, name: str) -> Self:
        path = folder / name
        return cls(path, Migrations(SCHEMA / path.stem))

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

    def fault(self) -> str | None:
        """What is wrong with the file, if anything, after reading all of it."""
        if not self.path.exists():
            return None
        if not self.path.stat().st_size:
            return "is empty"
        try:
            with closing(self.connect()) as connection:
                (found,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
                if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
                    found = f"a row of {orphan[0]} has lost its row of {orphan[2]}"
        except sqlite3.DatabaseError as error:
            found = error
        return None if found == "ok" else f"is damaged: {' '.join(str(found).split())}"

    def copy_into(self, folder: Path) -> None:
        if self.path.exists():
            self._copy(folder / self.path.name)

    def _copy(self, target: Path) -> None:
        """One snapshot, for which no writer has to wait."""
        try:
            with (
                whole_path(target, private=True) as partial,
                closing(self.connect()) as connection,
                closing(sqlite3.connect(partial)) as copy,
            ):
                connection.backup(copy)
        except sqlite3.DatabaseError as error:
            raise WorkspaceError(
                f"{self.path.name} cannot be copied to {target.parent}: {error}. "
                "Check that the disk has free space."
            ) from error

    def bring_up_to_date(self) -> None:
        """Creates the file if there is none."""
        if self._up_to_date:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.sole_writer():
            if not self.path.exists():
                self._create()
            with closing(self.connect()) as connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if not version:  # Setting it up anew would hide that its content is gone.
                    raise WorkspaceError(
                        f"{self.path} is empty, or was not written by vvb. Restore a backup, or "
                        "move the file away to go on without it."
                    )
                if not self._migrations.is_current(self.path, version):
                    self._copy(backup_path(self.path, version))
                    self._migrate(connection, version)
        self._up_to_date = True

    def _create(self) -> None:
        # Private, since the studies hold every link.
        with (
            whole_path(self.path, private=True) as fresh,
            closing(sqlite3.connect(fresh, isolation_level=None)) as connection,
        ):
            self._migrate(connection, 0)
            connection.execute("PRAGMA journal_mode = WAL")

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        connection.executescript(
            f"BEGIN; {self._migrations.script_from(version)}\n"
            f"PRAGMA user_version = {self._migrations.latest}; COMMIT;"
        )
