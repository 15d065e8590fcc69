import json

import pytest
from playwright.sync_api import expect

from tests.agreement.example import OBSERVATION, add_study
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study


def opened(page, server, path="agreement"):
    page.request.get(server.link)
    page.goto(f"{server.url}/{path}")


def downloaded(page, title):
    with page.expect_download() as download:
        page.get_by_role("button", name=title, exact=True).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def table(page, key):
    return page.locator(f'[data-table="{key}"]')


def test_an_organiser_goes_from_the_finding_to_an_image_and_to_the_export(page, serve, tmp_path):
    opened(page, serve("serve", "-w", add_study(Workspace(tmp_path)).folder))
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("5.6 points more often than SAE")
    expect(page.locator(".ytick").filter(has_text="Always saying")).to_be_visible()
    expect(page.get_by_test_id("vvb-examples").locator("img").first).to_be_visible()
    page.get_by_role("tab", name="Disagreements").click()
    case = page.get_by_test_id("vvb-case")
    expect(case).to_contain_text("beta__meal")  # The one image that IAE missed.
    page.locator(".st-key-cell_1_1 button").click()
    expect(case).to_have_count(2)
    page.reload()
    expect(case).to_have_count(2)
    expect(case.first).to_contain_text(OBSERVATION)
    expect(case.first.locator("img")).to_have_js_property("naturalWidth", 64)
    expect(page.get_by_text("Reasoning of third").first).to_be_visible()

    page.get_by_role("button", name="Download").click()
    assert json.loads(downloaded(page, "JSON"))["references"]["pooled"]["models"]["iae"]["tp"] == 2


@pytest.mark.slow
def test_imported_decisions_reach_the_report(page, serve, tmp_path):
    opened(page, serve("serve", "-w", add_study(Workspace(tmp_path), lambda *asked: False).folder))
    expect(page.get_by_text("No reviewer has finished a screen yet")).to_be_visible()
    page.get_by_role("button", name="Import decisions").click()
    sheet = downloaded(page, "Blank sheet").replace(",\n", ",no\n").encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "d.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    page.get_by_role("button", name="Add to the study").click()
    expect(page.get_by_text("Added 108 decisions")).to_be_visible()
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("agree with the reviewers equally")


def test_presenting_hides_open_studies_and_their_images(page, serve, tmp_path):
    workspace = add_study(Workspace(tmp_path))
    close_study(workspace, "pilot")
    server = serve("serve", "-w", workspace.folder, "--present")
    opened(page, server)
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("at 3 images")
    expect(page.get_by_role("button", name="Import decisions")).to_have_count(0)
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("button", name="Workbook")).to_be_visible()
    expect(page.get_by_role("button", name="Ratings")).to_have_count(0)

    picks = ("beta__meal__en_us__none",)
    add_study(workspace, name="open", sampling="picked", images=1, picks=picks)
    opened(page, server, "agreement?study=pilot")
    expect(page.get_by_text("No study can be shown")).to_be_visible()


@pytest.mark.slow
def test_every_tab_of_the_demo_draws(page, demo_server):
    opened(page, demo_server, "agreement?study=finished-example")
    tabs = {
        "Overview": "paper_layout",
        "Judges": "unsure_as_missing",
        "Reviewers": "labels",
        "Groups": "group_pairs",
        "Stand-in": "held_out",
        "Breakdowns": "reviewers_by_dimension",
        "Cards": "rejections",
        "Corrected scores": "corrected_scores",
    }
    for tab, key in tabs.items():
        page.get_by_role("tab", name=tab).click()
        expect(table(page, key)).to_contain_text("Simulated data")
    expect(page.get_by_role("button", name="Import decisions")).to_have_count(0)
