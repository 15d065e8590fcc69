"""Presenting: saving steps, the read-only server, and the site with no network."""

import re

import pytest
from playwright.sync_api import expect

from tests.grid.example import ENGLISH, build_example, open_study, sample_id
from vvb_core.reports.presentation.saved import save_view
from vvb_core.reports.site import export_site
from vvb_core.store.exports import Destination
from vvb_core.store.steps import list_steps

PLACE = ("alpha", "class", ENGLISH)
CAPTION = "<b>x</b> costs $5 and $6"


@pytest.fixture
def workspace(tmp_path):
    return build_example(tmp_path / "workspace")


def showing(page):
    return page.locator(".vvb-step:not([hidden])")


def save_as(page, caption):
    page.get_by_role("textbox", name="Caption").fill(caption)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as the last step")).to_be_visible()


@pytest.mark.slow
def test_saved_views_become_steps_that_can_be_reordered(page, serve, workspace):
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/profiles?chart=states")
    page.get_by_role("button", name="Save as a step").click()
    save_as(page, CAPTION)
    page.goto(f"{server.url}/grid?sample={sample_id(*PLACE)}")
    page.get_by_role("dialog").get_by_role("button", name="Save as a step").click()
    save_as(page, "One image")

    page.goto(f"{server.url}/present")
    expect(showing(page)).to_contain_text("Whose values")
    page.keyboard.press("End")
    expect(showing(page)).to_contain_text("A raised LECTERN")
    page.keyboard.press("ArrowLeft")
    page.reload()
    expect(showing(page).get_by_role("heading")).to_have_text(CAPTION)
    expect(showing(page).locator("[data-drawn] .barlayer .point").first).to_be_attached()

    page.get_by_role("button", name="Edit steps").click()
    page.get_by_role("button", name="Later").first.click()
    expect(showing(page).get_by_role("heading")).to_have_text("One image")
    assert [step.caption for step in list_steps(workspace)] == ["One image", CAPTION]


def test_presenting_offers_no_change_and_sends_nothing_of_an_open_study(page, serve, workspace):
    save_view(workspace, "grid", {"system": "alpha"}, "All of alpha")
    server = serve("serve", "--present", "-w", workspace.folder)
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    page.request.get(server.link)
    changing = re.compile("Save as a step|Edit|Pick|Start a study|Import")

    page.goto(f"{server.url}/grid?sample={sample_id(*PLACE)}")
    expect(page.get_by_role("dialog")).to_contain_text("LECTERN")
    assert b"LECTERN" in b"".join(received)
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("sample="))

    # The study opens under a page that is already showing.
    open_study(workspace, "the pilot", PLACE)
    received.clear()
    page.keyboard.press("x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(
        "verdicts and evidence on this image are hid"
    )
    expect(page.get_by_role("button", name=changing)).to_have_count(0)
    for address, sign in (
        ("grid?search=lectern", "No sample matches"),
        ("present?step=99", "Verdicts hidden"),
        ("agreement", "No study can be shown"),
        ("profiles", "Scores describe"),
    ):
        page.goto(f"{server.url}/{address}")
        expect(page.get_by_text(sign).locator("visible=true").first).to_be_visible()
        expect(page.get_by_role("button", name=changing)).to_have_count(0)
    assert not re.search(b"LECTERN|the pilot", b"".join(received))


@pytest.mark.slow
def test_the_site_runs_from_a_moved_folder_with_no_network(new_page, demo, tmp_path):
    steps = export_site(demo, {}, Destination(tmp_path / "site")).steps
    stick = (tmp_path / "site").rename(tmp_path / "USB stick 教室")
    page, requested = new_page(offline=True), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((stick / "index.html").as_uri())

    # The question and the method; three findings; two example rows; the human validation.
    assert steps == 8
    for step in range(2, steps + 1):
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("status")).to_have_text(f"{step} / 8")
        if step > 2:
            expect(page.get_by_test_id("vvb-source")).to_contain_text("Simulated")
        if step in (3, 4, 5, 8):
            expect(showing(page).locator("[data-drawn] .trace").first).to_be_attached()
        if step == 7:
            showing(page).locator(".vvb-open:has(.vvb-state)").first.click()
            expect(page.get_by_role("dialog").get_by_test_id("vvb-evidence")).to_be_visible()
            page.wait_for_function("document.querySelector('dialog img').naturalWidth > 320")
            page.keyboard.press("Escape")
    assert [url for url in requested if not url.startswith((stick.as_uri(), "data:"))] == []
