from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing
from vvb_core.studies.links import last_base_url
from vvb_core.web.review.words import messages


def test_a_declined_seat_goes_to_the_next_worker_and_the_organiser_sees_who_has_it(lab, new_page):
    study = lab.study(reviewers=1, open_link=True, consent="May we?", dimensions=("PDI",))
    link = f"{lab.server.url}/join/{study.open_token}?PROLIFIC_PID="
    first, second, organiser = new_page(), new_page(locale="th-TH"), new_page()
    first.goto(link + "leaver")
    first.get_by_test_id("vvb-decline").wait_for()
    second.goto(link + "worker")
    expect(second.get_by_role("status")).to_have_text(messages()["th"]["join_full"])
    first.get_by_test_id("vvb-decline").click()
    expect(first.get_by_test_id("vvb-declined")).to_be_visible()

    organiser.goto(lab.server.link)
    organiser.goto(f"{lab.server.url}/studies?study={lab.name}&part=links")
    address = organiser.get_by_role("textbox", name="Address at which")
    address.fill("https://lab.example.org/vvb")
    address.press("Enter")
    expect(organiser.get_by_text("https://lab.example.org/vvb/join/")).to_be_visible()
    organiser.get_by_role("textbox", name="Completion code").fill("C1A2B3")
    organiser.get_by_role("textbox", name="Completion URL").fill("prolific")
    organiser.get_by_role("button", name="Save these settings").click()
    expect(organiser.get_by_text("must start with https")).to_be_visible()
    organiser.get_by_role("textbox", name="Completion URL").fill("")
    organiser.get_by_role("button", name="Save these settings").click()
    expect(organiser.get_by_text("is shown the code C1A2B3")).to_be_visible()
    organiser.reload()
    expect(address).to_have_value("https://lab.example.org/vvb")
    address.fill("")
    address.press("Enter")
    expect(address).to_have_value(lab.server.url)
    assert last_base_url(lab.workspace) == lab.server.url

    worker = Reviewing(second, link + "worker")
    second.get_by_role("checkbox").check()
    worker.start()
    for _ in range(2):
        worker.showing()
        second.keyboard.press("f")
        second.get_by_role("button", name=messages()["th"]["flag_broken"]).click()
    expect(second.get_by_test_id("vvb-no-code")).to_be_visible()
    worker.page.keyboard.press("u")
    worker.finish()
    expect(second.get_by_test_id("vvb-code")).to_have_text("C1A2B3")

    organiser.goto(f"{lab.server.url}/studies?study={lab.name}&part=progress")
    row = organiser.get_by_role("row").filter(has_text="worker").get_by_role("cell")
    expect(row).to_have_text(["R1", "open link", "-", "worker", "C1A2B3", "yes"])


def test_reviewers_choose_among_the_groups_that_the_command_named(lab, vvb, new_page):
    lab.name = "in-groups"
    choices = ["--images", "1", "--reviewers", "2", "--no-practice", "-w", lab.workspace.folder]
    groups = ["--groups", "India, 日本", "--group-question", "Where did you <b>grow up</b>?"]
    vvb("study", "create", lab.name, *groups, *choices)
    for seat, group in enumerate(("日本", "India")):
        reviewer = Reviewing(page := new_page(), lab.link(seat))
        offered = page.get_by_role("radiogroup", name="Where did you <b>grow up</b>?")
        expect(offered.locator("label")).to_have_text(["India", "日本"])
        expect(page.get_by_test_id("vvb-start")).to_be_disabled()
        offered.get_by_label(group).check()
        reviewer.start().answer()
        reviewer.expect_state("saved")
    assert [each.group for each in lab.record.reviewers] == ["日本", "India"]
