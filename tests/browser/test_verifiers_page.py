"""Every mark on the Verifiers page leads to the images behind it."""

import re
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.analysis.example import EN, ZH, add_table_judge, build, power_decisions
from vvb_core.analysis.choices import read_choices
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.judges import choose_judges
from vvb_core.reports.views import VIEWS

HIGH, LOW, INDIVIDUALISM = 0b001, 0b010, 0b100
# The votes of ann, bob and cy under IAE.
VOTES = {
    ("alpha", "s00", EN): [HIGH | INDIVIDUALISM, 0, 0],  # Two lone votes of ann's, on one image.
    ("alpha", "s01", EN): [HIGH, HIGH, LOW],
    ("alpha", "s02", EN): [HIGH, HIGH, HIGH],
    ("alpha", "s03", EN): [LOW, 0, 0],
    ("alpha", "s04", EN): [HIGH, 0, None],  # Unresolved, so in no figure.
    ("alpha", "s00", ZH): [HIGH, 0, 0],  # Beta lacks this condition, so it is not pooled.
    ("beta", "s00", EN): [INDIVIDUALISM, 0, 0],
    ("beta", "s01", EN): [0, LOW, LOW],
}
SAME_IMAGES = "evaluation=trial&judge=mine&same_images=1"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    samples = [(*place, None, votes) for place, votes in VOTES.items()]
    workspace = build(tmp_path_factory.mktemp("verifiers"), samples)
    mine = power_decisions("alpha", EN, "HHL") + power_decisions("beta", EN, "-L")
    add_table_judge(workspace, "mine", mine)
    return workspace


def marks(workspace, address):
    """Each linked mark's hover text and link."""
    query = parse_qs(address)
    chart = VIEWS[query["chart"][0]].draw(read_choices(workspace, query))
    return [
        (text, parse_qs(link))
        for trace in chart.traces
        for text, link in zip(trace.get("hovertext", ()), trace.get("customdata", ()), strict=True)
        if link
    ]


@pytest.mark.parametrize("source", ["evaluation=trial", SAME_IMAGES])
@pytest.mark.parametrize("chart", ["rules", "dissent", "sources"])
def test_the_grid_has_as_many_images_as_each_mark_says(workspace, chart, source):
    found = marks(workspace, f"chart={chart}&{source}")
    assert len(found) >= 2
    for text, query in found:
        grid = chosen_source(workspace, query, for_audience=False)
        page = grid_page(grid, grid.view(query))
        if images := re.search(r"(\d+) image", text):
            assert page.shown == int(images[1]), text
        else:
            counts = page.tallies[0].counts
            assert f"from {counts.samples} sample" in text
            assert re.findall(r" (\d+)(?:,|$)", text) == list(map(str, counts)), text


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("lone_yes=ann", {"alpha s00", "alpha s03", "beta s00"}),
        ("lone_no=ann", {"beta s01"}),
        ("lone_yes=bob", set()),
        ("lone_yes=nobody", set()),
        ("outvoted=ann", {"alpha s00", "alpha s03", "beta s01"}),
        ("outvoted=ann&dimension=IDV", {"alpha s00", "beta s00"}),
        ("differs_under=any", {"alpha s00", "alpha s01", "alpha s03"}),
        ("differs_under=unanimous", {"alpha s01", "beta s01"}),
        ("differs_under=unanimous&outvoted=cy", {"alpha s01"}),
    ],
)
def test_a_filter_on_single_votes_finds_its_images_but_no_hidden_one(workspace, address, expected):
    def shown(hidden):
        query = parse_qs(f"{address}&condition={EN}")
        grid = GridSource(workspace, choose_judges(workspace, ["trial"]), hidden=hidden)
        positions = grid_page(grid, grid.view(query)).layout.positions
        return {" ".join(grid.index.ids[at].as_py().split("__")[:2]) for at in positions}

    assert shown(hidden=()) == expected
    secret = {"alpha s00", "beta s01"}
    assert shown({f"{each.replace(' ', '__')}__{EN}" for each in secret}) == expected - secret


def test_a_click_on_a_bar_or_a_mark_opens_as_many_images_as_it_says(page, serve, workspace):
    server = serve("serve", "-w", workspace.folder)
    page.request.get(server.link)
    chart, summary = page.get_by_test_id("vvb-chart"), page.locator("#summary")

    def click_on(mark):
        box = mark.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    anns_lone_yes = page.locator(".subplot .barlayer .trace").last.locator(".point").first
    page.goto(f"{server.url}/verifiers?chart=dissent&judge=trial/iae")
    expect(anns_lone_yes).to_have_text("5.6%3 images")  # 4 of 6 x 12 votes.
    click_on(anns_lone_yes.locator("path"))
    expect(summary).to_contain_text("3 of 7 samples")
    page.get_by_role("button", name="Filters (3)").click()
    expect(page.get_by_text("ann is the only yes, on any dimension")).to_be_visible()
    page.get_by_role("button", name="Clear all filters").click()
    expect(summary).to_contain_text(re.compile("^8 samples"))

    page.goto(f"{server.url}/verifiers?chart=dissent&judge=trial/iae&judge=mine&same_images=1")
    expect(anns_lone_yes).to_have_text("4.2%1 image")  # 2 of 4 x 12 votes.
    click_on(anns_lone_yes.locator("path"))
    expect(summary).to_contain_text("1 of 4 samples")
    page.go_back()

    page.get_by_role("radio", name="Vote rule").click()
    expect(chart).to_have_attribute("data-drawn", "verifiers-rules")
    # By any verifier, alpha's three images are high, both and high: +0.67, apart from other marks.
    click_on(page.locator(".scatterlayer .trace").nth(1).locator(".point").first)
    expect(summary).to_contain_text("2 of 3 samples")
