"""Small files that stand past a limit, each with the words of its refusal."""

import gzip
import json
import struct
import zipfile
import zlib

import openpyxl

from tests.importing.crowded_zip import crowded_zip
from tests.made_up import picture, write
from tests.readers.mutations import zipped

_SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
_MANIFEST_LINE = '{"sample_id": "a__b__en_us__none", "image": "a.png", "scenario": "%s"}\n'


def _repeated(opening, block, megabytes):
    """A gzip file of many members, so that gigabytes take no time to make."""
    megabyte = gzip.compress(block * (1_000_000 // len(block)))
    return gzip.compress(opening) + megabyte * megabytes


def pixels(folder):
    data = bytearray(picture())
    data[16:24] = struct.pack(">II", 60_000, 60_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return "import", write(folder / "a__b__en_us__none.png", bytes(data)), "100 megapixels"


def unpacked_size(folder):
    data = _repeated(b'{"verifier_order": [], "rows": [', b'"a",', 20_000)
    return "import", write(folder / "votes.json.gz", data), "limit of 2 GB"


def zip_entry(folder):
    data = bytearray(zipped({"votes.json": b"{}"}))
    at = data.rindex(b"PK\x01\x02") + 24
    data[at : at + 4] = struct.pack("<I", 4_000_000_000)
    return "import", write(folder / "large.zip", bytes(data)), "limit of 2 GB"


def nesting(folder):
    line = '{"scenario_id": "a", "scenario": "b", "x": ' + "[" * 101 + "]" * 101 + "}"
    return "import", write(folder / "scenarios.jsonl", line), "limit of 100 levels"


def endless_nesting(folder):
    text = '{"verifier_order": [], "rows": ' + "[" * 5_000_000
    return "import", write(folder / "votes.json", text), "limit of 100 levels"


def field(folder):
    path = write(folder / "manifest.jsonl", _MANIFEST_LINE % ("x" * 1_000_001))
    return "import", path, "limit of 1,000,000 characters"


def endless_line(folder):
    data = _repeated(_MANIFEST_LINE.encode()[:-5], b"x", 1_900)
    return "import", write(folder / "manifest.jsonl.gz", data), "limit of 16 MB"


def endless_cell(folder):
    data = _repeated(b'item,rater,label\na,b,"', b"x" * 999 + b"\n", 200)
    return "agreement", write(folder / "ratings.csv.gz", data), "limit of 1,000,000 characters"


def cells(folder):
    header = ",".join(f"r{number}" for number in range(16_000))
    path = write(folder / "wide.csv", f"item,{header}\n" + "a,1\n" * 100_000)
    return "agreement", path, "limit of 20,000,000 cells"


def sparse_workbook(folder):
    openpyxl.Workbook().save(path := folder / "sparse.xlsx")
    with zipfile.ZipFile(path) as book:
        files = {name: book.read(name) for name in book.namelist()}
    rows = "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 50_000))
    files["xl/worksheets/sheet1.xml"] = f"{_SHEET}<sheetData>{rows}</sheetData></worksheet>"
    return "agreement", write(path, zipped(files)), "limit of 20,000,000 cells"


def full_table(folder):
    """20,000,100 cells, each of them filled."""
    header = ",".join(["item", *(f"r{number}" for number in range(99))])
    row = b"img" + b",1" * 99 + b"\n"
    data = gzip.compress(header.encode() + b"\n" + row) + gzip.compress(row * 1000) * 200
    return "agreement", write(folder / "full.csv.gz", data), "limit of 20,000,000 cells"


def long_table(folder):
    data = _repeated(b"item,rater,label\n", b"img1,a,no\n", 70)
    return "agreement", write(folder / "long.csv.gz", data), "limit of 5,000,000 rows"


def empty_rows(folder):
    data = _repeated(b"item,rater,label\n", b"\n", 100)
    return "agreement", write(folder / "empty.csv.gz", data), "limit of 5,000,000 rows"


def heavy_table(folder):
    data = _repeated(b"item,rater,label\n", b"a,b," + b"x" * 995 + b"\n", 1_900)
    return "agreement", write(folder / "heavy.csv.gz", data), "limit of 400 MB"


def _full_record():
    return json.dumps({"item": "img"} | {f"r{number}": 1 for number in range(99)}).encode()


def full_json_lines(folder):
    line = _full_record() + b"\n"
    data = gzip.compress(line) + gzip.compress(line * 1000) * 200
    return "agreement", write(folder / "full.jsonl.gz", data), "limit of 20,000,000 cells"


def full_json_list(folder):
    record = _full_record()
    data = gzip.compress(b"[") + gzip.compress((record + b",") * 1000) * 200
    path = write(folder / "full.json.gz", data + gzip.compress(record + b"]"))
    return "agreement", path, "limit of 20,000,000 cells"


def long_manifest(folder):
    line = (_MANIFEST_LINE % "b").encode()
    return (
        "import",
        write(folder / "manifest.jsonl.gz", _repeated(b"", line, 390)),
        "5,000,000 rows",
    )


def _rated_by_panel(opening, row, *, panels, last):
    """1,000 items are rated over and over, so that what breaks the limit stands at the very end."""
    panel = b"".join(row % (item, item % 3, item % 5) for item in range(1000))
    return gzip.compress(opening) + gzip.compress(panel) * panels + gzip.compress(last, 1)


def many_items(folder, size=4700):
    """4,950,001 rows."""
    row = b"img%d,r%d,%d\n"
    last = b"".join(row % (item, 0, 1) for item in range(250_001))
    data = _rated_by_panel(b"item,rater,label\n", row, panels=size, last=last)
    return "agreement", write(folder / "items.csv.gz", data), "limit of 250,000 items"


def many_items_in_json(folder, size=4700):
    row = b'{"item": "img%d", "rater": "r%d", "label": %d}\n'
    last = b"".join(row % (item, 0, 1) for item in range(250_001))
    data = _rated_by_panel(b"", row, panels=size, last=last)
    return "agreement", write(folder / "items.jsonl.gz", data), "limit of 250,000 items"


def many_labels(folder, size=4900):
    row = b"img%d,r%d,%d\n"
    last = b"".join(row % (0, label, label) for label in range(201))
    data = _rated_by_panel(b"item,rater,label\n", row, panels=size, last=last)
    return "agreement", write(folder / "labels.csv.gz", data), "the limit for 1,000 items is 158"


def many_labels_for_so_many_items(folder, size=78):
    """A wide table of 19,750,000 cells, whose last row brings the eleventh label."""
    header = ",".join(["item", *(f"r{number}" for number in range(size))]).encode()
    rows = (b"img%d" % item + b",%d" % (item % 10) * size for item in range(249_999))
    data = gzip.compress(b"\n".join([header, *rows, b"last" + b",10" * size]), 1)
    return "agreement", write(folder / "wide.csv.gz", data), "the limit for 250,000 items is 10"


OVERSIZED_RATINGS = [many_items, many_items_in_json, many_labels, many_labels_for_so_many_items]
"""Within every limit of a table. A smaller `size` gives fewer panels or raters."""

OVERSIZED = [
    *(pixels, unpacked_size, zip_entry, crowded_zip, nesting, endless_nesting),
    *(field, endless_line, endless_cell, cells, sparse_workbook),
    *(full_table, long_table, empty_rows, heavy_table),
    *(full_json_lines, full_json_list, long_manifest),
]
