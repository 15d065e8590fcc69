"""The report as tidy CSV and as a workbook; and a study's ratings, to analyse elsewhere."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import xlsxwriter

from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.formats.ratings_layout import ASSIGNED_COLUMN
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import Entry, Style, Table
from vvb_core.stats.agreement.bootstrap import Interval
from vvb_core.stats.agreement.undefined import Undefined
from vvb_core.studies.decisions import Reference

_TIDY = ("table", "reference", "group", "subject", "statistic", "value", "low", "high", "note")
_NUMBER_FORMATS: dict[Style, str] = {
    "count": "#,##0",
    "share": "0.0%",
    "points": "+0.0%;-0.0%;0.0%",
    "coefficient": "0.000",
    "score": "+0.00;-0.00;0.00",
    "p": "[<0.001]0.0E+00;0.000",
    "answer": "General",
}


def _front_matter(document: Document) -> list[tuple[str, str]]:
    return [
        ("Data", document.source),
        *document.facts.items(),
        ("Summary", document.summary),
        *(("Finding", verdict) for verdict in document.verdicts),
        *(("Warning", warning) for warning in document.warnings),
        *(("Withheld", reason) for reason in document.withheld.values()),
    ]


def _ends(entry: Entry) -> tuple[float | None, float | None]:
    if isinstance(entry.interval, Interval):
        return entry.interval.low, entry.interval.high
    return None, None


def tidy_csv(document: Document) -> bytes:
    """A row for each statistic. Shares and differences are fractions, not percentages."""
    rows: list[tuple[object, ...]] = [
        ("about", "", "", "", name, None, None, None, text)
        for name, text in _front_matter(document)
    ]
    for table in document.tables:
        for row in table.rows:
            place = table.key, table.reference, row.group, row.subject
            for entry in row.entries:
                if isinstance(entry.value, Undefined):
                    rows.append((*place, entry.key, None, None, None, entry.text))
                else:
                    number = int(entry.value) if entry.style == "answer" else entry.value
                    rows.append((*place, entry.key, number, *_ends(entry), entry.caveat))
    return csv_bytes((*_TIDY, "simulated"), ((*row, document.simulated) for row in rows))


def workbook(document: Document) -> bytes:
    buffer = io.BytesIO()
    # Text is only ever written with write_string, so none becomes a formula, number or link.
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": document.title, "comments": document.source})
        formats = {key: book.add_format({"num_format": f}) for key, f in _NUMBER_FORMATS.items()}
        looks = {"bold": {"bold": True}, "wrapped": {"text_wrap": True, "valign": "top"}}
        looks["heading"] = {"bold": True, "bottom": 1, "text_wrap": True}
        styles = formats | {name: book.add_format(look) for name, look in looks.items()}
        sheet = book.add_worksheet("about")
        sheet.set_column(0, 0, 14)
        sheet.set_column(1, 1, 120)
        for line, texts in enumerate([*_front_matter(document), ("Methods", document.methods)]):
            for column, text in enumerate(texts):
                sheet.write_string(line, column, text, styles["wrapped"])
        by_key = defaultdict(list)
        for table in document.tables:
            by_key[table.key].append(table)
        for key, tables in by_key.items():
            _write_sheet(book.add_worksheet(key), tables, document.source, styles)
    return buffer.getvalue()


def _write_sheet(sheet: Any, tables: Sequence[Table], source: str, styles: dict[Any, Any]) -> None:
    sheet.set_column(0, 0, 34)
    sheet.set_column(1, 40, 14)
    line = 0
    for table in tables:
        grid = table.grid
        ranged = [
            any(cell and cell.interval for cell in column)
            for column in zip(*grid.cells, strict=True)
        ]
        sheet.write_string(line, 0, f"{table.caption}. {source}.", styles["bold"])
        sheet.write_string(line + 1, 0, table.note)
        titles = list(grid.label_titles)
        for title, has_interval in zip(grid.titles, ranged, strict=True):
            titles += [title, "95% low", "95% high"] if has_interval else [title]
        for column, title in enumerate(titles):
            sheet.write_string(line + 2, column, title, styles["heading"])
        line += 3
        for labels, cells in zip(grid.labels, grid.cells, strict=True):
            for column, label in enumerate(labels):
                sheet.write_string(line, column, label)
            column = len(labels)
            for cell, has_interval in zip(cells, ranged, strict=True):
                if cell:
                    _write_entry(sheet, line, column, cell, styles[cell.style])
                column += 3 if has_interval else 1
            caveats = (f"{cell.title}. {cell.caveat}." for cell in cells if cell and cell.caveat)
            if remarks := " ".join(caveats):
                sheet.write_string(line, column, remarks)
            line += 1
        line += 1


def _write_entry(sheet: Any, line: int, column: int, entry: Entry, style: Any) -> None:
    if isinstance(entry.value, Undefined) or entry.style == "answer":
        sheet.write_string(line, column, entry.text)
        return
    for offset, number in enumerate((entry.value, *_ends(entry))):
        if number is not None:
            sheet.write_number(line, column + offset, number, style)


def ratings_csv(report: StudyReport, reference: Reference) -> bytes:
    """Every decision, as `vvb agreement FILE --models sae,iae` reads it."""
    study = report.study
    items = study.by_orientation(reference)
    assert items.assigned is not None
    by_item = defaultdict(list)
    ratings = items.ratings
    for item, reviewer, label in zip(
        ratings.item.tolist(), ratings.reviewer.tolist(), ratings.label.tolist(), strict=True
    ):
        by_item[item].append((items.reviewers[reviewer], label))

    def rows(assigned: list[int]) -> Iterator[tuple[object, ...]]:
        for item, unit in enumerate(study.units()):
            sample = study.images[study.place[unit.image_id]].sample
            groups = [each.names[each.of_item[item]] for each in items.groups.values()]
            judges = [(name, labels[item]) for name, labels in items.judges.items()]
            for rater, label in by_item[item] + judges:
                yield (
                    *(f"{sample.sample_id}/{unit.orientation}", rater, items.scale.labels[label]),
                    *(sample.scenario_id, *groups, assigned[item], report.about.simulated),
                )

    header = ("item", "rater", "label", "cluster", *items.groups, ASSIGNED_COLUMN, "simulated")
    return csv_bytes(header, rows(items.assigned.tolist()))
