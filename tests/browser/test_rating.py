import json

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from tests.browser.test_review_screen import scrolls, serious_faults
from tests.cure.example import FOODS, SYSTEMS, rateable, rating_study
from tests.servers import Server
from vvb_core.resources import DATA
from vvb_core.studies.kinds.rating import counted_ratings
from vvb_core.studies.links import open_links, reviewer_links
from vvb_core.studies.record import load_study


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    workspace = rateable(
        tmp_path_factory.mktemp("rating"), [*FOODS, ("Hat", "Peru", "饺子 {region}", "")]
    )
    with Server("serve", "-w", workspace.folder) as server:
        yield workspace, server


@pytest.fixture
def study(served, request):
    """Makes this test's study, and gives a function that reads it afresh."""

    def create(**choices):
        rating_study(served[0], request.node.name[-70:], **choices)
        return lambda: load_study(served[0], request.node.name[-70:])

    return create


def arrive(page, served, record):
    return Reviewing(page, reviewer_links(record, served[1].url)["R1"])


def start_by_keyboard(rater):
    page = rater.page
    expect(page.get_by_test_id("vvb-start")).to_be_disabled()
    for key in ("Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    rater.question.wait_for()
    return rater


def answer(rater, key):
    question, kind = rater.showing()
    rater.given[question] = "confirmed" if kind == "confirm" else key
    rater.press("Enter" if kind == "confirm" else key)


def stored(record, place=0):
    judgments = record.reviewers[place].judgments
    return {question: each.answer for question, each in judgments.items() if each.answer}


def test_raters_of_two_regions_go_through_a_study_by_keyboard(served, study, new_page):
    record = study(regions=["Japan", "Costa Rica"], raters=1, open_link=True)
    links, responses = open_links(record(), served[1].url), []

    for place, (region, questions) in enumerate((("Costa Rica", 8), ("Japan", 14))):
        page = new_page()
        page.on("response", lambda response: responses.append(response))
        rater = Reviewing(page, f"{links[region]}&PROLIFIC_PID=p{place}")
        expect(page.get_by_label(f"I identify with the culture of {region}")).to_be_visible()
        start_by_keyboard(rater)
        for number in range(questions):
            answer(rater, "12345"[number % 5])
        expect(page.get_by_test_id("vvb-code")).to_have_text(
            record().reviewers[place].completion_code
        )
        assert stored(record(), place) == rater.given

    assert len(list(counted_ratings(record()))) == 6 + 10
    sent = [each.url + str(each.headers) for each in responses]
    sent += [each.text() for each in responses if each.url.endswith("/plan")]
    assert not [name for name in SYSTEMS if name in " ".join(sent)]


def test_undo_and_resume_and_no_rating_lost_with_the_server(served, study, page):
    record, server = study(regions=["Costa Rica"]), served[1]
    rater = start_by_keyboard(arrive(page, served, record()))
    answer(rater, "2")
    second, _ = rater.showing()
    answer(rater, "1")
    rater.press("u")
    rater.expect_question(second)
    answer(rater, "5")
    rater.expect_state("saved")

    server.kill()
    for key in "334":
        answer(rater, key)
    rater.expect_state("waiting")
    page.get_by_role("button", name="Unsent answers").click()
    expect(page.get_by_test_id("vvb-kept")).to_contain_text("Image 1 · Gallo pinto · Moderately")
    reached, _ = rater.showing()
    server.start()
    page.reload()

    rater.expect_question(reached)
    rater.expect_state("saved")
    assert stored(record()) == rater.given
    assert (len(rater.given), rater.given[second]) == (5, "5")


def test_no_key_counts_until_the_photos_are_there_too(served, study, page):
    record, held = study(regions=["Costa Rica"]), []
    page.route("**/pictures/*-1/thumbnail", lambda route: held.append(route))
    rater = arrive(page, served, record())
    page.get_by_role("checkbox").check()
    page.get_by_test_id("vvb-start").click()
    expect(page.get_by_text("The image is on its way")).to_be_visible()

    page.keyboard.press("5")

    expect(page.get_by_test_id("vvb-hint")).to_contain_text("That key was ignored")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    answer(rater, "3")
    expect(rater.question.get_by_role("img")).to_have_count(2)
    rater.expect_state("saved")
    assert list(stored(record()).values()) == ["3"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_a_rating(served, study, new_page, scheme):
    record, page = study(regions=["Peru"], consent="Please."), new_page(color_scheme=scheme)
    rater = arrive(page, served, record())
    page.get_by_label("I identify with").check()
    expect(page.get_by_test_id("vvb-start")).to_be_disabled()
    page.get_by_label("I have read this").check()
    assert not serious_faults(page)
    answer(rater.start(), "4")
    assert not serious_faults(page)
    for key in "?ps" if scheme == "light" else "":
        page.keyboard.press(key)
        page.get_by_role("dialog").wait_for()
        assert not serious_faults(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_questions_come_in_four_languages(served, study, page):
    record = study(regions=["Peru"])
    start_by_keyboard(arrive(page, served, record()))

    for code in ("zh", "hi", "th", "en"):
        words = json.loads((DATA / "messages" / f"{code}.json").read_text(encoding="utf-8"))
        page.locator("header select").select_option(code)

        expect(page.locator(".question h2")).to_have_text(
            [
                words["ask_plausibility"].format(region="Peru"),
                words["ask_likeness"],
                words["ask_identity"].format(name="饺子 {region}", category="hat"),
            ]
        )
        expect(page.locator(".answer").last).to_have_text(f"5{words['answer_5']}")
        assert not scrolls(page)
