import zipfile

from tests.browser.pages import settle, wait_for
from tests.made_up import answer_all, evaluated_workspace, new_study


def downloaded(page, name):
    settle(page)
    page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    with page.expect_download(timeout=180_000) as download:
        page.get_by_role("button", name=name).click()
    return download.value.path()


def test_the_pages_offer_a_papers_section_and_the_sheet_on_screen(page, serve, tmp_path):
    workspace = evaluated_workspace(tmp_path / "workspace")
    for reviewer in new_study(workspace, images=4).reviewers:
        answer_all(workspace, reviewer)
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)

    page.goto(f"{server.url}/agreement")
    with zipfile.ZipFile(downloaded(page, "A paper's section")) as section:
        assert {"main.tex", "table-judges.tex", "radar.pdf"} <= set(section.namelist())
        assert section.read("agreement.pdf").startswith(b"%PDF")

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Profiles").click()
    wait_for(page, "[data-drawn=profiles-radar]")
    with zipfile.ZipFile(downloaded(page, "A paper's section")) as section:
        assert {name for name in section.namelist() if "-" in name} == {
            "table-profiles.tex",
            "figure-radar.tex",
        }
        assert "we scored 4 images" in section.read("methods.tex").decode()

    page.goto(f"{server.url}/grid?scenario=s002")
    sheet = downloaded(page, "Contact sheet as web page").read_text(encoding="utf-8")
    assert (sheet.count("data-sample="), "painter__s002__en_us__none" in sheet) == (1, True)
    assert "Traceback" not in server.log
