"""Finding damaged databases, and images that are missing or altered."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field

import duckdb

from vvb_core.errors import some_of
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.results import Connection, DamagedError, ResultsDatabase
from vvb_core.store.sqlite_file import SQLITE_DATABASES, SqliteFile
from vvb_core.store.workspace import DATABASES, Workspace
from vvb_core.wording import counted

_THREADS = 4
# DuckDB holds no keys here, for speed. Each is a table, its column, and the row that it names.
_REFERENCES = (
    ("samples", "scenario_id", "scenarios", "scenario_id"),
    ("samples", "image_sha256", "images", "sha256"),
    ("generations", "sample_id", "samples", "sample_id"),
    ("image_names", "sample_id", "samples", "sample_id"),
    ("judge_decisions", "sample_id", "samples", "sample_id"),
    ("judge_decisions", "judge", "judges", "judge"),
    ("judge_decisions", "orientation", "orientations", "orientation"),
    *(
        (table, column, named, column)
        for table in ("vote_masks", "candidates", "verdicts", "replies")
        for column, named in (("sample_id", "samples"), ("evaluation", "evaluations"))
    ),
)
# A repeat of one of these would be counted twice.
_KEYS = {
    "samples": "sample_id",
    "evaluations": "evaluation",
    "vote_masks": "evaluation, sample_id, method",
    "judges": "judge",
    "judge_decisions": "judge, sample_id, orientation",
}


@dataclass(frozen=True)
class Problem:
    path: str
    fault: str
    """Completes a sentence that begins with the path."""
    used_by: list[str] = field(default_factory=list)
    """For an image: its samples and studies."""

    def __str__(self) -> str:
        return f"{self.path} {self.fault}" + (f" ({some_of(self.used_by)})" * bool(self.used_by))


@dataclass(frozen=True)
class Checkup:
    databases: list[str]
    images: int
    problems: list[Problem]


@dataclass(frozen=True)
class NamedImage(ImageRef):
    used_by: tuple[str, ...] = ()


def check_workspace(workspace: Workspace, progress: Progress = no_progress) -> Checkup:
    databases = databases_in(workspace)
    damaged = dict(damaged_databases(workspace))
    images = named_images(workspace, without=damaged)

    def problem(image: NamedImage) -> Problem | None:
        try:
            workspace.images.read(image)
        except UnreadableImageError as error:
            return image_problem(workspace, image, error)
        return None

    with ThreadPoolExecutor(_THREADS) as pool:
        found = tracked(pool.map(problem, images), len(images), "Checking images", progress)
        problems = [*damaged.values(), *filter(None, found)]
    if workspace.results.path.name not in damaged:
        with workspace.results.read() as connection:
            path = str(workspace.results.path)
            problems += [Problem(path, fault) for fault in _inconsistencies(connection)]
    return Checkup(databases, len(images), problems)


def databases_in(workspace: Workspace) -> list[str]:
    workspace.require()
    return [name for name in DATABASES if (workspace.folder / name).exists()]


def damaged_databases(workspace: Workspace) -> Iterator[tuple[str, Problem]]:
    """Reads every row of every database."""
    faults = {workspace.results.path.name: _results_fault(workspace.results)}
    for name in SQLITE_DATABASES:
        faults[name] = SqliteFile.named(workspace.folder, name).fault()
    # Its lock file is all that is left to show that there was one.
    studies = workspace.folder / "studies.sqlite"
    if studies.with_suffix(".lock").exists() and not studies.exists():
        faults[studies.name] = "is missing"
    for name, fault in faults.items():
        if fault:
            yield name, Problem(str(workspace.folder / name), fault)


def named_images(workspace: Workspace, without: Iterable[str] = ()) -> list[NamedImage]:
    """Every image that the results or a study names. `without` are databases to pass over."""
    images: dict[str, NamedImage] = {}
    if workspace.results.path.name not in without:
        with workspace.results.read() as connection:
            rows = connection.execute(
                "SELECT sha256, linked_path, list(sample_id ORDER BY sample_id) "
                "FROM images LEFT JOIN samples ON image_sha256 = sha256 GROUP BY ALL ORDER BY 1"
            ).fetchall()
        for sha256, linked_path, samples in rows:
            images[sha256] = NamedImage(sha256, linked_path, tuple(filter(None, samples)))
    studies = SqliteFile.named(workspace.folder, "studies.sqlite")
    if studies.path.exists() and studies.path.name not in without:
        studies.bring_up_to_date()
        with closing(studies.connect()) as sqlite:
            shown = sqlite.execute(
                "SELECT DISTINCT image_sha256, name FROM study_images "
                "JOIN studies ON studies.id = study_id"
            ).fetchall()
        for sha256, study in shown:
            # A study reads only the workspace's own copy, whatever is linked.
            users = images[sha256].used_by if sha256 in images else ()
            images[sha256] = NamedImage(sha256, None, (*users, f"study {study}"))
    return list(images.values())


def image_problem(workspace: Workspace, image: NamedImage, error: UnreadableImageError) -> Problem:
    return Problem(str(workspace.images.source(image)), str(error), list(image.used_by))


def _inconsistencies(connection: Connection) -> Iterator[str]:
    def count(query: str) -> int:
        return int(connection.execute(f"SELECT count(*) FROM ({query})").fetchall()[0][0])

    for table, column, named, key in _REFERENCES:
        unknown = f"{column} IS NOT NULL AND {column} NOT IN (SELECT {key} FROM {named})"
        if lost := count(f"FROM {table} WHERE {unknown}"):
            yield f"has {counted(lost, 'row')} of {table} whose {column} is not in {named}"
    for table, key in _KEYS.items():
        if repeated := count(f"SELECT {key} FROM {table} GROUP BY ALL HAVING count(*) > 1"):
            yield f"has {counted(repeated, 'row')} of {table} more than once"


def _results_fault(results: ResultsDatabase) -> str | None:
    if not results.path.exists():
        return "is missing" if results.revision else None
    try:
        with results.read() as connection:
            _read_everything(connection)
    except DamagedError as error:
        return f"is damaged: {error.__cause__}"
    except duckdb.Error as error:
        return f"is damaged: {error}"
    return None


def _read_everything(connection: Connection) -> None:
    """DuckDB compares each block with its checksum as it reads it."""
    tables = connection.execute("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
    for schema, table in tables:
        connection.execute(f'SELECT max(hash(COLUMNS(*))) FROM "{schema}"."{table}"').fetchall()
