"""The cells of an xlsx workbook, as text."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.archives import ZIP_SIGNATURE, open_zip
from vvb_core.limits import MAX_FIELD_CHARACTERS, MAX_TABLE_CELLS, MAX_WORKBOOK_BYTES
from vvb_core.zips import ZIP_FAULTS

_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
_ZERO_PADDED = re.compile("00+")
# What a script writes, until a spreadsheet program saves it. openpyxl reads it as an empty cell.
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c r="([A-Z]{1,3}\d{1,7})"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, _OLD_EXCEL_MAGIC))


def read_sheets(data: bytes, name: str) -> dict[str, list[tuple[int, list[str]]]]:
    """Each visible sheet's rows, with their numbers. A formula gives its saved value."""
    import openpyxl

    try:
        with open_zip(data, name) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_WORKBOOK_BYTES / 1e6:g} MB "
                "for a workbook. Save it as CSV."
            )
        # openpyxl warns of styles and extensions that it drops, which are not read here anyway.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            rows = _rows(visible, name)
        if cell := _formula_without_value(data):
            raise InputError(
                f"{name} has formulas with no saved value, as in cell {cell}. To work them out, "
                "open and save it in a spreadsheet program."
            )
    except (*ZIP_FAULTS, LookupError, OSError, SyntaxError, TypeError) as error:
        raise InputError(
            f"{name} cannot be read as an xlsx workbook: it is damaged, has a password, or is "
            "of another kind, such as xls or ods. Save it as xlsx or CSV (UTF-8)."
        ) from error
    return rows


def _formula_without_value(data: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for part in archive.namelist():
            is_sheet = part.startswith("xl/worksheets/")
            if is_sheet and (found := _FORMULA_WITHOUT_VALUE.search(archive.read(part))):
                return found[1].decode()
    return None


def _rows(sheets: list[Any], name: str) -> dict[str, list[tuple[int, list[str]]]]:
    rows: dict[str, list[tuple[int, list[str]]]] = {sheet.title: [] for sheet in sheets}
    spanned = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # Some writers declare a size that is too small.
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            # Empty cells count too: a few bytes can place one in the last row and column.
            if (spanned := spanned + max(len(cells), 1)) > MAX_TABLE_CELLS:
                raise InputError(
                    f"{name} spans more than the limit of {MAX_TABLE_CELLS:,} cells. "
                    "Save it as CSV."
                )
            texts = ["" if c.value is None else _text(c.value, c.number_format) for c in cells]
            if texts:
                rows[sheet.title].append((number, texts))
                if max(map(len, texts)) > MAX_FIELD_CHARACTERS:
                    raise InputError(
                        f"{name}, line {number}: a cell is longer than the limit of "
                        f"{MAX_FIELD_CHARACTERS:,} characters. Shorten it."
                    )
    return rows


def _text(value: object, number_format: str | None) -> str:
    """What the person saw in the cell: `1` and not `1.0`, `007` where it was formatted so."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        padded = number_format and _ZERO_PADDED.fullmatch(number_format)
        digits = str(value) if isinstance(value, int) else f"{value:.15g}"
        return digits.zfill(len(padded[0])) if padded else digits
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
