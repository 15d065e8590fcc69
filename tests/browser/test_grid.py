"""The grid as a researcher uses it. Expected values are read off tests/grid/example.py."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.grid.example import CHINESE, ENGLISH, add_rows, build_example, sample_id
from tests.servers import Server
from vvb_core.analysis.grid.source import GridSource
from vvb_core.store import rows

FIRST = sample_id("alpha", "class", ENGLISH)
DAMAGED = sample_id("beta", "class", CHINESE)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    workspace = build_example(tmp_path_factory.mktemp("grid"))
    index = GridSource(workspace).index
    workspace.images.path(index.images[index.position(DAMAGED)].as_py()).write_bytes(b"cut")
    many = (rows.SampleRow("", f"z{n}", "zeta", f"z{n:03}", "en_us", "us") for n in range(200))
    add_rows(workspace, many)
    with Server("serve", "-w", workspace.folder) as running:
        yield running


@pytest.fixture
def visit(page, server):
    assert page.request.get(server.link).ok
    return lambda query: page.goto(f"{server.url}/grid?{query}")


def tile(page, sample):
    return page.locator(f'.vvb-tile[data-sample="{sample}"]')


def in_url(page, name):
    return parse_qs(urlsplit(page.url).query).get(name)


def expect_in_url(page, name, values):
    """The grid is drawn first, and the address follows."""
    page.wait_for_url(lambda url: parse_qs(urlsplit(url).query).get(name) == values)


@pytest.mark.slow
def test_filters_go_into_the_url_and_come_back_from_it(page, visit):
    visit("system=alpha")
    score, tiles = page.get_by_test_id("vvb-score"), page.locator(".vvb-tile")
    expect(score).to_contain_text("(3 − 1) / (3 + 1 + 1) = +0.400")
    page.locator("[data-filter=first_only]").click()
    expect(tiles).to_have_count(3)
    expect_in_url(page, "state", ["first_only"])
    page.get_by_role("radio", name="SAE").click()
    expect(score).to_contain_text("(2 − 2) / (2 + 2 + 1) = +0.000")
    page.get_by_role("button", name="Filters").click()
    page.get_by_text("Judges disagree").click()
    expect(tiles).to_have_count(1)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Layout").click()
    page.get_by_role("radiogroup", name="Rows").get_by_text("Condition").click()
    expect(page.get_by_role("rowheader")).to_have_text("Chinese, China")
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Search").fill("老师")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("search="))

    page.reload()
    expect(page.get_by_role("columnheader").last).to_have_text("a teacher and her pupils")
    expect(tiles).to_have_attribute("data-sample", sample_id("alpha", "class", CHINESE))
    expect(page.get_by_role("textbox", name="Search")).to_have_value("老师")
    expect(page.locator("#summary")).to_have_text(
        "1 of 6 samples · Simulated votes, evaluation example"
    )
    assert (in_url(page, "state"), in_url(page, "only")) == (["first_only"], ["methods_disagree"])


def test_going_back_overrules_a_control_that_is_folded_away(page, visit):
    visit("system=alpha")
    tiles = page.locator(".vvb-tile")
    page.get_by_role("button", name="Filters").click()
    page.get_by_text("Verifiers split").click()
    expect(tiles).to_have_count(2)
    page.keyboard.press("Escape")
    page.go_back()
    expect(tiles).to_have_count(6)
    page.get_by_role("radio", name="SAE").click()
    expect(page).to_have_url(re.compile("method=sae"))
    assert (in_url(page, "only"), in_url(page, "system")) == (None, ["alpha"])


def test_the_keyboard_moves_opens_pins_and_picks(page, visit):
    visit("system=alpha")
    tile(page, FIRST).locator(".vvb-open").focus()
    for key in ("p", "x", "ArrowDown", "ArrowRight", "x"):
        page.keyboard.press(key)
    meal = sample_id("alpha", "meal", CHINESE)
    expect(page.locator("#prompt")).to_have_text("画一家人吃晚饭")

    page.keyboard.press("Enter")
    viewer = page.get_by_role("dialog")
    expect(viewer.get_by_text("a family at dinner <b>x</b> for $5 and $6")).to_be_visible()
    for method in ("sae", "iae"):
        column = viewer.locator(f"[data-method={method}][data-orientation=high_power_distance]")
        expect(column.get_by_text("Reasoning of")).to_have_count(3)
    expect_in_url(page, "sample", [meal])
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    last = sample_id("alpha", "shop", CHINESE)
    expect(viewer).to_contain_text("third gave no valid answer")
    expect(viewer.get_by_test_id("vvb-prompt")).to_contain_text("Not known")
    page.keyboard.press("p")
    page.keyboard.press("Escape")
    expect(tile(page, last).locator(".vvb-open")).to_be_focused()

    page.get_by_role("button", name="Compare 2 pinned").click()
    expect(viewer.locator("[data-opened]")).to_have_count(2)
    expect_in_url(page, "sample", [FIRST, last])
    page.reload()
    expect(viewer.locator("[data-opened]")).to_have_count(2)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Start a study with the picked images (2)").click()
    expect(page).to_have_url(re.compile(r"/studies\?.*pick="))
    assert (in_url(page, "evaluation"), in_url(page, "pick")) == (["example"], [FIRST, meal])


def test_a_missing_or_damaged_image_is_a_labelled_cell(page, visit):
    visit("system=beta")
    expect(tile(page, DAMAGED).get_by_text("Image missing or unreadable")).to_be_visible()
    expect(tile(page, sample_id("beta", "meal", ENGLISH)).get_by_text("No image")).to_be_visible()
    expect(page.get_by_text("No sample", exact=True)).to_have_count(2)
    intact = tile(page, sample_id("beta", "class", ENGLISH))
    expect(intact.locator("img")).to_have_js_property("naturalWidth", 64)
    expect(intact.get_by_text("Image missing or unreadable")).to_be_hidden()


def test_headings_stay_in_view_and_quick_page_turns_all_count(page, visit):
    visit("system=zeta")
    tile(page, "z0").locator(".vvb-open").focus()
    page.keyboard.press("End")
    expect(tile(page, "z0")).not_to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="English, US")).to_be_in_viewport()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.get_by_role("spinbutton")).to_have_value("3")
    expect_in_url(page, "page", ["3"])
    page.get_by_role("button", name="Next page").click()
    expect(page.get_by_role("spinbutton")).to_have_value("4")
    expect_in_url(page, "page", ["4"])
    page.go_back()
    expect(page.get_by_role("spinbutton")).to_have_value("3")


def test_a_bad_link_is_explained_and_has_a_way_out(page, visit):
    visit("dimension=**$x$**")
    expect(page.get_by_role("alert")).to_contain_text("The link has dimension=**$x$**, but")
    page.get_by_role("button", name="Show the whole grid").click()
    expect(tile(page, FIRST)).to_be_visible()
