"""Ways in which the review screen once lost, invented or misreported an answer."""

import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from tests.made_up import evaluated_workspace
from vvb_core.studies.answer_files import import_answers, read_answer_files
from vvb_core.web.assets import ASSETS
from vvb_core.web.review.words import messages

LOGIN_PAGE = {"status": 403, "content_type": "text/html", "body": "<h1>Sign in to the Wi-Fi</h1>"}


def test_after_a_reload_undo_takes_back_the_last_answer_that_was_given(lab, page, new_page):
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    for _ in range(3):
        reviewer.answer()
    first, second, third = reviewer.given
    page.locator(".question.card").first.click()
    reviewer.press("3")
    reviewer.expect_state("saved")
    page.reload()
    reviewer.press("u")
    reviewer.expect_question(first)
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given

    elsewhere = Reviewing(new_page(), lab.link())
    elsewhere.press("u")
    elsewhere.expect_question(third)
    elsewhere.expect_state("saved")
    assert list(lab.stored()) == [first, second]


def test_close_adds_no_evidence_and_forgets_no_typing(lab, page):
    lab.study()
    reviewer, box = Reviewing(page, lab.link()).start(), page.get_by_label("High power distance")
    page.keyboard.press("a")
    box.fill("half a thought")
    page.get_by_role("button", name="Close").click()
    page.reload()
    reviewer.answer()
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given
    page.keyboard.press("a")
    expect(box).to_have_value("half a thought")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("You added: half a thought")).to_be_visible()


def test_trying_a_link_uses_up_neither_the_consent_nor_the_practice(lab, new_page):
    lab.study(consent="May we?", practice=True)

    def arrive(page):
        visitor = Reviewing(page, lab.link())
        page.get_by_role("checkbox").check()
        page.get_by_label("Language").select_option("zh")
        page.get_by_role("combobox").select_option("en")
        visitor.start()
        expect(page.get_by_text("Practice 1 of 2")).to_be_visible()
        page.get_by_test_id("vvb-skip-practice").click()
        page.get_by_test_id("vvb-begin").click()
        return visitor

    organiser = arrive(new_page())
    at_the_same_computer = arrive(organiser.page.context.new_page())
    at_the_same_computer.answer()
    at_the_same_computer.expect_state("saved")
    reviewer = arrive(new_page())
    reviewer.answer()
    Reviewing(reviewer.page.context.new_page(), lab.link()).expect_question(reviewer.showing()[0])


def test_a_stalled_request_is_sent_again(lab, page):
    study = lab.study(images=1, dimensions=("PDI",), open_link=True)
    page.add_init_script(
        "const wait = AbortSignal.timeout; AbortSignal.timeout = (ms) => wait(ms / 5);"
    )
    stalled = {}

    def stall_once(route):
        kind = re.search("join|text|plan|pictures|completion", route.request.url)[0]
        if route.request.is_navigation_request() or stalled.setdefault(kind, route) is not route:
            route.continue_()

    page.route(re.compile("/(join|guide/text|plan|pictures|completion)"), stall_once)
    Reviewing(page, f"{lab.server.url}/join/{study.open_token}").start().finish()
    expect(page.get_by_test_id("vvb-code")).to_be_visible()
    assert len(stalled) == 5


def test_a_login_pages_403_is_not_taken_for_a_revoked_link(lab, page, tmp_path):
    lab.study()
    page.route("**/plan", lambda route: route.fulfill(**LOGIN_PAGE), times=1)
    page.route(
        "**/pictures/**", lambda route: route.fulfill(**LOGIN_PAGE | {"status": 404}), times=1
    )
    page.route("**/judgments", lambda route: route.fulfill(**LOGIN_PAGE))
    reviewer = Reviewing(page, lab.link()).start()
    reviewer.answer()
    reviewer.expect_state("waiting")
    expect(page.get_by_role("alert").first).to_contain_text("cannot be reached")

    page.get_by_role("button", name="Unsent answers").click()
    import_answers(lab.workspace, lab.name, read_answer_files([reviewer.save(tmp_path / "a.json")]))
    assert lab.stored() == reviewer.given
    page.unroute("**/judgments")
    reviewer.expect_state("saved")


@pytest.mark.skipif(sys.platform == "win32", reason="moves a folder that a server has open")
def test_answers_wait_while_the_workspace_is_away_and_arrive_in_the_one_that_comes_back(
    tmp_path, lab_of, page
):
    lab = lab_of(evaluated_workspace(tmp_path / "w"))
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    lab.workspace.studies.close()
    (tmp_path / "w").rename(tmp_path / "away")
    reviewer.answer()
    reviewer.expect_state("refused")
    expect(page.get_by_role("alert").first).to_contain_text("cannot store answers")
    assert [page.request.get(url).status for url in (page.url, lab.server.url)] == [503, 503]
    shutil.copytree(tmp_path / "away", tmp_path / "copy").rename(tmp_path / "w")
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given
    assert "Traceback" not in lab.server.log


def test_the_browser_whose_answer_does_not_count_is_the_one_that_is_told_so(lab, new_page):
    lab.study()
    late, prompt = (Reviewing(new_page(), lab.link()).start() for _ in range(2))
    late.page.context.set_offline(True)
    late.answer("unsure")
    late.expect_state("waiting")
    prompt.answer("not_warranted")
    prompt.expect_state("saved")
    late.page.context.set_offline(False)
    expect(late.page.get_by_text("A newer answer from another tab")).to_be_visible()
    assert lab.stored() == prompt.given


def test_a_finger_that_catches_two_keys_gives_one_answer(lab, page):
    lab.study()
    reviewer, keyboard = Reviewing(page, lab.link()).start(), page.context.new_cdp_session(page)
    first, _ = reviewer.showing()
    soon = page.evaluate("Date.now() / 1000 + 5")
    for key, after in (("2", 0), ("3", 0.02)):
        pressed = {"type": "keyDown", "key": key, "code": f"Digit{key}", "timestamp": soon + after}
        keyboard.send("Input.dispatchKeyEvent", pressed)
    reviewer.expect_state("saved")
    assert lab.stored() == {first: "not_visible"}


@pytest.mark.parametrize("language", ["en", "zh", "hi", "th"])
def test_no_two_controls_share_a_label(language):
    scripts = "".join(path.read_text(encoding="utf-8") for path in ASSETS.glob("review/*.js"))
    controls = set(
        re.findall(r'(?:(?:button|control)\((?:text\.)?say|keyed|tool)\("(\w+)"', scripts)
    )
    assert {"note", "save", "undo", "close"} <= controls
    assert len({messages()[language][key] for key in controls}) == len(controls)
