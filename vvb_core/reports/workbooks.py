"""Tables of statistics as an xlsx workbook."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

from vvb_core.reports.tables import Entry, Presentable, Style
from vvb_core.stats.undefined import Undefined

_NUMBER_FORMATS: dict[Style, str] = {
    "count": "#,##0",
    "share": "0.0%",
    "points": "+0.0%;-0.0%;0.0%",
    "coefficient": "0.000",
    "score": "+0.00;-0.00;0.00",
    "p": "[<0.001]0.0E+00;0.000",
    "answer": "General",
    "dollars": "$#,##0;-$#,##0",
}


def workbook_bytes(
    title: str, source: str, about: Iterable[tuple[str, str]], tables: Iterable[Presentable]
) -> bytes:
    """A sheet about the report, then one for each key. `source` heads every table."""
    buffer = io.BytesIO()
    # Text is only ever written with write_string, so none becomes a formula, number or link.
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": title, "comments": source})
        formats = {key: book.add_format({"num_format": f}) for key, f in _NUMBER_FORMATS.items()}
        looks = {"bold": {"bold": True}, "wrapped": {"text_wrap": True, "valign": "top"}}
        looks["heading"] = {"bold": True, "bottom": 1, "text_wrap": True}
        styles = formats | {name: book.add_format(look) for name, look in looks.items()}
        sheet = book.add_worksheet("about")
        sheet.set_column(0, 0, 14)
        sheet.set_column(1, 1, 120)
        for line, texts in enumerate(about):
            for column, text in enumerate(texts):
                sheet.write_string(line, column, text, styles["wrapped"])
        by_key = defaultdict(list)
        for table in tables:
            by_key[table.key].append(table)
        for key, of_key in by_key.items():
            _write_sheet(book.add_worksheet(key), of_key, source, styles)
    return buffer.getvalue()


def _write_sheet(
    sheet: Any, tables: Sequence[Presentable], source: str, styles: dict[Any, Any]
) -> None:
    sheet.set_column(0, 0, 34)
    sheet.set_column(1, 40, 14)
    line = 0
    for table in tables:
        grid = table.grid
        ranged = [
            any((cell := cells[column]) and cell.interval for cells in grid.cells)
            for column in range(len(grid.titles))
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
    for offset, number in enumerate((entry.value, *entry.ends)):
        if number is not None:
            sheet.write_number(line, column + offset, number, style)
