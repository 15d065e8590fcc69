import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.pages import settle
from tests.browser.reviewing import Reviewing
from tests.made_up import HIGH, answer_all, unevaluated_workspace
from vvb_core.studies.overview import all_studies
from vvb_core.studies.record import load_study


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def organiser(lab, page):
    page.goto(lab.server.link)
    return page


def test_a_visitor_joins_the_demos_study_in_one_click_and_answers_in_the_app(demo, serve, page):
    page.goto(serve("demo", env={"VVB_CACHE_DIR": demo.folder.parent}).link)
    button(page, "Try reviewing").click()
    page.get_by_test_id("vvb-start").click()
    page.get_by_test_id("vvb-skip-practice").click()
    page.get_by_test_id("vvb-begin").click()
    question = page.get_by_test_id("vvb-question")
    first, kind = question.get_attribute("data-question"), question.get_attribute("data-kind")
    page.keyboard.press("Enter" if kind == "confirm" else "2")
    expect(question).not_to_have_attribute("data-question", first)
    second = question.get_attribute("data-question")
    page.reload()
    expect(question).to_have_attribute("data-question", second)
    expect(page.get_by_test_id("vvb-saving")).to_have_attribute("data-state", "saved")
    assert list(load_study(demo, "try-it").reviewers[0].judgments) == [first]


def test_an_organiser_creates_a_study_watches_it_and_closes_it(lab, organiser, new_page):
    page, lab.name = organiser, "*made* on the :red[page]"
    page.goto(f"{lab.server.url}/studies?new=1")
    expect(page.get_by_text("Each reviewer gets 14 images")).to_be_visible()
    page.get_by_role("textbox", name="Name").fill(lab.name)
    page.get_by_role("spinbutton", name="Images").fill("2")
    page.keyboard.press("Enter")
    # Per image: 6 confirmations, and one card from each of three cells, as SAE's first holds.
    expect(page.get_by_text("2 images and about 18 questions")).to_be_visible()
    page.get_by_text("A practice round first").click()
    settle(page)
    button(page, "Create the study").click()
    link = page.locator("code", has_text="/r/").first.inner_text()
    page.get_by_text("Progress", exact=True).click()
    expect(page.get_by_text("0 of 60 screens finished")).to_be_visible()
    reviewer = Reviewing(new_page(), link).start()
    for _ in range(6):
        reviewer.answer()
    expect(page.get_by_text("2 of 60 screens finished")).to_be_visible()
    expect(page.get_by_role("cell", name="100% not there")).to_be_visible()
    button(page, "Close the study").click()
    expect(button(page, "Reopen the study")).to_be_visible()
    assert lab.record.closed_at


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def test_a_ruling_lands_on_the_dispute_shown_though_new_answers_reorder_the_list(lab, organiser):
    page, study = organiser, lab.study(images=2, reviewers=3)
    first, second, third = study.reviewers
    answer_all(lab.workspace, first, lambda _, q: "holds" if q.orientation == HIGH else "unsure")
    answer_all(lab.workspace, second)
    page.goto(f"{lab.server.url}/studies?study={lab.name}&part=adjudication")
    page.get_by_label("Reason for the ruling").fill("<b>$5 and $6</b> :smile:")
    # The first image now has a majority, so the second one's tie heads the list.
    shown = study.images[0]
    answer_all(lab.workspace, replace(third, images=[shown]))
    button(page, "Supported").dblclick()
    expect(page.get_by_text("You have ruled on 1 of 2")).to_be_visible()
    choose(page, "Dispute", "Image 1,")
    expect(page.get_by_text("Ruled supported: <b>$5 and $6</b> :")).to_contain_text("smile")
    assert list(lab.record.adjudications) == [(shown.id, HIGH)]


