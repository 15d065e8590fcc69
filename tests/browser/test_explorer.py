"""Profiles, Shifts and Verifiers, as a researcher uses them."""

import csv
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.analysis.example import EN, ZH, build, series
from tests.servers import Server
from vvb_core.analysis.evaluated import analyze
from vvb_core.progress import no_progress
from vvb_core.reports.figure_images import write_images
from vvb_core.reports.figures import figure_set

SAMPLES = [
    *series("alpha", EN, "HHLL-N"),
    *series("alpha", ZH, "LB-?HH"),
    *series("beta", EN, "LLLLLN"),
    *series("beta", ZH, "LLLLLL"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    workspace = build(tmp_path_factory.mktemp("explorer"), SAMPLES)
    with Server("serve", "-w", workspace.folder) as running:
        yield running


def visit(page, server, address):
    page.request.get(server.link)
    page.goto(f"{server.url}/{address}")


def drawn(page, name):
    expect(page.get_by_test_id("vvb-chart")).to_have_attribute("data-drawn", name)


def click_on(page, target):
    """In a hurry, across other cells: the click must not go to one that was passed on the way."""
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x + 70, y + 45)
    page.mouse.click(x, y)


def test_a_score_and_a_shift_lead_to_counts_that_add_up_to_them(page, server):
    visit(page, server, "profiles")
    drawn(page, "profiles-radar")
    click_on(page, page.locator(".polar2 .point").first)
    # Alpha has HHLLN in English and LBHH in Chinese.
    expect(page.get_by_test_id("vvb-score")).to_have_text("Score (4 − 3) / (4 + 3 + 1) = +0.125")

    page.goto(f"{server.url}/shifts?chart=heat-map")
    drawn(page, f"shifts-heat-map-{EN}__to__{ZH}")
    click_on(page, page.locator(".subplot.x2y2 .heatmap-label", has_text="−1.00"))
    # The three paired scenarios go from HHN to LBH.
    expect(page.get_by_test_id("vvb-shift")).to_contain_text("= −1.000, over 3 pairs")
    page.go_back()
    drawn(page, f"shifts-heat-map-{EN}__to__{ZH}")


@pytest.mark.slow
def test_a_view_is_in_its_url_and_downloads_in_paper_colours(new_page, server):
    page = new_page()
    visit(page, server, "profiles")
    page.get_by_role("radio", name="Four states").click()
    page.get_by_role("radio", name="SAE").click()
    drawn(page, "profiles-states-sae")
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Systems").click()
    page.get_by_role("option", name="beta").click()
    expect(page).to_have_url(re.compile("system=beta"))
    assert parse_qs(urlsplit(page.url).query)["evaluation"] == ["trial"]

    shared, files, hosts = new_page(color_scheme="dark"), {}, set()
    shared.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    visit(shared, server, page.url.removeprefix(f"{server.url}/"))
    drawn(shared, "profiles-states-sae")
    expect(shared.locator(".gtitle")).to_have_css("fill", "rgb(236, 235, 232)")
    for kind in ("SVG", "PNG", "Data"):
        with shared.expect_download() as download:
            shared.get_by_role("button", name=kind).click()
        files[kind] = download.value.path()
    assert "Real votes, evaluation trial" in files["SVG"].read_text(encoding="utf-8")
    with Image.open(files["PNG"]) as image:
        assert (image.width, image.convert("RGB").getpixel((0, 0))) == (3000, (255, 255, 255))
    rows = list(csv.DictReader(files["Data"].read_text(encoding="utf-8").splitlines()))
    assert {(row["system"], row["method"]) for row in rows} == {("beta", "sae")}
    assert (rows[0]["second_only"], rows[0]["score"]) == ("11", "-1.0")
    assert hosts - {None} == {"127.0.0.1"}


@pytest.mark.slow
def test_an_empty_workspace_shows_the_papers_findings_and_how_to_go_on(page, serve, tmp_path):
    server = serve("serve", "-w", tmp_path / "empty")
    visit(page, server, "shifts")
    drawn(page, "shifts-cdf-iae")
    figures = [(36, 29), (36, 34), (36, 33), (35, 19), (35, 19)]
    expect(page.get_by_role("listitem").filter(has_text="keep their direction")).to_contain_text(
        [f"{kept} of 36 scores keep their direction, and {small} change" for kept, small in figures]
    )
    expect(page.get_by_text("there are no images or votes to open")).to_be_visible()
    page.get_by_role("link", name="Verifiers").click()
    expect(page.get_by_text("import the authors' votes.json.gz")).to_be_visible()


@pytest.mark.slow
def test_a_declared_pair_gets_its_chart_and_its_name_stays_text(page, serve, tmp_path):
    name = "<b>x</b> $5 and $6 ![a](b)"
    visit(page, serve("serve", "-w", build(tmp_path, SAMPLES).folder), "shifts?chart=refinement")
    expect(page.get_by_text("No chosen system refines another")).to_be_visible()
    page.get_by_role("button", name="Edit systems").click()
    page.get_by_role("textbox", name="Name in pages").fill(name)
    page.get_by_role("combobox", name="Adds prompt rewriting to").click()
    page.get_by_role("option", name="beta").click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    drawn(page, "shifts-refinement")
    expect(page.locator(".legend .legendtext")).to_have_text(name)
    expect(page.get_by_text(f"Against its bare system, {name} differs").first).to_be_visible()


def test_a_stale_link_says_what_is_wrong_and_offers_a_way_out(page, server):
    visit(page, server, "verifiers?system=gone")
    expect(page.get_by_text("There is no system gone here")).to_be_visible()
    page.get_by_role("button", name="Show the usual view").click()
    drawn(page, "verifiers-rules")


@pytest.mark.slow
def test_a_figure_is_written_as_svg_png_and_pdf(browser, tmp_path, monkeypatch):
    if (path := browser.browser_type.executable_path) and Path(path).exists():
        monkeypatch.setenv("BROWSER_PATH", path)
    radar = figure_set(analyze(build(tmp_path / "workspace", SAMPLES, simulated=True)))[0]
    write_images([radar], tmp_path, no_progress)
    svg = (tmp_path / "profiles-radar.svg").read_text(encoding="utf-8")
    assert "Simulated votes" in svg
    # Two systems with one defined score each, drawn twice to close the outline, in two panels.
    assert len(re.findall(r'<path class="point (?![^>]*display="none")', svg)) == 8
    assert (tmp_path / "profiles-radar.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "profiles-radar.png") as image:
        assert image.width == 3000


@pytest.mark.parametrize(("chart", "name"), [("", "profiles-radar"), ("forest", "profiles-forest")])
def test_a_system_hidden_with_the_legend_stays_out_of_downloads_and_links(
    page, server, chart, name
):
    def downloaded(kind):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        return download.value.path().read_text(encoding="utf-8-sig")

    visit(page, server, f"profiles?chart={chart}")
    drawn(page, name)
    marks = page.locator(".scatterlayer path.point:visible")
    before, beta = marks.count(), marks.last.bounding_box()
    page.locator(".legend .legendtoggle").last.click()
    expect(marks).to_have_count(before // 2)
    svg = downloaded("SVG")
    assert (">alpha<" in svg, ">beta<" in svg) == (True, False)
    assert {row["system"] for row in csv.DictReader(downloaded("Data").splitlines())} == {"alpha"}
    expect(page).to_have_url(re.compile("hide=beta"))

    page.reload()
    drawn(page, name)
    expect(marks).to_have_count(before // 2)
    page.mouse.click(beta["x"] + beta["width"] / 2, beta["y"] + beta["height"] / 2)
    page.locator(".legend .legendtoggle").last.click()
    expect(marks).to_have_count(before)
    expect(page).to_have_url(re.compile(r"/profiles\?(?!.*hide=)"))
