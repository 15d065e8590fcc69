"""A companion's results as tidy tables: the one source of its text, JSON, files and charts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.files import ReportFile, json_bytes
from vvb_core.reports.tables import Entry, Grid, Style
from vvb_core.stats.estimates import Estimate
from vvb_core.stats.undefined import Undefined
from vvb_core.version import __version__

Cell = str | float | bool | Undefined | Estimate | None
Record = Mapping[str, Cell]


@dataclass(frozen=True)
class Companion:
    name: str
    """Its subcommand, and the stem of its files."""
    title: str
    question: str
    """What it measures, in a sentence."""
    credit: str


class Column(NamedTuple):
    key: str
    title: str
    style: Style | None = None
    """None for a column of text that says what the row is about."""
    interval: bool = False
    """Its cells are estimates, and exports add KEY_low and KEY_high."""


@dataclass(frozen=True)
class Table:
    key: str
    """Names its sheet, so at most 31 characters."""
    caption: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Record]
    """A cell that is absent or None does not apply."""

    def column(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]

    def labels(self, key: str) -> list[str]:
        """The different values in a column of text, in the order of the rows."""
        return list(dict.fromkeys(str(row[key]) for row in self.rows))

    def where(self, **labels: Cell) -> "Table":
        """The rows that have these labels."""
        rows = [row for row in self.rows if all(row.get(k) == v for k, v in labels.items())]
        return replace(self, rows=rows)

    def without(self, *keys: str) -> "Table":
        return replace(self, columns=[each for each in self.columns if each.key not in keys])

    def entry(self, row: Record, key: str) -> Entry | None:
        column, cell = self.column(key), row.get(key)
        if cell is None:
            return None
        assert column.style
        assert not isinstance(cell, str)
        estimate = cell if isinstance(cell, Estimate) else Estimate(cell)
        return Entry(
            key=key,
            title=column.title,
            style=column.style,
            value=estimate.value,
            interval=estimate.interval,
        )

    @property
    def grid(self) -> Grid:
        labels = [column for column in self.columns if not column.style]
        numbers = [column for column in self.columns if column.style]
        return Grid(
            [column.title for column in labels],
            [column.title for column in numbers],
            [[str(row.get(column.key) or "") for column in labels] for row in self.rows],
            [[self.entry(row, column.key) for column in numbers] for row in self.rows],
        )

    @property
    def header(self) -> list[str]:
        suffixes = {False: [""], True: ["", "_low", "_high"]}
        keys = [each.key + suffix for each in self.columns for suffix in suffixes[each.interval]]
        return [*keys, "note"]

    def flat_rows(self) -> list[list[object]]:
        """Under `header`. Shares are fractions. An undefined number is None: the note says why."""
        return [list(self._flat(row)) for row in self.rows]

    def _flat(self, row: Record) -> Iterator[object]:
        notes = []
        for column in self.columns:
            entry = self.entry(row, column.key) if column.style else None
            if entry is None:
                yield row.get(column.key)
            elif isinstance(entry.value, Undefined):
                notes.append(f"{column.key}: {entry.text}.")
                yield None
            else:
                notes += [f"{column.key}: {entry.caveat}."] if entry.caveat else []
                yield {"count": int, "answer": bool}.get(entry.style, float)(entry.value)
            if column.interval:
                yield from entry.ends if entry else (None, None)
        yield " ".join(notes) or None


def listing(
    name: str,
    title: str,
    header: Sequence[str],
    rows: Callable[[], Iterable[Iterable[object]]],
    simulated: bool,
) -> ReportFile:
    """A CSV file, made when it is asked for, whose every row says whether it is simulated."""

    def content() -> bytes:
        return csv_bytes([*header, "simulated"], ([*row, simulated] for row in rows()))

    return ReportFile(f"{name}.csv", f"{title} (CSV)", content)


@dataclass(frozen=True)
class Report:
    companion: Companion
    simulated: bool
    """True if any of what it rests on is simulated."""
    summary: str
    tables: Sequence[Table]
    facts: Mapping[str, str] = field(default_factory=dict)
    """What was measured, and by which rules."""
    warnings: Sequence[str] = ()
    listings: Sequence[ReportFile] = ()
    """Further files, made only when asked for, such as every reply."""

    @property
    def source(self) -> str:
        return f"{'Simulated' if self.simulated else 'Real'} data, {self.companion.title}"

    @property
    def about(self) -> dict[str, str]:
        ours = {"Version": f"vvb {__version__}"}
        return {"Data": self.source, **self.facts, "Credit": self.companion.credit, **ours}

    def table(self, key: str) -> Table:
        return {table.key: table for table in self.tables}[key]

    def as_json(self) -> dict[str, object]:
        return {
            "benchmark": self.companion.name,
            "simulated": self.simulated,
            "summary": self.summary,
            "warnings": list(self.warnings),
            "about": self.about,
            "tables": {
                table.key: [dict(zip(table.header, row, strict=True)) for row in table.flat_rows()]
                for table in self.tables
            },
        }

    def files(self) -> list[ReportFile]:
        name = self.companion.name
        return [
            ReportFile(f"{name}.xlsx", "Workbook", self._workbook),
            ReportFile(f"{name}.json", "JSON", lambda: json_bytes(self.as_json())),
            *(
                listing(each.key, each.caption, each.header, each.flat_rows, self.simulated)
                for each in self.tables
            ),
            *self.listings,
        ]

    def _workbook(self) -> bytes:
        from vvb_core.reports.workbooks import workbook_bytes

        warnings = (("Warning", warning) for warning in self.warnings)
        about = [*self.about.items(), ("Summary", self.summary), *warnings]
        return workbook_bytes(self.companion.title, self.source, about, self.tables)
