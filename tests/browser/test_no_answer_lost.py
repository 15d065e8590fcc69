import json
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from vvb_core.studies.management import change_reviewers, close_study, reopen_study
from vvb_core.studies.record import load_history

ON_CARDS = ("not_visible", "not_warranted", "unsure", "holds", "not_visible")


def burst(reviewer, keys):
    for _ in range(keys):
        reviewer.question.wait_for()
        reviewer.page.wait_for_timeout(30)
        reviewer.answer(ON_CARDS[len(reviewer.given) % len(ON_CARDS)])


def history(lab, question):
    record = lab.record
    stored = load_history(lab.workspace, record)[record.reviewers[0].id, question]
    return [each.answer for each in stored]


@pytest.fixture
def reviewer(lab, page):
    lab.study(images=12)
    return Reviewing(page, lab.link()).start()


@pytest.mark.parametrize(
    "trouble",
    [pytest.param("none", marks=pytest.mark.slow), "server killed", "network cut", "reload"],
)
def test_a_hundred_quick_keys_are_stored_on_the_questions_that_were_showing(lab, reviewer, trouble):
    page = reviewer.page
    burst(reviewer, 41)
    if trouble == "server killed":
        lab.server.kill()
    elif trouble == "network cut":
        page.context.set_offline(True)
    elif trouble == "reload":
        page.route("**/judgments", lambda route: route.abort())
    burst(reviewer, 29)
    if trouble != "none":
        reviewer.expect_state("waiting")
        expect(page.get_by_role("alert").first).to_contain_text("kept in this browser")
        assert len(lab.stored()) < 70
    if trouble == "server killed":
        lab.server.start()
    elif trouble == "reload":
        page.reload()
        burst(reviewer, 5)
        page.unroute("**/judgments")
    page.context.set_offline(False)
    burst(reviewer, 100 - len(reviewer.given))
    reviewer.expect_state("saved")
    assert len(reviewer.given) == 100
    assert lab.stored() == reviewer.given


def test_a_changed_answer_survives_a_reload_and_a_restart_with_its_history(lab, reviewer):
    question = reviewer.press("2")
    reviewer.press("ArrowUp")
    reviewer.press("3")
    reviewer.expect_state("saved")
    following, _ = reviewer.showing()
    lab.server.kill()
    lab.server.start()
    reviewer.page.reload()
    reviewer.expect_question(following)
    assert lab.stored() == {question: "not_warranted"}
    assert history(lab, question) == ["not_visible", "not_warranted"]


def test_saved_is_not_shown_for_a_reply_that_names_no_answer(lab, reviewer):
    login_page = {"content_type": "text/html", "body": "<h1>Sign in to the Wi-Fi</h1>"}
    reviewer.page.route("**/judgments", lambda route: route.fulfill(**login_page))
    reviewer.answer()
    reviewer.expect_state("waiting")
    reviewer.page.unroute("**/judgments")
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given


def test_a_held_key_and_a_double_click_each_give_one_answer(lab, reviewer):
    first, _ = reviewer.showing()
    for _ in range(6):
        reviewer.page.keyboard.down("2")
        reviewer.page.wait_for_timeout(40)
    reviewer.page.keyboard.up("2")
    second, _ = reviewer.showing()
    reviewer.page.get_by_role("button", name="Can't tell").dblclick(delay=60)
    reviewer.wait_to_leave(second)
    reviewer.expect_state("saved")
    assert lab.stored() == {first: "not_visible", second: "unsure"}


def test_a_key_never_lands_on_a_question_that_has_not_been_drawn(lab, reviewer):
    first, _ = reviewer.showing()
    reviewer.page.evaluate(
        """() => ['2', '1'].forEach(key => document.body.dispatchEvent(
            new KeyboardEvent('keydown', {key, code: `Digit${key}`, bubbles: true})))"""
    )
    expect(reviewer.page.get_by_test_id("vvb-hint")).to_contain_text("ignored")
    reviewer.expect_state("saved")
    assert lab.stored() == {first: "not_visible"}


def test_keys_are_ignored_until_the_image_is_there(lab, page):
    lab.study()
    page.route("**/pictures/**", lambda route: route.abort())
    reviewer = Reviewing(page, lab.link())
    page.get_by_test_id("vvb-start").click()
    expect(page.get_by_text("The image is on its way")).to_be_visible()
    page.keyboard.press("1")
    expect(page.get_by_test_id("vvb-hint")).to_contain_text("ignored")
    page.unroute("**/pictures/**")
    reviewer.answer()
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given


def test_a_stale_tab_touches_only_the_question_it_showed_and_says_so(lab, reviewer):
    stale = Reviewing(reviewer.page.context.new_page(), lab.link())
    first, _ = stale.showing()
    burst(reviewer, 3)
    reviewer.expect_state("saved")
    stale.answer("unsure")
    expect(stale.page.get_by_text("The answer that you gave here counts")).to_be_visible()
    assert lab.stored() == reviewer.given | {first: "unsure"}
    assert history(lab, first) == ["not_visible", "unsure"]


def test_two_reviewers_in_one_browser_never_trade_answers(lab, reviewer):
    other = Reviewing(reviewer.page.context.new_page(), lab.link(1)).start()
    lab.server.kill()  # Not offline mode, which a departing tab escapes for long enough to send.
    for _ in range(4):
        reviewer.answer("not_visible")
        other.answer("unsure")
    reviewer.page.close()
    lab.server.start()
    other.expect_state("saved")
    assert (lab.stored(0), lab.stored(1)) == ({}, other.given)
    Reviewing(other.page, lab.link(0)).expect_state("saved")
    assert (lab.stored(0), lab.stored(1)) == (reviewer.given, other.given)


@pytest.mark.parametrize("cause", ["closed", "revoked"])
def test_refused_answers_are_kept_shown_and_delivered_later(lab, reviewer, cause):
    page = reviewer.page
    if cause == "closed":
        close_study(lab.workspace, lab.name)
    else:
        change_reviewers(lab.workspace, lab.name, "revoke", "R1")
    burst(reviewer, 2)
    reviewer.expect_state("refused")
    page.reload()
    expect(page.get_by_role("alert").first).to_contain_text(cause)
    page.get_by_role("button", name="Unsent answers").click()
    expect(page.get_by_test_id("vvb-kept").get_by_role("listitem")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    kept = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert {each["question"]: each["answer"] for each in kept["entries"]} == reviewer.given
    assert lab.stored() == {}

    reopen_study(lab.workspace, lab.name)
    change_reviewers(lab.workspace, lab.name, "reissue", "R1")
    Reviewing(page, lab.link()).expect_state("saved")
    assert lab.stored() == reviewer.given


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_a_disk_that_takes_no_more_is_named_and_loses_nothing(lab, reviewer):
    import resource

    server, limit = lab.server.process.pid, resource.RLIMIT_FSIZE
    usual = resource.prlimit(server, limit)
    resource.prlimit(server, limit, (0, usual[1]))
    try:
        burst(reviewer, 3)
        reviewer.expect_state("refused")
        expect(reviewer.page.get_by_role("alert").first).to_contain_text("disk may be full")
    finally:
        resource.prlimit(server, limit, usual)
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given
