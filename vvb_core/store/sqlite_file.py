"""A SQLite file with a format version, whose commits have reached the disk."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock

from vvb_core.errors import WorkspaceError
from vvb_core.store.files import clear_partials, whole_path
from vvb_core.store.migrations import SCHEMA, Migrations, backup_path

SQLITE_DATABASES = ("studies.sqlite", "calls.sqlite")

_FileId = tuple[int, int] | None


class FileConnection(sqlite3.Connection):
    """Knows the files that it opened. It goes on writing to them after they lose their names."""

    database_id: _FileId = None
    log_id: _FileId = None


class SqliteFile:
    def __init__(self, path: Path, migrations: Migrations) -> None:
        self.path = path
        self._log_path = path.with_name(f"{path.name}-wal")
        self._migrations = migrations
        # One writer at a time: a queue is fairer than SQLite's busy timeout, and it rules out
        # the race between a write and a checkpoint that loses commits before SQLite 3.51.3.
        self._thread_lock = threading.Lock()
        self._process_lock = FileLock(path.with_suffix(".lock"))

    @classmethod
    def named(cls, folder: Path, name: str) -> Self:
        path = folder / name
        return cls(path, Migrations(SCHEMA / path.stem))

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        with self._thread_lock, self._process_lock.acquire(poll_interval=0.002):
            yield

    @contextmanager
    def writing(self, connection: FileConnection) -> Iterator[None]:
        """Around a transaction and its commit. Raises unless that reached the file at the path."""
        self._require_in_place(connection)  # Taking the lock would make a deleted folder anew.
        with self.sole_writer():
            yield
            self._require_in_place(connection)

    def connect(self) -> FileConnection:
        """Never creates the file."""
        database_id = _file_id(self.path)
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?mode=rw",
            uri=True,
            factory=FileConnection,
            timeout=30,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            # The last of these reads the file, which opens its log.
            connection.executescript(
                "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA schema_version;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        connection.database_id, connection.log_id = database_id, _file_id(self._log_path)
        return connection

    def was_replaced(self, connection: FileConnection) -> bool:
        """Whether another whole database is now at the path, as after a restore.

        Raises if there is none, or only a part was swapped: a log is sound only beside its own
        database, and answers that were written to such a pair could be lost.
        """
        database_id, log_id = _file_id(self.path), _file_id(self._log_path)
        if database_id is None:
            raise WorkspaceError(
                f"{self.path} was deleted or moved while it was in use. Put the workspace back, "
                "or restore a backup into its place."
            )
        is_new, has_new_log = database_id != connection.database_id, log_id != connection.log_id
        if connection.log_id is not None and is_new != has_new_log:
            raise WorkspaceError(
                f"{self.path} was parted from its log, {self._log_path.name}, while it was in "
                "use. Stop vvb and run `vvb check`. To go back to a backup, restore the whole "
                "workspace folder."
            )
        return is_new

    def _require_in_place(self, connection: FileConnection) -> None:
        if self.was_replaced(connection):
            raise WorkspaceError(f"{self.path} was replaced while it was in use. Try again.")

    def empty(self) -> FileConnection:
        """What a file that does not exist reads as."""
        connection = sqlite3.connect(":memory:", isolation_level=None, factory=FileConnection)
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
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.sole_writer():
            clear_partials(self.path.parent, self.path.stem)
            clear_partials(backup_path(self.path, 0).parent, self.path.stem)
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


def _file_id(path: Path) -> _FileId:
    """No other file can have this id while a connection holds the file open."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return found.st_dev, found.st_ino
