import json
from urllib.parse import parse_qs

import numpy as np
import pytest

from tests.analysis.example import EN, EN_US, ZH, build, series
from vvb_core.analysis.choices import NothingToShowError, changed_query, read_choices
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import chosen_source
from vvb_core.analysis.published import published_analysis
from vvb_core.benchmark.dimensions import STATES
from vvb_core.charts.theme import system_styles
from vvb_core.errors import InputError
from vvb_core.reports.figures import figure_set
from vvb_core.reports.views import VIEWS, view_name
from vvb_core.store.systems import amend_system
from vvb_core.store.workspace import Workspace


def view_chart(workspace, query):
    return VIEWS[view_name(query)].draw(read_choices(workspace, query))


def named(chart, name):
    return [trace for trace in chart.traces if trace.get("name") == name]


def test_every_view_is_a_valid_figure_that_names_its_source(irregular):
    for name in VIEWS:
        chart = view_chart(irregular, {"chart": name})
        assert chart.figure.layout.title.subtitle.text.startswith("Real votes, evaluation trial")
        assert chart.csv().splitlines()[1].endswith(b'"Real votes, evaluation trial"')


@pytest.mark.parametrize(
    ("samples", "verifiers", "figures"),
    [
        (series("a", EN, "N"), "xyz", 8),
        ([("a", "s", EN, None, "H"), ("a", "s", ZH, None, "N")], "x", 8),
        (series("a", EN, "HL") + series("b", ZH, "HL"), "xyz", 8),
        (series("a", EN, "H-") + series("a", ZH, "-L") + series("b", EN, "??"), "xyz", 14),
    ],
    ids=["no evidence", "one method and verifier", "nothing shared", "nothing paired"],
)
def test_tiny_workspaces_draw_what_they_can(tmp_path, samples, verifiers, figures):
    charts = figure_set(analyze(build(tmp_path, samples, verifiers=tuple(verifiers))))
    assert len({chart.name for chart in charts}) == len(charts) == figures
    for chart in charts:
        json.dumps(chart.spec, allow_nan=False)


def test_an_empty_workspace_shows_the_published_results_without_links(tmp_path):
    chart = view_chart(Workspace(tmp_path), {})
    assert chart.source.startswith("Published results")
    assert named(chart, "GPT Image 2")[1]["r"][0] == pytest.approx(-0.740, abs=5e-4)
    assert not any(each.has_links for each in figure_set(published_analysis()))
    with pytest.raises(NothingToShowError, match="without each verifier's votes"):
        view_chart(Workspace(tmp_path), {"chart": "rules"})


def test_the_cdf_reaches_the_papers_shares_at_the_threshold(tmp_path):
    chart = view_chart(Workspace(tmp_path), {"chart": "cdf"})
    curves = [each for each in chart.traces if "hovertext" in each]
    below = [max(y for x, y in zip(t["x"], t["y"], strict=True) if x < 0.1) for t in curves]
    assert below == pytest.approx([29 / 36, 34 / 36, 33 / 36, 19 / 36, 19 / 36])
    assert curves[0]["name"] == "English to Chinese, no cue: 29 of 36 below 0.10 (noise: 35)"


def test_the_radar_has_a_second_row_for_systems_with_more_conditions(tmp_path):
    samples = series("a", EN, "HH") + series("a", ZH, "LL") + series("b", EN, "HB")
    chart = view_chart(build(tmp_path, samples), {})
    assert [trace["r"][0] for trace in named(chart, "a")] == [1, 1, 0, 0]
    assert [trace["r"][:2] for trace in named(chart, "b")] == [[0.5, None], [0.5, None]]
    assert chart.layout["polar4"]["radialaxis"]["range"] == [-1, 1]
    assert parse_qs(named(chart, "a")[3]["customdata"][0]) == {
        "evaluation": ["trial"],
        "method": ["iae"],
        "dimension": ["PDI"],
        "system": ["a"],
        "condition": [EN, ZH],
    }


def test_the_overlay_warns_inside_the_figure(irregular):
    chart = view_chart(irregular, {"overlay": "1"})
    assert len(named(chart, "Published systems")) == 12
    assert "the paper's judges" in chart.scope
    assert "other conditions" in chart.scope
    assert sum(row[-1] for row in chart.rows) == 72


def test_the_heat_map_frames_only_what_survives_the_band(tmp_path):
    samples = series("moved", EN, "H" * 18 + "LL") + series("moved", ZH, "L" * 18 + "HH")
    samples += series("still", EN, "HL" * 10) + series("still", ZH, "LH" * 10)
    chart = view_chart(build(tmp_path, samples), {"chart": "heat-map"})
    assert [line[0] for line in chart.traces[0]["text"]] == ["<b>−1.60</b>", "0.00"]
    assert "undefined" in chart.traces[0]["text"][0][1]
    assert [(each["xref"], round(each["y0"])) for each in chart.layout["shapes"]] == [
        ("x", 0),
        ("x2", 0),
    ]


def test_the_matched_plot_has_an_open_baseline_and_a_filled_target(tmp_path):
    workspace = build(tmp_path, series("a", EN, "HH") + series("a", EN_US, "HL"))
    chart = view_chart(workspace, {"chart": "matched"})
    marks = [t for t in chart.traces if t.get("customdata") and t["xaxis"] == "x"]
    assert [(t["x"], t["marker"]["color"] == "#ffffff") for t in marks] == [
        ([1], True),
        ([0], False),
    ]


