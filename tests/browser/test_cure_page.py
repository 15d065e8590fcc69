import pytest
from playwright.sync_api import expect

from tests.cure.example import rate, rateable, rating_study, scored
from vvb_core.studies.record import load_study


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def test_the_demo_shows_every_tab_and_lets_a_visitor_rate(demo, serve, page):
    server = serve("demo", env={"VVB_CACHE_DIR": demo.folder.parent})
    page.goto(f"{server.url}/cure")

    expect(page.get_by_test_id("vvb-summary")).to_contain_text("Global North for claybrush")
    expect(page.get_by_text("weak proxies")).to_be_visible()
    expect(page.get_by_text("Simulated data, CuRe").first).to_be_visible()
    for tab, text in (
        ("Scores", "One system minus another"),
        ("North and South", "a region is one cluster"),
        ("Against people", "How the raters agree"),
        ("Images", "Category alone"),
        ("Published", "FLUX.1 [dev], Elo 1045"),
        ("About", "Vendi score by category"),
    ):
        open_tab(page, tab)
        expect(page.get_by_text(text).first).to_be_visible()
    open_tab(page, "Rating study")
    page.get_by_role("button", name="Rate for").click()
    page.get_by_role("menuitem", name="Sarumbe").click()
    page.get_by_label("I identify with the culture of Sarumbe").check()
    page.get_by_test_id("vvb-start").click()
    expect(page.get_by_test_id("vvb-question")).to_contain_text("come across this in Sarumbe")

    page.goto(f"{server.url}/agreement")
    expect(page.get_by_test_id("vvb-summary")).to_contain_text("SAE")
    assert "Traceback" not in server.log


@pytest.fixture
def workspace(tmp_path):
    workspace = rateable(tmp_path)
    scored(workspace)
    return workspace


@pytest.mark.slow
def test_an_organiser_creates_a_study_and_follows_it(workspace, serve, page):
    server = serve("serve", "-w", workspace.folder)
    page.goto(server.link)
    page.get_by_role("link", name="CuRe").click()
    open_tab(page, "Rating study")
    page.get_by_label("Name", exact=True).fill("first")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Create the study").click()

    expect(page.get_by_text("6 raters from 2 regions, 3 to an image")).to_be_visible()
    raters = load_study(workspace, "first").reviewers
    expect(page.get_by_text(f"/r/{raters[0].token}")).to_be_visible()
    rate(workspace, raters[0])
    page.get_by_role("radio", name="Progress").click()
    expect(page.get_by_role("row", name="R1 Costa Rica finished 2/2")).to_be_visible()
    page.goto(f"{server.url}/agreement")
    expect(page.get_by_text("There is no study yet")).to_be_visible()
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_presenting_hides_an_open_studys_ratings_and_images(workspace, serve, page):
    rate(workspace, rating_study(workspace, regions=["Japan"]).reviewers[0])
    server = serve("serve", "-w", workspace.folder, "--present")
    page.request.get(server.link)
    page.goto(f"{server.url}/cure?artifact=gyoza")

    open_tab(page, "Against people")
    expect(page.get_by_text("This needs both scores and the answers")).to_be_visible()
    open_tab(page, "Images")
    expect(page.get_by_text("hidden while presenting")).to_be_visible()
    expect(page.get_by_test_id("vvb-pictures")).to_have_count(0)
    expect(page.get_by_role("tab", name="Rating study")).to_have_count(0)
