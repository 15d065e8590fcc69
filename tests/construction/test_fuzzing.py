import pytest

from tests.made_up import write, write_lines
from tests.readers.mutations import fuzz
from tests.scenario_models import write_cdeval
from vvb_core.construction.pending import Questions
from vvb_core.formats.selections import read_selection

TABLE = "dimension,question,option_1,option_2,scenario\nPDI,Who?,Me,You,\nIVR,,,,a cook\n"
SELECTED = [{"scenario_id": "tea", "scenario": "tea", "in_evaluation_set": True}]


@pytest.mark.parametrize(
    "make", [lambda at: write_cdeval(at / "PDI.json", "Who"), lambda at: write(at / "q.csv", TABLE)]
)
def test_spoilt_questions_are_read_or_refused(tmp_path, make):
    fuzz(make(tmp_path), lambda path: Questions([path], "own", print))


@pytest.mark.parametrize(
    "make", [lambda path: write(path, "tea\ncake\n"), lambda path: write_lines(path, SELECTED)]
)
def test_a_spoilt_selection_is_read_or_refused(tmp_path, make):
    fuzz(make(tmp_path / "set"), lambda path: read_selection(path, print))
