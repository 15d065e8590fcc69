"""Short connections to `results.duckdb`, behind a read-write lock across processes and threads."""

import hashlib
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import duckdb
from filelock import FileLock, ReadWriteLock

from vvb_core.errors import WorkspaceError
from vvb_core.store.files import clear_partials, whole_path, write_whole
from vvb_core.store.migrations import SCHEMA, Migrations, backup_path
from vvb_core.store.scratch import clear_abandoned, scratch_folder

Connection = duckdb.DuckDBPyConnection

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    # So that the DuckDB in a researcher's notebook can be older than ours.
    "storage_compatibility_version": "v1.5.0",
}
_SNAPSHOT: ContextVar[tuple[Path, Connection] | None] = ContextVar("snapshot", default=None)


@cache
def _empty(schema: str) -> Connection:
    """Made once. Each reader takes a cursor, whose temporary tables are its own."""
    connection = duckdb.connect(config=_SETTINGS)
    connection.execute(schema)
    return connection


class DamagedError(WorkspaceError):
    """The file is there and free, but DuckDB cannot use it."""


class ResultsDatabase:
    def __init__(self, folder: Path, migrations: Migrations | None = None) -> None:
        self.path = folder / "results.duckdb"
        self._lock_path = folder / "results.lock"
        self._revision_path = folder / "results.revision"
        self._migrations = migrations or Migrations(SCHEMA / "results")

    @property
    def revision(self) -> str:
        """Changes with every write, and is read without the lock: a key for caches."""
        try:
            return self._revision_path.read_text(encoding="ascii")
        except FileNotFoundError:
            return ""

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Reading never creates a workspace: one that does not exist reads as empty."""
        if (held := _SNAPSHOT.get()) and held[0] == self.path:
            yield held[1]
            return
        if not self.path.exists():
            with _empty(self._migrations.script_from(0)).cursor() as empty:
                yield empty
            return
        with self._lock() as lock:
            with lock.read_lock(), self._connect(self.path, read_only=True) as connection:
                if self._migrations.is_current(self.path, self._version(connection)):
                    yield connection
                    return
            with lock.write_lock(), self._up_to_date():
                pass
        with self.read() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Has this thread's reads share one connection, and so one revision. It must not write."""
        with self.read() as connection:
            token = _SNAPSHOT.set((self.path, connection))
            try:
                yield
            finally:
                _SNAPSHOT.reset(token)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed if the block ends without an error."""
        if not self.path.exists():
            with self._sole_creator():
                if not self.path.exists():
                    with self._first_write() as connection:
                        yield connection
                    return
        with self._lock() as lock, lock.write_lock():
            self._clear_leftovers()
            with self._up_to_date() as connection:
                connection.begin()
                yield connection
                # Before the commit, so that no crash leaves new data under an old revision.
                self.renew_revision()
                connection.commit()

    def renew_revision(self) -> None:
        write_whole(self._revision_path, secrets.token_hex(8).encode())

    def copy_into(self, folder: Path) -> None:
        """Not for a process with other connections: closing a file drops its locks on it."""
        if not self.path.exists():
            return
        log = self.path.with_name(f"{self.path.name}.wal")
        with self.read():
            for path in filter(Path.exists, (log, self.path)):
                shutil.copyfile(path, folder / path.name)
        with self._connect(folder / self.path.name) as copy:
            copy.execute("CHECKPOINT")  # Folds in any log that a crash left.

    @contextmanager
    def _first_write(self) -> Iterator[Connection]:
        """Made aside and moved into place, so that a refusal has nothing to take back."""
        with scratch_folder(self.path.parent) as scratch:
            fresh = scratch / self.path.name
            with self._connect(fresh) as connection:
                self._migrate(connection, 0)
                connection.begin()
                yield connection
                connection.commit()
                connection.execute("CHECKPOINT")  # Only the file moves, without its log.
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock() as lock, lock.write_lock():
                if self.path.exists():
                    raise WorkspaceError(
                        f"Another program created {self.path} meanwhile. Run this command again."
                    )
                (scratch / "revision").write_text(secrets.token_hex(8), encoding="ascii")
                fresh.replace(self.path)
                (scratch / "revision").replace(self._revision_path)

    @contextmanager
    def _sole_creator(self) -> Iterator[None]:
        """The lock lies outside the workspace, which must not exist until something is in it."""
        name = hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:32]
        path = Path(tempfile.gettempdir(), f"vvb-creating-{name}.lock")
        with FileLock(path):
            try:
                yield
            finally:
                with suppress(OSError):
                    path.unlink()

    def _clear_leftovers(self) -> None:
        clear_abandoned(self.path.parent)
        for folder in (self.path.parent, backup_path(self.path, 0).parent):
            clear_partials(folder, self.path.stem)

    @contextmanager
    def _lock(self) -> Iterator[ReadWriteLock]:
        # Threads wait for each other only if each has its own instance.
        lock = ReadWriteLock(self._lock_path, is_singleton=False)
        try:
            yield lock
        finally:
            lock.close()

    @contextmanager
    def _connect(self, path: Path, *, read_only: bool = False) -> Iterator[Connection]:
        try:
            with duckdb.connect(path, read_only=read_only, config=_SETTINGS) as connection:
                yield connection
        except duckdb.TransactionException as error:
            raise WorkspaceError(
                f"{self.path} cannot be written, and is as it was: {error}. "
                "Check that the disk has free space."
            ) from error
        except (duckdb.IOException, duckdb.ConnectionException, duckdb.FatalException) as error:
            if "lock" in str(error).split() or isinstance(error, duckdb.ConnectionException):
                raise WorkspaceError(
                    f"{self.path} is held open by another program, such as a notebook or the "
                    f"DuckDB shell. Close that connection and try again. ({error})"
                ) from error
            raise DamagedError(f"{self.path} cannot be used: {error}") from error
        except duckdb.Error as error:
            # A wrong checksum has no class of its own. Any other error is a fault in our SQL.
            if type(error) not in (duckdb.Error, duckdb.SerializationException):
                raise
            raise DamagedError(f"{self.path} is damaged ({error}). Restore a backup.") from error

    def _version(self, connection: Connection) -> int:
        try:
            query = "SELECT value FROM meta WHERE key = 'format_version'"
            return int(connection.execute(query).fetchall()[0][0])
        except duckdb.CatalogException as error:
            raise WorkspaceError(
                f"{self.path} was not written by vvb. Choose another workspace folder."
            ) from error

    @contextmanager
    def _up_to_date(self) -> Iterator[Connection]:
        """A connection for writing, after any migration that the file needs."""
        if not self.path.exists():
            raise WorkspaceError(f"{self.path} was deleted or moved while it was in use.")
        # Opening for writing folds in any log that a crash left, so the file alone is a backup.
        with self._connect(self.path) as connection:
            version = self._version(connection)
            if self._migrations.is_current(self.path, version):
                yield connection
                return
        with whole_path(backup_path(self.path, version)) as backup:
            shutil.copyfile(self.path, backup)
        with self._connect(self.path) as connection:
            self._migrate(connection, version)
            yield connection

    def _migrate(self, connection: Connection, version: int) -> None:
        connection.begin()
        connection.execute(self._migrations.script_from(version))
        connection.execute(
            f"UPDATE meta SET value = '{self._migrations.latest}' WHERE key = 'format_version'"
        )
        connection.commit()
