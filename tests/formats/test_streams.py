import gzip
import json

import pytest

from vvb_core.errors import InputError
from vvb_core.formats import streams
from vvb_core.formats.tables import csv_bytes, read_table

ROWS = [(n, f'one, "two"\nthree\r\n老师 {n}' if n % 3 else "plain") for n in range(200)]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(streams, "PIECE_BYTES", 256)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        gzip.compress,
        lambda data: data.rstrip(),
        lambda data: b"A title\n\n" + data[3:],
        lambda data: data.decode("utf-8-sig").encode("utf-16"),
    ],
    ids=["plain", "gzip", "no last line end", "title", "utf-16"],
)
def test_the_pieces_of_a_table_add_up_to_the_whole(tmp_path, saved):
    path = tmp_path / "a.csv"
    path.write_bytes(saved(csv_bytes(("id", "text"), ROWS)))
    pieces = list(streams.table_pieces(path, print, ("id", "text")))
    rows = [row for piece in pieces for row in piece.rows]
    assert [row.cells for row in rows] == [[str(n), text] for n, text in ROWS]
    assert rows == read_table(path, print, ("id", "text")).rows


def test_a_fault_in_a_late_piece_names_its_line_in_the_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text\n" + "1,a\n" * 500 + "2,b,c\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.csv, line 502 has more cells"):
        list(streams.table_pieces(path, print, ("id", "text")))


def test_an_unclosed_quotation_mark_does_not_swallow_the_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text\n" + "1,a\n" * 500 + '2,"b\n' + "1,a\n" * 500, encoding="utf-8")
    with pytest.raises(InputError, match="line 502: the record that starts here does not end"):
        list(streams.table_pieces(path, print))


def test_json_lines_keep_their_numbers_across_pieces(tmp_path):
    path = tmp_path / "a.jsonl"
    lines = [json.dumps({"n": n, "text": 'a " b'}) for n in range(100)]
    path.write_text("\n\n".join(lines) + "\n{", encoding="utf-8")
    read = []
    with pytest.raises(InputError, match="line 200: this is not valid JSON"):
        read.extend(streams.json_lines(path, print))
    assert [(origin, value["n"]) for origin, value in read] == [
        (f"a.jsonl, line {2 * n + 1}", n) for n in range(100)
    ]


def test_a_gzip_file_cut_short_is_refused(tmp_path):
    path = tmp_path / "a.csv.gz"
    path.write_bytes(gzip.compress(csv_bytes(("id", "text"), ROWS))[:-40])
    with pytest.raises(InputError, match="damaged or unfinished"):
        list(streams.table_pieces(path, print))
