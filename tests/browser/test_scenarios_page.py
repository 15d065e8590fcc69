import re

import pytest
from playwright.sync_api import expect

from tests.construction.studio import FIRST, SECOND, Studio
from tests.model_server import ModelServer
from tests.servers import Server

SENTENCE = re.compile("^Sentence")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def field(page, name):
    return page.get_by_role("textbox", name=name)


def go_to(page, tab):
    page.get_by_role("radio", name=tab, exact=True).click()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with ModelServer() as models:
        studio = Studio(models, tmp_path_factory.mktemp("studio"))
        with Server("serve", "-w", studio.workspace.folder) as server:
            studio.add("a clerk obeying for $5 and $6", "a team winning")
            studio.screen()
            yield studio, server
            assert "Traceback" not in server.log


@pytest.fixture
def studio(served, page):
    studio, server = served
    page.request.get(server.link)
    page.goto(f"{server.url}/scenarios")
    return studio


@pytest.mark.slow
def test_a_person_rules_on_each_flag_and_a_double_click_rules_on_one(studio, page):
    go_to(page, "Flags")
    card = page.locator(f".st-key-flag_{FIRST}_high_power_distance")
    expect(card).to_contain_text("“a clerk obeying for $5 and $6”")
    expect(card).to_contain_text("No picture could <b>avoid</b> it.")
    field(card, "Reason").fill("It says so")
    button(card, "Confirm").dblclick()
    expect(card).to_contain_text("removed by a confirmed flag")
    assert (studio[FIRST].status, studio[SECOND].status) == ("removed", "flagged")
    assert studio[FIRST].flags[0].reason == "It says so"

    button(card, "Take back").click()
    expect(page.get_by_text("2 flags to rule on.")).to_be_visible()
    button(card, "Dismiss").click()
    expect(card).to_contain_text("passed screening")
    page.reload()
    expect(page.get_by_text("1 flag to rule on.")).to_be_visible()
    expect(card).to_have_count(0)


def test_a_person_writes_and_edits_a_scenario_and_loses_no_word(studio, page):
    go_to(page, "Write one")
    expect(page.get_by_text("Describe one still picture")).to_be_visible()
    expect(field(page, "Search")).to_have_count(0)
    field(page, SENTENCE).fill("a guest at a door")
    field(page, "Chinese").fill("门口的客人")
    button(page, "Save").click()
    expect(page.get_by_text("Choose the dimension")).to_be_visible()
    page.get_by_role("combobox", name="Written for").click()
    page.get_by_role("option", name="Uncertainty avoidance").click()
    button(page, "Save").click()
    expect(field(page, "Chinese (draft)")).to_have_value("门口的客人")

    # Unsaved words outlive a look at another scenario.
    field(page, SENTENCE).fill("a guest at a gate")
    page.get_by_text("a team winning").click()
    expect(field(page, SENTENCE)).to_have_value("a team winning")
    page.get_by_text("a guest at a door").click()
    expect(field(page, SENTENCE)).to_have_value("a guest at a gate")
    button(page, "Save").click()
    button(page, "Start from it").click()
    expect(field(page, "Chinese")).to_have_value("门口的客人")
    assert studio["typed_uai_0001"].scenario.sentence == "a guest at a door"
    assert studio["typed_uai_0001-v2"].scenario.translations == {}

    # Another's translation is not overwritten unseen.
    studio.edit("typed_uai_0001-v2", zh_cn="别人的")
    button(page, "Save").click()
    expect(page.get_by_text("became “别人的” meanwhile")).to_be_visible()
    expect(field(page, "Chinese (draft)")).to_have_value("门口的客人")
    button(page, "Save").click()
    expect(button(page, "Discard changes")).to_be_disabled()
    assert studio["typed_uai_0001-v2"].scenario.translations == {"zh_cn": "门口的客人"}

    field(page, "Thai").fill("never saved")
    field(page, "Thai").blur()
    expect(button(page, "Discard changes")).to_be_enabled()
    page.reload()
    go_to(page, "History")
    expect(page.get_by_role("cell", name="never saved")).to_be_visible()
