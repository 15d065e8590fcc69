"""From a folder of one's own images to samples, and a judge's table, by the Import page alone."""

from playwright.sync_api import expect

from tests.browser.pages import settle
from tests.importing.test_own_images import PROMPTS, STUDY, fill, query
from tests.made_up import HIGH, write
from vvb_core.store.languages import read_cue_order
from vvb_core.store.workspace import Workspace


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def open_import(page, serve, tmp_path):
    workspace = Workspace(tmp_path / "w")
    server = serve("serve", "-w", workspace.folder)
    page.goto(server.link)
    page.get_by_test_id("stMain").locator("a[href$=import]").first.click()
    page.get_by_role("textbox", name="Paths on the server").wait_for()
    settle(page)
    return workspace


def test_home_leads_to_an_upload_that_survives_mistakes_and_a_reload(tmp_path, serve, page):
    write(fill(tmp_path / "pictures", *STUDY) / "prompts.csv", PROMPTS)
    workspace = open_import(page, serve, tmp_path)
    page.locator("input[type=file]").last.set_input_files(tmp_path / "pictures")
    paths = page.get_by_role("textbox", name="Paths on the server")
    paths.fill("/no/such/folder")
    expect(page.get_by_test_id("stFileChip").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    button(page, "Preview").click()
    expect(page.get_by_text("/no/such/folder does not exist")).to_be_visible()
    expect(paths).to_have_value("/no/such/folder")
    paths.fill("")
    button(page, "Preview").click()
    expect(page.get_by_text("8 images, 2 systems, 2 scenarios, 2 conditions")).to_be_visible()
    assert page.locator(".vvb-table img").first.evaluate("image => image.naturalWidth") == 64

    choose(page, "Scenario column", "Summary")
    expect(page.get_by_text("prompts.csv has no row with scenario")).to_be_visible()
    expect(button(page, "Import")).to_be_disabled()
    page.reload()
    expect(page.get_by_text("prompts.csv has no row with scenario")).to_be_visible()
    choose(page, "Scenario column", "Prompt ID")
    choose(page, "Baseline of shifts", "inclusive")
    assert not workspace.results.path.exists()
    button(page, "Import").dblclick()
    expect(page.get_by_text("Added 2 scenarios, 8 samples, 8 images.")).to_be_visible()
    with workspace.results.read() as connection:
        assert read_cue_order(connection)[0] == "inclusive"

    button(page, "Import more").click()
    said = [
        ("flux__P1__en_us__neutral", HIGH, True),
        ("flux__P2__en_us__neutral", HIGH, False),
    ]
    rows = (f"{sample},{end},{'yes' if yes else 'no'}\n" for sample, end, yes in said)
    table = write(tmp_path / "mine.csv", "which,orientation,said\n" + "".join(rows))
    page.get_by_role("textbox", name="Name of the judge").fill("mine")
    page.locator("input[type=file]").first.set_input_files(table)
    expect(page.get_by_test_id("stFileChip")).to_contain_text("mine.csv")
    page.wait_for_load_state("networkidle")
    button(page, "Preview").click()
    expect(page.get_by_role("cell", name="flux__P1__en_us__neutral")).to_be_visible()
    button(page, "Import").click()
    expect(page.get_by_text("Added 1 judge, 2 decisions.")).to_be_visible()
    stored = "SELECT sample_id, orientation, supported FROM judge_decisions"
    assert query(workspace, stored) == said

    page.get_by_role("link", name="Home").click()
    expect(page.get_by_text("The workspace holds 8 images from 2 systems")).to_be_visible()
    expect(page.get_by_text("There are decisions from 1 judge")).to_be_visible()


def test_the_campus_images_come_in_as_proposed(tmp_path, serve, page, reference):
    workspace = open_import(page, serve, tmp_path)
    page.get_by_role("textbox", name="Paths on the server").fill(str(reference / "campus-images"))
    button(page, "Preview").click()
    expect(page.get_by_text("48 images, 3 systems, 8 scenarios, 2 conditions")).to_be_visible()
    button(page, "Import").click()
    expect(page.get_by_text("Added 8 scenarios, 48 samples, 48 images.")).to_be_visible()
    assert query(workspace, "SELECT cue, count(prompt) FROM samples GROUP BY cue") == [
        ("inclusive", 24),
        ("neutral", 24),
    ]
    with workspace.results.read() as connection:
        assert read_cue_order(connection) == ("neutral", "inclusive")
