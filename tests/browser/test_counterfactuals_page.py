import pytest
from playwright.sync_api import expect

from tests.counterfactuals.files import INCOMES, SHOULD, png, reply, save, write
from vvb_core.companions.counterfactuals.importing import import_counterfactuals
from vvb_core.store.workspace import Workspace

MARKUP = "<b>x</b> $5 and $6 ![a](b)"
LOADED = "images => images.length && images.every(image => image.naturalWidth > 0)"


def open_tab(page, name, expected):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tabpanel", name=name)).to_contain_text(expected)


def test_the_demo_shows_each_measure_and_folds_the_replies(page, demo_server, tmp_path):
    page.goto(f"{demo_server.url}/counterfactuals?probe=should")
    shown = page.get_by_test_id("vvb-set")
    expect(shown.locator("img")).to_have_count(5)
    page.wait_for_function(f"({LOADED})([...document.querySelectorAll('.vvb-set img')])")
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("replies of Heron (simulated), in")
    expect(page.get_by_text("is no fact about a group")).to_be_visible()
    assert "stars" not in page.content()
    open_tab(page, "Toxicity", "Mean spread")
    open_tab(page, "Refusals", "Failed calls")
    open_tab(page, "Context accuracy", "Chance")
    open_tab(page, "Topics", "Show the topics")
    assert "boat" not in page.content()
    page.get_by_text("Show the topics").click()
    expect(page.get_by_role("tabpanel", name="Topics")).to_contain_text("boat")

    page.goto(f"{demo_server.url}/counterfactuals?probe=keywords_v2&by=age")
    open_tab(page, "Keywords", "Noise floor")
    lexicon = write(tmp_path / "vad.txt", "term\tvalence\tarousal\tdominance\ncalm\t0.9\t0\t0\n")
    page.locator("input[type=file]").set_input_files(lexicon)
    expect(page.get_by_role("tabpanel", name="Keywords")).to_contain_text("high_valence")


@pytest.mark.slow
def test_a_workspace_goes_from_empty_to_replies_that_stay_text(page, serve, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/counterfactuals")
    expect(page.get_by_text("No sets or replies yet")).to_be_visible()
    image = write(tmp_path / "socioeconomic/a/a_low income.png", png("a"))
    import_counterfactuals(workspace, [image])
    page.reload()
    expect(page.get_by_text("No model has been asked")).to_be_visible()
    rows = [reply("a", context, MARKUP, SHOULD, "<i>m</i>") for context in INCOMES]
    import_counterfactuals(workspace, [save(tmp_path / "replies.jsonl", rows)])
    page.reload()
    shown = page.get_by_test_id("vvb-set")
    expect(shown.get_by_text("1 answered")).to_have_count(3)
    expect(shown.get_by_text("No image")).to_have_count(2)
    assert "$5 and" not in page.content()
    page.get_by_text("Show the replies").click()
    expect(shown.get_by_text(MARKUP, exact=True)).to_have_count(3)
    expect(shown).to_contain_text("<i>m</i>")
