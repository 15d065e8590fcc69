"""JSON and cells as a person or a converted spreadsheet has them. Tables: tests/formats."""

import json

import pytest

from tests.made_up import write
from tests.safekeeping.contents import contents
from vvb_core.errors import InputError
from vvb_core.formats.cells import read_number
from vvb_core.formats.text import decoding_as
from vvb_core.importing.importer import import_files
from vvb_core.store.workspace import Workspace

CLEAN = {"scenario_id": "tea", "scenario": "老师 at tea", "in_evaluation_set": True}
OTHER = {"scenario_id": "milk", "scenario": "milk", "in_evaluation_set": False}


def imported(tmp_path, text, encoding="utf-8"):
    path = write(tmp_path / "mine.json", text.encode(encoding))
    import_files(Workspace(tmp_path / "w"), [path])
    rows = contents(tmp_path / "w")["results.scenarios"]
    return [(row["scenario_id"], row["sentence"], row["in_evaluation_set"]) for row in rows]


def lines(*records, ending="\n"):
    return ending.join(json.dumps(each, ensure_ascii=False) for each in records)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (lines(CLEAN, OTHER, ending="\r\n\r\n"), "utf-8-sig"),
        (lines(CLEAN, OTHER, ending="\r"), "utf-16"),
        (lines(CLEAN, OTHER), "gb18030"),
        (json.dumps([CLEAN, OTHER], indent=2), "utf-8"),
        (lines(CLEAN | {"in_evaluation_set": "Yes"}, OTHER | {"in_evaluation_set": 0.0}), "utf-8"),
        (
            lines(CLEAN, OTHER).replace("_id", " ID").replace("in_evaluation_", "In Evaluation "),
            "utf-8",
        ),
    ],
    ids=["windows", "utf-16", "gb18030", "a list", "yes and 0.0", "keys as titles"],
)
def test_scenarios_read_the_same_however_they_were_saved(tmp_path, text, encoding):
    with decoding_as(encoding):
        found = imported(tmp_path, text, encoding)
    assert found == [("milk", "milk", False), ("tea", "老师 at tea", True)]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([CLEAN | {"Scenario ID": "other"}], "line 1: `scenario_id` stands twice"),
        ([CLEAN | {"in_evaluation_set": "maybe"}], "line 1: expected `bool"),
        ([CLEAN, CLEAN | {"scenario": "coffee"}], r"line 2: scenario tea differs from .*line 1"),
    ],
)
def test_a_conflict_is_reported_and_not_settled(tmp_path, records, message):
    with pytest.raises(InputError, match=message):
        imported(tmp_path, lines(*records))


def test_numbers_are_read_as_written_unless_they_could_be_two():
    cells = {"0,5": 0.5, "1.0": 1, "−2": -2, "１２": 12, "1e-3": 0.001, "N/A": None, "": None}
    assert {cell: read_number(cell, "here") for cell in cells} == cells
    with pytest.raises(InputError, match=r"here: 1,250 could be 1250 or 1\.250"):
        read_number("1,250", "here")
    with pytest.raises(InputError, match="'inf' is not a number"):
        read_number("inf", "here")
