import csv
import gzip
import io
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.csv_files import write_csv
from tests.made_up import write
from vvb_core.errors import InputError
from vvb_core.formats.tables import csv_bytes, read_table, table_pieces
from vvb_core.formats.text import decoding_as

CLEAN = (["item", "rater", "label"], [["007", "NA", "yes"], ["7", "老师", "0,5"]])


def table_of(data, expected=()):
    with tempfile.TemporaryDirectory() as folder:
        return read_table(write(Path(folder, "t.csv"), data), lambda notice: None, expected)


def parsed(data, expected=(), encoding=None):
    with decoding_as(encoding):
        table = table_of(data, expected)
    return table.header, [row.cells for row in table.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "text",
    [
        'item,rater,label\n007,NA,yes\n7,老师,"0,5"\n',
        "item;rater;label\r\n007;NA;yes\r\n7;老师;0,5",
        "item\trater\tlabel\r007\tNA\tyes\r7\t老师\t0,5\r",
        "sep=;\nitem;rater;label\n007;NA;yes\n7;老师;0,5\n",
        'Pilot, May\n\nitem, rater, label\n\n007 , NA, yes\n,,\n7, 老师, "0,5"\n\n',
        ";Pilot;;;\n;item;rater;label;\n;007;NA;yes;\n;7;老师;0,5;\n",
        "item;rater;label\n007;NA;yes\nitem;rater;label\n7;老师;0,5\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    named = encoding if encoding == "gb18030" else None
    assert parsed(text.encode(encoding), encoding=named) == CLEAN


def test_a_workbook_gives_what_its_cells_show_from_the_sheet_that_fits():
    rows = [["Pilot"], [], ["Item", "Rater", "Label"], ["007", "NA", 1.0], [7, "b", True]]
    data = workbook(Notes=[["read", "me"]] * 9, Ratings=rows)
    assert parsed(data, ["item", "rater"])[1] == [["007", "NA", "1"], ["7", "b", "TRUE"]]


def test_columns_are_found_in_any_case_or_spacing_and_rows_know_their_line():
    table = table_of(b'Sample ID,Text\n\na,"x\ny"\nb,z\n')
    assert table.require("sample_id") == 0
    assert [row.line for row in table.rows] == [3, 5]
    with pytest.raises(InputError, match=r"no column label\. Its columns are: Sample ID, Text"):
        table.require("label")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n\n", "is empty"),
        (b'a,b\n1,"x\n2,y\n', "line 2: a quotation mark is not closed"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", "line 4 has more cells"),
        (b"a,b\n1," + b"x" * 1_000_001, "line 2: a cell is longer"),
        (b"PK\x03\x04 cut short", "cannot be read as an xlsx"),
    ],
    ids=["empty", "quote", "wide", "long", "workbook"],
)
def test_a_broken_table_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        parsed(data)


def test_formulas_are_disarmed_and_numbers_are_not():
    row = ["=1+1", "@x", "-a", "-0.5", -0.5, np.float64(2.5), float("nan"), None, True]
    written = list(csv.reader(io.StringIO(csv_bytes(list("abcdefghi"), [row]).decode())))
    assert written[1] == ["'=1+1", "'@x", "'-a", "-0.5", "-0.5", "2.5", "", "", "true"]


def test_text_beyond_ascii_is_marked_for_excel_and_comes_back(tmp_path):
    rows = [['老师,"a ""b"""', "शिक्षक"], ["ครู\nสอง", "'=1+1"]]
    write_csv(tmp_path / "t.csv", ["a", "b"], rows)
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row.cells for row in read_table(tmp_path / "t.csv", print).rows] == rows


cells = st.text("ab=+-@'\",;|\t\n1. 老", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.lists(cells, min_size=2, max_size=2), max_size=5))
def test_what_is_written_is_read_back(rows):
    assert parsed(csv_bytes(["item", "text"], rows), ["item", "text"]) == (["item", "text"], rows)


@given(st.binary(max_size=60) | st.text('a,;"\n\r\t ', max_size=30).map(str.encode))
def test_any_bytes_give_a_square_table_or_a_message(data):
    try:
        header, rows = parsed(data)
    except InputError:
        return
    assert all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_the_pieces_of_a_large_table_add_up_to_the_whole(tmp_path, encoding):
    wide = ",x" * 998
    text = f"A title\nid,text{wide}\n" + "".join(f'{n},"老师\n{n}"{wide}\n' for n in range(450))
    path = write(tmp_path / "a.csv.gz", gzip.compress(text.encode(encoding)))
    with decoding_as(encoding):
        pieces = list(table_pieces(path, lambda notice: None, ("id", "text")))
    assert len(pieces) > 1
    assert [(row.line, row.cells[:2]) for piece in pieces for row in piece.rows] == [
        (3 + 2 * n, [str(n), f"老师\n{n}"]) for n in range(450)
    ]


@pytest.mark.parametrize(
    "again", ["\ufeffitem,rater,label", "Item,Rater,Label", '\ufeff"item",rater,label']
)
def test_the_header_of_a_second_file_pasted_below_is_no_row(again):
    assert parsed(f'item,rater,label\n007,NA,yes\n{again}\n7,老师,"0,5"\n'.encode()) == CLEAN


def test_a_second_file_with_its_columns_in_another_order_is_refused():
    with pytest.raises(InputError, match="line 3 repeats the header in another order"):
        parsed(b"item,ann,bo\n1,yes,no\nitem,bo,ann\n2,yes,no\n")


def test_a_row_of_numbers_is_never_taken_for_a_repeated_header():
    assert parsed(b"0,1,2\n0,1,2\n1,0,2\n")[1] == [["0", "1", "2"], ["1", "0", "2"]]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("是", "gb18030"), ("ação", "cp1252"), ("นักเรียน", "cp874"), ("sınıf", "windows-1254")],
)
def test_a_legacy_encoding_is_never_guessed_and_is_read_when_named(word, encoding):
    data = f"item,label\n1,a\n2,{word}\n".encode(encoding)
    with pytest.raises(InputError, match=r"t\.csv, line 3 is not UTF-8 text\..* --encoding"):
        parsed(data)
    assert parsed(data, encoding=encoding)[1][1] == ["2", word]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_that_is_valid_utf8_is_refused_and_is_read_when_named(encoding):
    data = "item,label\n1,a\n".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        parsed(data)
    assert parsed(data, encoding=encoding)[1] == [["1", "a"]]


def test_a_byte_order_mark_outranks_the_named_encoding():
    assert parsed("a,b\n老,é\n".encode("utf-8-sig"), encoding="cp1252")[1] == [["老", "é"]]


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"no encoding named '{name}'"):
        parsed(b"a,b\n1,2\n", encoding=name)


def test_a_line_ending_split_between_two_pieces_of_a_file_is_one_ending():
    first = "a,b\r\n1," + "x" * ((1 << 18) - 8)
    assert [row.line for row in table_of(f"{first}\r\n2,y\r\n".encode()).rows] == [2, 3]


def test_a_formula_that_was_never_worked_out_is_not_an_empty_cell():
    with pytest.raises(InputError, match="no saved value, as in cell B2"):
        parsed(workbook(Ratings=[["item", "label"], ["a", "=1+1"]]))


def test_a_second_sheet_of_the_same_table_is_not_lost():
    data = workbook(May=[["item", "label"], ["a", 1]], June=[["item", "label"], ["b", 2]])
    with pytest.raises(InputError, match="a table on each of the sheets May, June"):
        parsed(data, ["item", "label"])
