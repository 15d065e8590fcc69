import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.pages import settle
from tests.browser.reviewing import Reviewing
from tests.made_up import HIGH, answer_all, picture, write, write_votes
from vvb_core.store.workspace import Workspace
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
    expect(page.get_by_text("has resolved only 14 readable images")).to_be_visible()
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


def test_an_organiser_rules_on_a_tie_and_adds_a_reviewer(lab, organiser):
    page, study = organiser, lab.study(images=1, reviewers=2)
    answer_all(
        lab.workspace,
        study.reviewers[0],
        lambda _, q: "holds" if q.orientation == HIGH else "unsure",
    )
    answer_all(lab.workspace, study.reviewers[1])
    page.goto(f"{lab.server.url}/studies?study={lab.name}&part=adjudication")
    page.get_by_label("Reason for the ruling").fill("<b>$5 and $6</b> :smile:")
    button(page, "Supported").click()
    expect(page.get_by_text("Ruled supported: <b>$5 and $6</b> :")).to_contain_text("smile")
    assert [row.supported for row in lab.record.adjudications.values()] == [True]
    page.get_by_text("Reviewers", exact=True).click()
    page.get_by_role("textbox", name="Reason", exact=True).fill("to break ties")
    button(page, "Apply").click()
    expect(page.get_by_role("cell", name="to break ties")).to_be_visible()
    assert len(lab.record.reviewers) == 3


@pytest.mark.slow
def test_the_import_page_previews_then_imports_and_explains_a_bad_file(tmp_path, serve, page):
    workspace, sample = Workspace(tmp_path / "w"), "g__s__en_us__none"
    votes = write_votes(tmp_path / "votes.json.gz", {sample: ([HIGH], [])})
    with zipfile.ZipFile(tmp_path / "images.zip", "w") as packed:
        packed.writestr(f"{sample}.png", picture())
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/import")
    paths = page.get_by_role("textbox", name="Paths on the server")
    paths.fill(str(write(tmp_path / "manifest.jsonl", "\n{")))
    button(page, "Preview").click()
    expect(page.get_by_text("manifest.jsonl, line 2: this is not valid JSON")).to_be_visible()
    button(page, "Choose again").click()

    paths.fill(f'"{votes}"')
    with page.expect_response("**/upload_file/**"):
        page.locator("input[type=file]").set_input_files(tmp_path / "images.zip")
    settle(page)
    button(page, "Preview").click()
    expect(
        page.get_by_text("Would add 1 evaluation, 1 scenario, 1 sample, 1 image")
    ).to_be_visible()
    assert not workspace.results.path.exists()
    button(page, "Import").click()
    page.get_by_role("heading", name="Preview").wait_for(state="detached")
    page.reload()
    expect(page.get_by_text("Added 1 evaluation, 1 scenario, 1 sample, 1 image")).to_be_visible()
    with workspace.results.read() as connection:
        assert len(connection.table("images")) == 1
