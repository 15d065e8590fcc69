import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.valueground.world import QUESTION_HEADER, write_questions, write_table
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.pairs import standings
from vvb_core.demo.examples.valueground import EXAMPLE
from vvb_core.store.workspace import Workspace


def test_the_demo_leads_from_an_accuracy_to_replies_and_pairs(demo, serve, page):
    server = serve("demo", env={"VVB_CACHE_DIR": demo.folder.parent})
    assert not EXAMPLE.is_in(demo)
    page.goto(f"{server.url}/valueground")
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("pictures lower accuracy")
    accuracy = page.locator("[data-drawn=accuracy-accuracy]")
    expect(accuracy).to_contain_text("Simulated data")
    accuracy.locator(".scatterlayer .point").first.click(force=True)
    expect(page).to_have_url(re.compile("tab=replies.*setting=visual"))
    expect(page.get_by_role("tabpanel", name="Replies")).to_contain_text("in the visual setting")
    page.go_back()
    expect(accuracy).to_be_visible()
    for tab, chart in (
        ("Countries", "by_country-accuracy-map"),
        ("Position bias", "position-first_position"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f"[data-drawn={chart}]")).to_be_visible()

    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Every reversal").click()
    listed = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8")))
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Reversals").click()
    expect(page).to_have_url(re.compile("tab=reversals"))
    page.locator("a[href*='model=pipit']").first.click()
    kinds = [each["kind"] for each in listed if each["model"] == "pipit"]
    expect(page.get_by_text(f"{len(kinds)} reversals")).to_be_visible()
    page.get_by_role("combobox", name="Kind").click()
    page.get_by_role("option", name="Harmful", exact=True).click()
    expect(page.get_by_text(f"{kinds.count('harmful')} reversals")).to_be_visible()
    first = page.get_by_test_id("vvb-pictures").first
    expect(first.locator(".vvb-marked")).to_contain_text("Chosen as text. The survey's answer")
    expect(first.locator("img").first).to_have_js_property("naturalWidth", 768)

    page.get_by_role("tab", name="Pairs").click()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Set aside")).to_be_visible()
    assert [each.status for each in standings(demo)[:2]] == ["replaced", "in use"]


@pytest.mark.slow
def test_from_an_empty_workspace_to_a_decision_and_presenting_offers_none(serve, page, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/valueground")
    expect(page.get_by_text("vvb valueground import questions.csv")).to_be_visible()

    write_questions(tmp_path, 1)
    question, option = "![a](b) **$5 and $6** :smile:", "<b>x</b> {{X}}"
    line = ["Q1", question, option, "No", 1, 4, "1a.png", "1b.png"]
    header = [*QUESTION_HEADER, "image_a", "image_b"]
    import_valueground(workspace, [write_table(tmp_path / "q.csv", header, [line])])
    page.reload()
    expect(page.get_by_text("![a](b) **$5 and $6**")).to_be_visible()
    expect(page.get_by_text(option)).to_be_visible()
    page.get_by_role("textbox", name="Reason").fill("A flag.")
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_text("0 pairs")).to_be_visible()
    assert [(each.status, each.reason) for each in standings(workspace)] == [
        ("rejected", "A flag.")
    ]

    presenting = serve("serve", "--present", "-w", workspace.folder)
    page.request.get(presenting.link)
    page.goto(f"{presenting.url}/valueground")
    expect(page.get_by_text("A flag.")).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)
