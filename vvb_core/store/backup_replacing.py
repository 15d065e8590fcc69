"""Whether a new backup may replace the file in its place: only if nothing would be lost."""

import zipfile
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import duckdb

from vvb_core.errors import InputError, WorkspaceError
from vvb_core.store.backup_file import DATABASE, FORMAT_VERSION, IMAGE, Contents, read_contents
from vvb_core.store.sqlite_file import SQLITE_DATABASES, SqliteFile
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted
from vvb_core.zips import ZIP_FAULTS

_ANCESTORS = "backups.made"
_MOST_ANCESTORS = 10_000
_REMEDY = "Back up to a new file, or pass --force to replace it."


def ancestors_of(workspace: Workspace) -> list[str]:
    """The ids of the backups that show this very folder at an earlier time."""
    with suppress(FileNotFoundError):
        listed = (workspace.folder / _ANCESTORS).read_text(encoding="utf-8", errors="replace")
        return listed.split()[-_MOST_ANCESTORS:]
    return []


def remember_ancestors(workspace: Workspace, ids: Iterable[str]) -> None:
    # A full disk must not stop the backup that rescues it. The next one then compares rows.
    with suppress(OSError), (workspace.folder / _ANCESTORS).open("a", encoding="utf-8") as file:
        file.writelines(f"{each}\n" for each in ids)


def earlier_backup(file: Path) -> tuple[Contents, list[str]] | None:
    """What the backup in this place holds, and its files. Any other file is refused."""
    if not file.exists():
        return None
    with suppress(*ZIP_FAULTS), zipfile.ZipFile(file) as earlier:
        if (contents := read_contents(earlier)) and contents.format_version <= FORMAT_VERSION:
            return contents, earlier.namelist()
    raise InputError(f"{file} exists, and is not a backup that this vvb can read. {_REMEDY}")


def refuse_to_lose(file: Path, new: Contents, new_files: list[str], snapshot: Workspace) -> None:
    """Raises unless `file` is absent, or the new backup is a later state of what it holds."""
    if (found := earlier_backup(file)) is None:
        return
    earlier, earlier_files = found
    answers = earlier.answers - new.answers
    images = len(set(filter(IMAGE.fullmatch, earlier_files)) - set(new_files))
    lost = [counted(n, noun) for n, noun in ((answers, "answer"), (images, "image")) if n > 0]
    lost += [each for each in earlier.databases if each not in new.databases]
    if lost:
        raise WorkspaceError(
            f"{file.name} holds {' and '.join(lost)} that this backup would not. It may hold the "
            f"last good copies, so it was kept. Unless you removed them, run `vvb check`. {_REMEDY}"
        )
    if earlier.id not in new.ancestors and (table := _first_table_with_more(file, snapshot)):
        raise WorkspaceError(
            f"{file.name} holds rows that this workspace lacks (in {table}), so it was kept. It "
            f"may be the backup of another workspace, or of a copy of this one. {_REMEDY}"
        )


def _first_table_with_more(file: Path, snapshot: Workspace) -> str | None:
    """A table of the backup in `file` that has a row which the snapshot lacks."""
    earlier = Workspace(snapshot.folder / "earlier")
    try:
        with zipfile.ZipFile(file) as packed:
            databases = [name for name in packed.namelist() if DATABASE.fullmatch(name)]
            packed.extractall(earlier.folder, databases)
    except ZIP_FAULTS as error:
        raise InputError(f"{file.name} is damaged, and cannot be compared. {_REMEDY}") from error
    for name in SQLITE_DATABASES:
        old, new = (SqliteFile.named(each.folder, name) for each in (earlier, snapshot))
        if old.path.exists() and (table := _sqlite_table_with_more(old, new)):
            return table
    return _results_table_with_more(earlier, snapshot) if earlier.results.path.exists() else None


def _sqlite_table_with_more(old: SqliteFile, new: SqliteFile) -> str | None:
    for each in (old, new):
        each.bring_up_to_date()
    with closing(old.connect()) as connection:
        connection.execute("ATTACH ? AS new", [str(new.path)])
        listed = "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name <> ?"
        for (table,) in connection.execute(listed, ["sqlite_sequence"]).fetchall():
            extra = f'SELECT * FROM main."{table}" EXCEPT SELECT * FROM new."{table}" LIMIT 1'
            if connection.execute(extra).fetchone():
                return str(table)
    return None


def _results_table_with_more(old: Workspace, new: Workspace) -> str | None:
    for each in (old, new):
        with each.results.read():
            pass  # Migrates it.
    with duckdb.connect() as connection:
        for alias, workspace in (("earlier", old), ("later", new)):
            path = str(workspace.results.path).replace("'", "''")  # ATTACH takes no parameter.
            connection.execute(f"ATTACH '{path}' AS {alias} (READ_ONLY)")
        listed = "SELECT table_name FROM duckdb_tables() WHERE database_name = 'earlier'"
        for (table,) in connection.execute(listed).fetchall():
            extra = f'FROM earlier."{table}" EXCEPT FROM later."{table}" LIMIT 1'
            if connection.execute(extra).fetchone():
                return str(table)
    return None
