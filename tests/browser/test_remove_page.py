from playwright.sync_api import expect

from tests.browser.pages import settle
from tests.made_up import evaluated_workspace, new_study
from tests.safekeeping.contents import contents
from vvb_core.store.removal_log import logged_removals

SAMPLE = "painter__s002__en_us__none"


def test_a_sample_goes_once_its_name_is_typed(page, serve, tmp_path):
    workspace = evaluated_workspace(tmp_path / "workspace")
    new_study(workspace, images=4)
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/remove?kind=sample&name={SAMPLE}")
    expect(
        page.get_by_text(f"This removes the sample {SAMPLE}: 1 sample, 72 votes")
    ).to_be_visible()
    expect(page.get_by_text("The study pilot keeps its own copy")).to_be_visible()
    typed = page.get_by_role("textbox")
    button = page.get_by_role("button", name="Remove this sample")

    typed.fill("painter")
    button.click()
    expect(page.get_by_text("That is not its name")).to_be_visible()
    expect(typed).to_have_value("painter")
    assert logged_removals(workspace) == []

    typed.fill(SAMPLE)
    button.dblclick()
    expect(page.get_by_role("cell", name=SAMPLE)).to_be_visible()
    settle(page)
    expect(button).to_have_count(0)
    expect(page.get_by_role("combobox")).to_have_value("")
    assert len(contents(workspace.folder)["results.samples"]) == 3
    assert len(logged_removals(workspace)) == 1
    assert "Traceback" not in server.log