def test_a_retried_replacement_replaces_once_and_the_rest_can_be_taken_back(lab, organiser):
    page, study = organiser, lab.study(images=2, reviewers=3)
    answer_all(lab.workspace, study.reviewers[0])
    page.goto(f"{lab.server.url}/studies?study={lab.name}&part=reviewers")
    choose(page, "Change", "Replace")
    choose(page, "Reviewer", "R2")
    button(page, "Apply").click()
    expect(page.get_by_text("Give a reason")).to_be_visible()
    page.get_by_role("textbox", name="Reason", exact=True).fill("moved away")
    button(page, "Apply").dblclick()
    expect(page.get_by_role("cell", name="replaced by R4")).to_be_visible()
    choose(page, "Change", "Add a reviewer")
    page.get_by_role("textbox", name="Reason", exact=True).fill("to break ties")
    button(page, "Apply").dblclick()
    expect(page.get_by_role("cell", name="to break ties")).to_be_visible()
    page.get_by_role("textbox", name="Group").fill("India")
    button(page, "Save").click()
    expect(page.get_by_text("R1 is unnamed, and in the group India")).to_be_visible()
    assert [each.counts for each in lab.record.reviewers] == [True, False, True, True, True]

    page.get_by_role("radio", name="Remove").click()
    choose(page, "Image", "2.")
    page.get_by_label("Why it is left out").fill("the wrong file")
    button(page, "Leave it out").click()
    expect(page.get_by_text("Left out so far: image 2")).to_be_visible()
    choose(page, "Reviewer to erase", "R1")
    button(page, "Erase for good").click()
    expect(page.get_by_text("To go ahead, type R1 exactly")).to_be_visible()
    assert lab.stored(0)
    page.get_by_label("Type R1 to confirm").fill("R1")
    button(page, "Erase for good").click()
    expect(page.get_by_text("Earlier backups and exports still hold")).to_be_visible()
    assert not lab.stored(0)
    page.get_by_label(re.compile("Type study")).fill(lab.name)
    button(page, "Delete for good").click()
    expect(page.get_by_text(f"Deleted the study {lab.name}")).to_be_visible()
    assert lab.name not in [each.name for each in all_studies(lab.workspace)]


def test_a_study_of_chosen_dimensions_is_made_with_no_evaluation(tmp_path, lab_of, page):
    lab = lab_of(unevaluated_workspace(tmp_path, samples=3))
    lab.name = "people"
    page.goto(lab.server.link)
    page.goto(f"{lab.server.url}/studies")
    choose(page, "Dimensions", "IVR")
    page.keyboard.press("Escape")
    expect(page.get_by_text("3 images and about 9 questions")).to_be_visible()
    button(page, "Create the study").click()
    expect(page.get_by_text("A study's name is 1 to 80 characters")).to_be_visible()
    page.get_by_role("textbox", name="Name").fill(lab.name)
    page.keyboard.press("Enter")
    settle(page)
    button(page, "Create the study").dblclick()
    expect(page.get_by_text("direct questions; on IVR")).to_be_visible()
    assert [image.dimensions for image in lab.record.images] == [["IVR"]] * 3


def test_the_planner_creates_the_chosen_design_in_one_click(demo, serve, page):
    server = serve("demo", env={"VVB_CACHE_DIR": demo.folder.parent})
    page.goto(f"{server.url}/planner?reviewers=3")
    focused = page.get_by_text("Focused study:").locator("..")
    for_forty_minutes = focused.inner_text()
    page.get_by_role("spinbutton", name="Minutes each").fill("15")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("minutes=15"))
    expect(focused).not_to_have_text(for_forty_minutes)
    settle(page)
    planned = focused.inner_text()
    before = len(all_studies(demo))
    button(page, "Create the focused study").dblclick()
    expect(page.get_by_text("every item on which demo/sae and demo/iae differ")).to_be_visible()
    design = load_study(demo, "focused-1").design
    assert f"Focused study: {design.images} images" in planned
    assert (design.reviewers, len(all_studies(demo))) == (3, before + 1)
