"""Deleting the image files that a removal has left without a use."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import get_args

from vvb_core.store.images import Size
from vvb_core.store.results import Connection
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace

_SHOWN_IN_STUDIES = "SELECT DISTINCT image_sha256 FROM study_images"
_PAID_FOR = """
    SELECT json_extract(content, '$.sha256') FROM replies
    WHERE finish_reason = 'image' AND json_valid(content)
"""


def delete_unused_images(workspace: Workspace, hashes: Iterable[str]) -> None:
    """Of these, deletes the workspace's copies that nothing names. Linked files are the user's."""
    if not (candidates := set(hashes)) or not workspace.results.path.exists():
        return
    with workspace.results.write() as connection:
        unnamed = candidates - named_by_results(connection) - shown_in_studies(workspace)
        connection.execute("DELETE FROM images WHERE sha256 IN (SELECT unnest(?))", [list(unnamed)])
    # The rows go first, so that a kill leaves no row without its file. The locks keep an import
    # or a new study from naming a file between the look and the deletion.
    with workspace.results.write() as connection, workspace.studies.file.sole_writer():
        listed = connection.execute("SELECT sha256 FROM images").fetchall()
        kept = {sha256 for (sha256,) in listed} | shown_in_studies(workspace) | paid_for(workspace)
        for sha256 in unnamed - kept:
            workspace.images.path(sha256).unlink(missing_ok=True)
            for size in get_args(Size):
                cached = workspace.folder / "cache" / "images" / size / sha256[:2] / sha256
                cached.unlink(missing_ok=True)


def named_by_results(connection: Connection, *, without: str = "") -> set[str]:
    """The images that any table of the results names, but for the table `without`."""
    columns = connection.execute(
        "SELECT table_name, column_name FROM duckdb_columns() JOIN duckdb_tables() "
        "USING (table_oid, table_name) WHERE NOT temporary AND table_name NOT IN ('images', ?) "
        "AND regexp_matches(column_name, 'sha256|^image_[ab]$')",
        [without],
    ).fetchall()
    queries = (f'SELECT DISTINCT "{column}" FROM "{table}"' for table, column in columns)
    return {sha256 for query in queries for (sha256,) in connection.execute(query).fetchall()}


def shown_in_studies(workspace: Workspace) -> set[str]:
    return _hashes(SqliteFile.named(workspace.folder, "studies.sqlite"), _SHOWN_IN_STUDIES)


def paid_for(workspace: Workspace) -> set[str]:
    """Generated images. Each is a model's reply, and stays so that it is not paid for again."""
    return _hashes(SqliteFile.named(workspace.folder, "calls.sqlite"), _PAID_FOR)


def _hashes(file: SqliteFile, query: str) -> set[str]:
    if not file.path.exists():
        return set()
    try:
        with closing(file.connect()) as connection:
            return {sha256 for (sha256,) in connection.execute(query)}
    except sqlite3.DatabaseError as error:
        raise file.unusable(error) from error