def test_a_system_keeps_its_colour_whatever_else_is_shown(irregular):
    def colour(query):
        return named(view_chart(irregular, query), "wide")[0]["marker"]["color"]

    assert colour({}) == colour({"chart": "matched", "system": "wide"})
    styles = system_styles(["mine", "gptimage2", *map(str, range(60))])
    assert styles["gptimage2"] == system_styles(["gptimage2", "flux2"])["gptimage2"]
    assert len(set(styles.values())) == 62


def test_names_stay_text_and_simulated_votes_never_pass_for_a_products(tmp_path):
    samples = series("a", EN, "HL") + series("gptimage2", EN, "HH")
    workspace = build(tmp_path, samples, simulated=True, verifiers=("<i>v", "w", "x"))
    assert named(view_chart(workspace, {}), "GPT Image 2 (simulated)")
    amend_system(workspace, "a", name="<i>$5 & $6")
    assert named(view_chart(workspace, {}), "&lt;i&gt;&#36;5 &amp; &#36;6")
    for chart in figure_set(analyze(workspace)):
        assert "<i>" not in json.dumps(chart.spec)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"chart": "pie"}, "chart is one of: radar"),
        ({"evaluation": "gone"}, "no evaluation named gone"),
        ({"system": ["wide", "gone"]}, "no system gone"),
        ({"condition": "english"}, "not a condition"),
        ({"condition": "pt_br__br"}, "Not every chosen system"),
        ({"chart": "matched", "contrast": "x"}, "contrast is one of"),
        ({"published": "1", "condition": EN}, "cannot be taken apart"),
    ],
)
def test_a_link_to_what_is_not_there_is_refused_by_name(irregular, query, message):
    with pytest.raises(InputError, match=message):
        view_chart(irregular, query)


def test_a_changed_control_drops_only_the_choices_that_it_rules_out(irregular):
    query = {
        "evaluation": "trial",
        "chart": "cdf",
        "system": ["wide"],
        "condition": [EN, "pt_br__br"],
        "contrast": ["en_us__br__to__pt_br__br"],
    }
    assert changed_query(irregular, query, {"system": ["refined"]}) == {
        "evaluation": "trial",
        "chart": "cdf",
        "system": ["refined"],
        "condition": [EN],
    }


def test_every_link_opens_a_grid_whose_counts_are_the_charts(tmp_path):
    samples = series("a", EN, "HHLL-NB") + series("a", ZH, "LB-?HHN") + series("a", EN_US, "LLH")
    workspace = build(tmp_path, samples + series("b", EN, "LLH") + series("b", ZH, "-HB"))
    for name, sides in (("forest", [""]), ("heat-map", ["baseline_", "target_"])):
        chart = view_chart(workspace, {"chart": name})
        links = np.ravel([each["customdata"] for each in chart.traces if "customdata" in each])
        rows = {tuple(row[:3]): dict(zip(chart.header, row, strict=True)) for row in chart.rows}
        assert len(links) >= 4
        for query in map(parse_qs, links):
            source = chosen_source(workspace, query, for_audience=False)
            row = rows[query["system"][0], query["method"][0], query["dimension"][0]]
            assert [tuple(arm.counts) for arm in grid_page(source, source.view(query)).tallies] == [
                tuple(row[side + state] for state in STATES) for side in sides
            ]


def test_equal_scores_on_a_radar_stand_side_by_side(tmp_path):
    samples = series("a", EN, "HL") + series("b", EN, "LH") + series("c", EN, "HH")
    chart = view_chart(build(tmp_path, samples), {})
    a, b, c = (named(chart, each)[0]["theta"][0] for each in "abc")
    # Zero lies 77 pixels from the centre, where six degrees are one mark's width.
    assert (a, b, c) == (pytest.approx(-3, abs=0.2), pytest.approx(3, abs=0.2), 0)


@pytest.mark.parametrize("name", ["rules", "sources"])
def test_every_mark_of_the_verifiers_page_opens_images(irregular, name):
    chart = view_chart(irregular, {"chart": name, "system": "wide"})
    links = [link for trace in chart.traces for link in trace.get("customdata", ())]
    scored = [row for row in chart.rows if row[chart.header.index("score")] is not None]
    assert len(list(filter(None, links))) == len(scored) > 12


def test_a_mark_by_source_dimension_opens_a_grid_with_its_counts(irregular):
    chart = view_chart(irregular, {"chart": "sources", "system": "wide"})
    rows = [dict(zip(chart.header, row, strict=True)) for row in chart.rows[:2]]
    others, sources = (
        t["customdata"][0] for t in chart.traces if t.get("customdata") and t["xaxis"] == "x"
    )
    for row, query in zip(rows, map(parse_qs, (sources, others)), strict=True):
        source = chosen_source(irregular, query, for_audience=False)
        [arm] = grid_page(source, source.view(query)).tallies
        assert tuple(arm.counts) == tuple(row[state] for state in STATES)


@pytest.mark.parametrize("name", ["radar", "forest"])
def test_a_link_that_hides_a_system_draws_and_exports_the_rest_unchanged(irregular, name):
    whole, rest = (view_chart(irregular, {"chart": name, "hide": each}) for each in ("", "wide"))
    assert rest.csv().splitlines() == [
        line for line in whole.csv().splitlines() if not line.startswith(b"wide,")
    ]
    points = [
        text
        for trace in rest.spec["data"]
        for x, text in zip(trace.get("x") or trace["r"], trace.get("hovertext", ()), strict=False)
        if x is not None
    ]
    assert {text.split("<br>")[0] for text in points} == {"<b>refined</b>"}
