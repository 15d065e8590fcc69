"""Reading a table of a judge's decisions: one row for each image and orientation, or each image."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.samples import parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, as_yes_or_no, column_key, name_key
from vvb_core.formats.manifest import existing_path
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Table
from vvb_core.importing.image_tables import chosen_columns, path_key
from vvb_core.importing.layout import Layout, composed
from vvb_core.store.evaluations import list_evaluations
from vvb_core.store.images import content_hash, read_image_file
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.rows import JudgeDecisionRow
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

JUDGE_FIELDS = ("sample_id", "image", "orientation", "supported", "reason")
_LONGEST_NAME = 60


def check_judge_name(workspace: Workspace, name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()) or "/" in name:
        raise InputError(
            f"A judge's name must be one line of 1 to {_LONGEST_NAME} characters, with no slash."
        )
    with workspace.results.read() as connection:
        taken = {each.name: "an evaluation" for each in list_evaluations(connection)}
    studies = SqliteFile.named(workspace.folder, "studies.sqlite")
    if studies.path.exists():
        with suppress(sqlite3.OperationalError), closing(studies.connect()) as database:
            taken |= {study: "a study" for (study,) in database.execute("SELECT name FROM studies")}
    if name in taken:
        raise InputError(
            f"{name} is the name of {taken[name]}. Give the judge another --judge name."
        )


class SampleFinder:
    """Finds the sample that a cell names: by its id, its image's path, or that file's content."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._found: dict[tuple[str, Path | None], str] = {}

    def find(self, cell: str, folder: Path | None, origin: str) -> str:
        if (cell, folder) not in self._found:
            found = self._candidates(cell, folder) if "\0" not in cell else set()
            if len(found) > 1:
                raise InputError(
                    f"{origin}: {cell!r:.120} could be any of {some_of(sorted(found), 3)}. "
                    "Give more of the image's path, or its sample id."
                )
            if not found:
                examples = some_of(sorted(self._hashes), 2)
                raise InputError(
                    f"{origin}: the workspace has no sample or image {cell!r:.120}. Import the "
                    "images first, or correct the row."
                    + (f" Its samples have ids such as {examples}" if examples else "")
                )
            self._found[cell, folder] = found.pop()
        return self._found[cell, folder]

    def _candidates(self, cell: str, folder: Path | None) -> set[str]:
        stem = PurePosixPath(cell.replace("\\", "/")).stem
        for text in (cell, stem, composed(cell), composed(stem)):
            parsed = parse_sample_id(text)
            for sample_id in (text, parsed.sample_id if parsed else ""):
                if sample_id in self._hashes:
                    return {sample_id}
        asked = path_key(cell)
        namesakes = self._names.get(asked.rpartition("/")[2], [])
        by_name = {key for name, key in namesakes if name.endswith(asked) or asked.endswith(name)}
        try:
            sha256 = content_hash(read_image_file(existing_path(folder or Path(), cell)))
        except UnreadableImageError:
            return by_name
        # The file itself outranks its name, which another folder's image may share.
        by_content = self._by_hash.get(sha256, set())
        return (by_content & by_name) or set(by_content)

    @cached_property
    def _hashes(self) -> dict[str, str | None]:
        with self._workspace.results.read() as connection:
            return dict(
                connection.execute("SELECT sample_id, image_sha256 FROM samples").fetchall()
            )

    @cached_property
    def _by_hash(self) -> dict[str | None, set[str]]:
        found = defaultdict(set)
        for sample_id, sha256 in self._hashes.items():
            found[sha256].add(sample_id)
        return found

    @cached_property
    def _names(self) -> dict[str, list[tuple[str, str]]]:
        with self._workspace.results.read() as connection:
            rows = connection.execute(
                "SELECT name, sample_id FROM image_names SEMI JOIN samples USING (sample_id)"
            ).fetchall()
        found = defaultdict(list)
        for name, sample_id in rows:
            for path in {(whole := path_key(name)), whole.rpartition(".")[0] or whole}:
                found[path.rpartition("/")[2]].append((path, sample_id))
        return found


