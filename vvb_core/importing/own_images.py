"""The images and tables that are not in the release's formats: read as told, or refused."""

import filecmp
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec

from vvb_core.benchmark.samples import ID_GRAMMAR
from vvb_core.errors import InputError, some_of
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Table
from vvb_core.formats.text import Notify
from vvb_core.importing.discovery import FoundImage, Inputs
from vvb_core.importing.held import Held
from vvb_core.importing.image_tables import ImageTable, image_table, is_decisions, open_table
from vvb_core.importing.layout import Layout
from vvb_core.importing.paths import absolute
from vvb_core.importing.placing import Placement, place_images
from vvb_core.importing.proposing import Proposal, Survey
from vvb_core.wording import counted

_MOST_TABLES_TRIED = 20


class OwnImages:
    def __init__(
        self, inputs: Inputs, images: Sequence[FoundImage], held: Held, notify: Notify
    ) -> None:
        self.images = images
        self.tables_read: list[Path] = []
        self._inputs, self._held, self._notify = inputs, held, notify
        self._opened: dict[Path, tuple[Table, list[str]]] = {}
        self.table_faults: dict[Path, InputError] = {}

    def place(self, layout: Layout) -> Placement:
        """The tables that merely lie in the folder are opened only if the names do not suffice."""
        layout = self._with_table(layout)
        placement = self._placed(layout, self._tables(layout, self._surely_meant()))
        if (placement.nameless or placement.unmatched) and not layout.table:
            tables = self._tables(layout, list(self.survey.tables))
            if [each.path for each in tables] != self.tables_read:
                placement = self._placed(layout, tables)
        for path in self.tables_read:
            for notice in self._opened[path][1]:
                self._notify(notice)
        return placement

    @cached_property
    def survey(self) -> Survey:
        tables = {}
        for path in dict.fromkeys([*self._opened, *self._inputs.tables[:_MOST_TABLES_TRIED]]):
            with suppress(InputError):
                tables[path] = self.table(path)
        usable = {path: it for path, it in tables.items() if it.rows and not is_decisions(it)}
        return Survey(
            images=self.images,
            tables=usable,
            name=next((each.name for each in self._inputs.folders), ""),
        )

    def table(self, path: Path) -> Table:
        if path not in self._opened:
            notices: list[str] = []
            try:
                self._opened[path] = open_table(path, notices.append), notices
            except InputError as error:
                self.table_faults[path] = error
                raise
        return self._opened[path][0]

    def refusal(self, placement: Placement, layout: Layout) -> InputError:
        """Says why these images cannot be named, and proposes flags that would name them."""
        proposals = [self._as_typed(each.reading) for each in self.propose(layout)]
        return UnclearReadingError(self.problem(placement, layout), proposals)

    def problem(self, placement: Placement, layout: Layout) -> str:
        layout = self._with_table(layout)
        left = placement.nameless or placement.unmatched
        count, names = counted(len(left), "image"), some_of((each.name for each in left), 3)
        if not placement.nameless and layout.pattern:
            problem = f"--pattern {layout.pattern!r:.200} fits none of the {count}: {names}."
        elif layout or self.tables_read:
            lacking = " or the ".join(sorted(placement.lacking, reverse=True)) or "scenario"
            problem = (
                f"Nothing gives the {lacking} of {count}: {names}. "
                "Name it in --pattern, --column or --set."
            )
        else:
            problem = (
                f"Found {count} not named by a sample id: {names}. Say what their paths mean with "
                f"--pattern, list them in a table, or name each {ID_GRAMMAR}."
            )
        faults = "".join(f" A table could not be read: {it}" for it in self.table_faults.values())
        return problem + faults[:1000]

    def propose(self, layout: Layout) -> list[Proposal]:
        return self.survey.propose(self._with_table(layout), self._held) if self.images else []

    def _as_typed(self, reading: Reading) -> Reading:
        """A table in a zip file has no path that lasts, so it is named by its place in there."""
        options = [
            (flag, self._inputs.within(Path(value)) if flag == "--table" else value)
            for flag, value in reading.options
        ]
        return replace(reading, options=options)

    def _placed(self, layout: Layout, tables: Sequence[ImageTable]) -> Placement:
        self.tables_read = [each.path for each in tables]
        try:
            return place_images(self.images, layout, tables, self._held)
        except UnclearReadingError as error:
            proposals = [self._as_typed(each) for each in error.proposals]
            raise UnclearReadingError(error.problem, proposals) from None

    def _with_table(self, layout: Layout) -> Layout:
        """With the table's whole path. `--table` may be left out if only one can be meant."""
        inputs = self._inputs
        if layout.table:
            table = self._table_named(layout.table)
        elif len(inputs.named_tables) == 1 and self.images:
            table = inputs.named_tables[0]
        elif layout.columns and len(inputs.tables) == 1 and self.images:
            table = inputs.tables[0]
        else:
            return layout
        return msgspec.structs.replace(layout, table=str(table))

    def _table_named(self, name: str) -> Path:
        """From the current folder, or from the one that is imported. If both have one, which?"""
        here = absolute(name)
        below = name.replace("\\", "/").removeprefix("./")
        inside = [path for path in self._inputs.tables if self._inputs.within(path) == below]
        inside = inside or [folder / below for folder in self._inputs.folders]
        found = list(dict.fromkeys(path for path in (here, *inside) if path.is_file()))
        if any(not filecmp.cmp(found[0], other, shallow=False) for other in found[1:]):
            raise InputError(
                f"--table {name} could be {' or '.join(map(str, found))}. Give its whole path."
            )
        if not found:
            raise InputError(f"--table names {name}, which is not a file. Check the path.")
        return found[-1]

    def _surely_meant(self) -> list[Path]:
        by_name = (path for path in self._inputs.tables if path.stem in ("manifest", "metadata"))
        return list(dict.fromkeys([*self._inputs.named_tables, *by_name]))

    def _tables(self, layout: Layout, candidates: Sequence[Path]) -> list[ImageTable]:
        for path in self._inputs.named_tables:
            if is_decisions(self.table(path)):
                raise InputError(
                    f"{path.name} holds a judge's decisions. Import it alone, and name the judge "
                    "with --judge."
                )
        if layout.table:
            return [image_table(Path(layout.table), self.table(Path(layout.table)), layout.columns)]
        tables = []
        for path in candidates:
            is_named = path in self._inputs.named_tables
            table = image_table(path, self.table(path), layout.columns)
            if is_named and "image" not in table.columns:
                raise InputError(
                    f"{path.name} holds nothing that can be imported by itself. Name its column of "
                    "image paths with --column image=NAME, or import it with the images' folder. "
                    "For a judge's decisions, add --judge NAME."
                )
            if is_named or (table.explains_itself and not is_decisions(self.table(path))):
                tables.append(table)
        if layout.columns and not tables:
            raise InputError("--column names the columns of a table. Say which, with --table.")
        return tables
