"""One table as a CSV, TSV or xlsx file, whichever its name asks for."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from vvb_core.errors import InputError
from vvb_core.formats.tables import csv_bytes
from vvb_core.store.exports import Destination

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_Rows = Iterable[Sequence[object]]
_MOST_XLSX_ROWS = 1_048_576
_MOST_XLSX_CHARACTERS = 32_767


def write_table(destination: Destination, kind: str, header: Sequence[str], rows: _Rows) -> None:
    destination.write_file(
        kind,
        {
            ".csv": lambda: csv_bytes(header, rows),
            ".tsv": lambda: _tsv_bytes(header, rows),
            ".xlsx": lambda: xlsx_bytes(header, rows),
        },
    )


def xlsx_bytes(header: Sequence[str], rows: _Rows) -> bytes:
    """One sheet, in which text stays text. None and NaN are empty cells."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for line, row in enumerate((header, *rows)):
            if line == _MOST_XLSX_ROWS:
                raise InputError(f"A sheet holds at most {line:,} rows. Name a .csv file.")
            for column, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_string(line, column, "true" if value else "false")
                elif isinstance(value, int | float):
                    if math.isfinite(value):
                        sheet.write_number(line, column, value)
                elif value is not None:
                    sheet.write_string(line, column, _whole_text(value, line))
        sheet.autofit(400)
    return buffer.getvalue()


def _whole_text(value: object, line: int) -> str:
    if len(text := str(value)) > _MOST_XLSX_CHARACTERS:
        raise InputError(
            f"Row {line + 1} has a text longer than the {_MOST_XLSX_CHARACTERS:,} characters that "
            "a sheet's cell holds. Name a .csv file."
        )
    return text


def _tsv_bytes(header: Sequence[str], rows: _Rows) -> bytes:
    """The CSV's own cells, so that both guard against formulas alike."""
    cells = csv.reader(io.StringIO(csv_bytes(header, rows).decode("utf-8-sig"), newline=""))
    buffer = io.StringIO(newline="")
    csv.writer(buffer, dialect="excel-tab").writerows(cells)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