class JudgeTable:
    def __init__(self, table: Table, layout: Layout, folder: Path | None) -> None:
        """`folder` is where the table's image paths start from."""
        layout.check_fields(JUDGE_FIELDS)
        self._table, self._layout, self._folder = table, layout, folder
        self._places = chosen_columns(table, layout.columns)
        for field in JUDGE_FIELDS:
            is_open = field not in layout.columns and field not in layout.templates
            if is_open and (place := table.find(field)) not in (None, *self._places.values()):
                self._places[field] = place or 0
        if "image" in layout.columns and "sample_id" not in layout.columns:
            self._places.pop("sample_id", None)
        keys = _orientation_keys()
        given = {*self._places, *layout.templates}
        titles = {at: keys.get(column_key(title)) for at, title in enumerate(table.header)}
        is_long = given & {"orientation", "supported"}
        self._wide = {} if is_long else {at: key for at, key in titles.items() if key}
        self._require_columns(given)
        self.undecided = 0

    def rows(self, judge: str, samples: SampleFinder) -> Iterator[JudgeDecisionRow]:
        """A blank answer gives no row, so that it is unknown and never counts as no."""
        keys, constants = _orientation_keys(), self._layout.templates
        for row in self._table.rows:
            origin = self._table.where(row)
            cells = {field: row.cells[at] for field, at in self._places.items()} | constants
            cell = cells.get("sample_id") or cells.get("image", "")
            sample_id = samples.find(cell, self._folder, origin)
            answers = [(key, row.cells[at]) for at, key in self._wide.items()] or [
                (_orientation(cells["orientation"], keys, origin), cells["supported"])
            ]
            for orientation, answer in answers:
                if (supported := _supported(answer, origin)) is None:
                    self.undecided += 1
                    continue
                yield JudgeDecisionRow(
                    origin=origin,
                    judge=judge,
                    sample_id=sample_id,
                    orientation=orientation,
                    supported=supported,
                    reason=cells.get("reason") or None,
                )

    def reading(self, rows: list[JudgeDecisionRow]) -> Reading:
        fields = {name: f"the column {self._table.header[at]}" for name, at in self._places.items()}
        blank = f"{counted(self.undecided, 'blank answer')} left unknown"
        return Reading(
            layout="a column for each orientation" if self._wide else "a table of decisions",
            fields=fields | self._layout.templates,
            options=self._layout.options,
            counts=[
                counted(len({(row.sample_id, row.orientation) for row in rows}), "decision"),
                counted(len({row.sample_id for row in rows}), "image"),
                counted(len({row.orientation for row in rows}), "orientation"),
            ],
            remarks=[blank] if self.undecided else [],
        )

    def _require_columns(self, given: set[str]) -> None:
        lacking = [] if given & {"sample_id", "image"} else ["sample_id"]
        lacking += [] if self._wide else [f for f in ("orientation", "supported") if f not in given]
        if not lacking:
            return
        likely = {field: self._likely_column(field) for field in lacking}
        columns = self._layout.columns | {field: title for field, title in likely.items() if title}
        proposal = Reading(
            layout="a table of decisions",
            fields={field: f"the column {title}" for field, title in columns.items()},
            options=Layout(columns=columns, templates=self._layout.templates).options,
        )
        raise UnclearReadingError(
            f"{self._table.name} has no column {' or '.join(lacking)}. Its columns are: "
            f"{some_of(self._table.header, 20)}. Say which is meant with --column.",
            [proposal] if all(likely.values()) else [],
        )

    def _likely_column(self, field: str) -> str | None:
        keys = _orientation_keys()
        fits = {
            "sample_id": lambda cell: (
                "__" in cell or bool(PurePosixPath(cell).suffix[1:].isalpha())
            ),
            "orientation": lambda cell: column_key(cell) in keys,
            "supported": lambda cell: as_yes_or_no(cell) is not None,
        }[field]
        for at, title in enumerate(self._table.header):
            cells = [row.cells[at] for row in self._table.rows[:200] if row.cells[at]]
            if at not in self._places.values() and cells and all(map(fits, cells)):
                return title
        return None


def _orientation_keys() -> dict[str, str]:
    """An orientation's key, by that key, its name in the guide, or its name on the charts."""
    return {
        column_key(name): end.key
        for end in ORIENTATIONS
        for name in (end.key, end.key.removesuffix("_orientation"), end.name, end.short_name)
    }


def _orientation(cell: str, keys: Mapping[str, str], origin: str) -> str:
    if key := keys.get(column_key(cell)):
        return key
    raise InputError(
        f"{origin}: {cell!r:.60} is not an orientation. "
        f"Use one of {', '.join(end.key for end in ORIENTATIONS)}."
    )


def _supported(cell: str, origin: str) -> bool | None:
    if (answer := as_yes_or_no(cell)) is not None or name_key(cell) in NO_ANSWER:
        return answer
    raise InputError(
        f"{origin}: {cell!r:.60} does not say whether the orientation is supported. Write yes or "
        "no, true or false, or 1 or 0; leave it blank if the judge gave no answer."
    )
