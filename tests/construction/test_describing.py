"""Scenarios that came from file names, the emptied evaluation set, and the export rule."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from tests.made_up import picture, write, write_votes
from vvb_core.construction.catalogue import read_catalogue, scenarios_to_generate
from vvb_core.construction.choosing import include
from vvb_core.construction.describing import describe_scenario, undescribed_scenarios
from vvb_core.construction.editing import Edit, write_scenario
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.resources import APP_ROOT
from vvb_core.store.workspace import Workspace

SAMPLE = "g__p1__en_us__none"


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "vvb-workspace")
    for number in (1, 2):
        write(tmp_path / "in" / f"g__p{number}__en_us__none.png", picture(number))
    import_files(workspace, [tmp_path / "in"])
    return workspace


def test_a_scenario_keeps_its_id_and_images_when_it_gets_its_sentence(vvb, workspace):
    vvb("scenarios", "edit", "p1", "--sentence", " a team  at lunch.", "--dimension", "idv")
    scenario = read_catalogue(workspace)["p1"].scenario
    assert (scenario.sentence, scenario.source_dimension) == ("a team at lunch", "IDV")
    assert scenario.samples == {"en_us": 1}
    assert list(undescribed_scenarios(workspace)) == ["p2"]
    with pytest.raises(InputError, match="was given the sentence “a team at lunch” meanwhile"):
        describe_scenario(workspace, "p1", "another")
    assert "Saved as p1:" in vvb("scenarios", "edit", "p1", "--sentence", "a team eating").stdout
    import_files(workspace, [write_votes(workspace.folder.parent / "v.gz", {SAMPLE: ([], [])})])
    assert "Saved as p1-v2" in vvb("scenarios", "edit", "p1", "--sentence", "a team").stdout
    assert read_catalogue(workspace)["p1"].scenario.sentence == "a team eating"


def test_the_page_takes_a_sentence_and_offers_the_starter_set_later_too(workspace, monkeypatch):
    monkeypatch.setenv("VVB_WORKSPACE", str(workspace.folder))
    page = AppTest.from_file(APP_ROOT / "pages" / "scenarios.py", default_timeout=120).run()
    page.text_input(key="sentence_of_p1").set_value("123")
    page.button(key="describe_p1").click().run()
    assert "has no words" in page.error[0].value
    assert page.text_input(key="sentence_of_p1").value == "123"
    page.text_input(key="sentence_of_p1").set_value("a team at lunch")
    page.button(key="describe_p1").click().run()
    assert page.button(key="describe_p1").disabled
    assert page.text_input(key="sentence_of_p1").value == "a team at lunch"
    next(each for each in page.button if each.label == "Load the starter set").click().run()
    catalogue = read_catalogue(workspace)
    assert (len(catalogue), catalogue["p1"].scenario.sentence) == (61, "a team at lunch")


def test_taking_the_last_scenario_out_of_the_set_generates_nothing(workspace):
    ids = [write_scenario(workspace, Edit(text, "PDI")) for text in ("a boss", "a clerk")]
    assert [each.id for each in scenarios_to_generate(workspace, print)] == ids
    include(workspace, ids[0], included=True)
    include(workspace, ids[0], included=False)
    with pytest.raises(InputError, match="The evaluation set is empty"):
        scenarios_to_generate(workspace, print)
    assert len(scenarios_to_generate(workspace, print, only=[ids[1]])) == 1


def test_an_export_does_not_replace_the_user_s_own_scenarios(vvb, workspace, tmp_path):
    describe_scenario(workspace, "p1", "a team at lunch")
    own = write(tmp_path / "scenarios.jsonl", "mine")
    assert "--force" in vvb("scenarios", "export", expect=2).stderr
    assert own.read_text() == "mine"
    assert not read_catalogue(workspace)["p1"].scenario.prompts
    vvb("scenarios", "export", "--force")
    vvb("scenarios", "export")
    assert json.loads(own.read_text())["scenario"] == "a team at lunch"
