"""The one writer: it replaces only its own unchanged files, and a refusal changes nothing."""

import os
import stat
import threading

import openpyxl
import pytest

from vvb_core.errors import InputError
from vvb_core.formats.table_exports import write_table
from vvb_core.store.exports import LEDGER, Destination


def write(path, content=b"new", kind="votes", **options):
    Destination(path, **options).write_file(kind, {".csv": lambda: content})


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refused(folder, words, action):
    before = tree(folder)
    with pytest.raises(InputError, match=words):
        action()
    assert tree(folder) == before


def test_an_export_replaces_its_own_earlier_file_even_after_the_folder_has_moved(tmp_path):
    write(tmp_path / "a" / "out.csv", b"first")
    (tmp_path / "a").rename(tmp_path / "b")
    write(tmp_path / "b" / "out.csv", b"second")
    assert (tmp_path / "b" / "out.csv").read_bytes() == b"second"
    assert names_in(tmp_path / "b") == [LEDGER, "out.csv"]


@pytest.mark.parametrize(
    ("origin", "words"),
    [("user", "no record"), ("edited", "has changed"), ("other kind", "another kind")],
)
def test_any_other_file_needs_force(tmp_path, origin, words):
    path = tmp_path / "out.csv"
    if origin != "user":
        write(path, b"old", kind="prompts" if origin == "other kind" else "votes")
    if origin != "other kind":
        path.write_bytes(b"mine")
    refused(tmp_path, f"{words}.*--force", lambda: write(path))
    write(path, force=True)
    assert path.read_bytes() == b"new"


def test_one_foreign_file_stops_a_whole_folder(tmp_path):
    folder = Destination(tmp_path / "report")
    folder.write_folder("report", {"a.csv": b"1", "deep/b.csv": b"1"})
    (tmp_path / "report" / "deep" / "b.csv").write_bytes(b"edited")
    files = {"a.csv": b"2", "deep/b.csv": b"2", "c.csv": b"2"}
    refused(tmp_path, "b.csv has changed", lambda: folder.write_folder("report", files))


@pytest.mark.parametrize(
    "name", ["studies.sqlite", "results.duckdb.wal", "results.revision", "image-store/ab/cd"]
)
def test_a_workspaces_own_files_are_never_replaced_even_through_a_link(tmp_path, name):
    own = tmp_path / "ws" / name
    own.parent.mkdir(parents=True)
    for path in (own, tmp_path / "ws" / "results.duckdb"):
        path.write_bytes(b"precious")
    (tmp_path / "link.csv").symlink_to(own)
    for path in (own, tmp_path / "link.csv"):
        refused(tmp_path, "belongs to the workspace", lambda p=path: write(p, force=True))
    write(tmp_path / "ws" / "results.csv")
    assert (tmp_path / "ws" / "results.csv").read_bytes() == b"new"


def test_an_input_is_never_replaced_even_if_vvb_wrote_it(tmp_path):
    Destination(tmp_path).write_folder("report", {"agreement.csv": b"1"})
    again = Destination(tmp_path, force=True, inputs=[tmp_path / "." / "agreement.csv", None])
    refused(tmp_path, "is an input", lambda: again.write_folder("report", {"agreement.csv": b"2"}))


def test_a_name_must_fit_what_it_will_hold(tmp_path):
    for name in ("out.xlsx", "out.PDF", "out.csv.gz", "backup.zip"):
        refused(tmp_path, "End its name in .csv", lambda n=name: write(tmp_path / n, force=True))
    pdf = Destination(tmp_path / "new" / "report.pdf")
    refused(tmp_path, "named like a file", lambda: pdf.write_folder("report", {"a.csv": b""}))
    assert Destination(tmp_path / "report.v2").write_folder("report", {"a.csv": b""})[0].exists()


def test_a_failure_while_the_files_are_made_leaves_nothing(tmp_path):
    def fail():
        with Destination(tmp_path / "new" / "site").staged_folder("site") as staged:
            (staged / "index.html").write_text("half")
            raise InputError("no more")

    refused(tmp_path, "no more", fail)


def test_dropping_an_earlier_export_spares_what_the_user_added_or_changed(tmp_path):
    site = Destination(tmp_path)
    site.write_folder("site", {"old.webp": b"1", "edited.webp": b"1"})
    (tmp_path / "edited.webp").write_bytes(b"2")
    (tmp_path / "CNAME").write_bytes(b"example.org")
    with site.staged_folder("site", drop_earlier=True) as staged:
        (staged / "index.html").write_bytes(b"3")
    assert names_in(tmp_path) == [LEDGER, "CNAME", "edited.webp", "index.html"]


def test_a_file_that_the_user_made_private_stays_private(tmp_path):
    write(tmp_path / "out.csv", b"first")
    (tmp_path / "out.csv").chmod(0o600)
    write(tmp_path / "out.csv")
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=write, args=[pipe])
    writer.start()
    assert pipe.read_bytes() == b"new"
    writer.join()
    assert names_in(tmp_path) == ["pipe"]


def test_a_table_is_written_in_the_format_of_its_suffix(tmp_path):
    for name in ("t.csv", "t.tsv", "t.xlsx"):
        write_table(Destination(tmp_path / name), "table", ["id", "n"], [["=1+1", 2], ["é", None]])
    assert (tmp_path / "t.csv").read_text("utf-8-sig") == "id,n\n'=1+1,2\né,\n"
    assert (tmp_path / "t.tsv").read_text("utf-8-sig") == "id\tn\n'=1+1\t2\né\t\n"
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert list(sheet.values) == [("id", "n"), ("=1+1", 2), ("é", None)]
    assert sheet["A2"].data_type == "s"
