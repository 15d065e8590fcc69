"""A table or a closed study is scored like SAE and IAE, on what it knows, and titled as itself."""

import csv
import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.analysis.example import (
    EN,
    ZH,
    add_table_judge,
    build,
    cell,
    give_sentences,
    power_decisions,
    series,
)
from tests.made_up import HIGH, answer_all, evaluated_workspace, new_study
from vvb_core.analysis.choices import NothingToShowError, chosen_analysis, read_choices
from vvb_core.analysis.comparison import compare_judges
from vvb_core.analysis.evaluated import analyze
from vvb_core.analysis.findings import findings
from vvb_core.construction.editing import withdraw
from vvb_core.errors import InputError
from vvb_core.reports.figures import figure_set
from vvb_core.reports.frames import cdf_figure, profiles_frame, radar_figure, shifts_frame
from vvb_core.reports.views import VIEWS
from vvb_core.store.systems import amend_system

NEUTRAL, INCLUSIVE = "en_us__neutral", "en_us__inclusive"


@pytest.fixture
def workspace(tmp_path):
    samples = series("a", EN, "HHLN") + series("a", ZH, "LLLL") + series("b", EN, "HHHH")
    workspace = build(tmp_path / "vvb-workspace", samples + series("b", ZH, "HHHH"))
    decisions = power_decisions("a", EN, "HLLh") + power_decisions("a", ZH, "-BHH")
    add_table_judge(workspace, "mine", decisions, simulated=True)
    return workspace


def records(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_an_image_counts_only_on_dimensions_whose_two_ends_are_known(workspace):
    analysis = analyze(workspace, judges=["mine"])
    assert cell(analysis.profiles(), "a", "table").counts == (3, 2, 1, 0)
    assert cell(analysis.profiles(), "a", "table", "IDV").counts == (0, 0, 0, 0)
    # Only s01 and s02 are decided under both conditions: LL to BH.
    shift = cell(analysis.shifts(*analysis.contrasts()), "a", "table")
    assert (shift.pairs, shift.change) == (2, 1.5)
    assert analysis.caveats == [
        "mine has no score on IDV, MAS, UAI, LTO, IVR, which it did not decide.",
        "Of its 7 samples, mine leaves out 1 on PDI, where it did not decide both ends.",
    ]


def test_an_image_that_was_asked_about_its_own_dimension_only_is_not_unavailable(workspace):
    ends = [(f"a__s01__{EN}", end, True) for end in ("individualism", "collectivism")]
    add_table_judge(workspace, "own", power_decisions("a", EN, "H") + ends)
    [row] = analyze(workspace, judges=["own"]).completeness()
    assert (row.scenarios, row.complete_samples, row.missing_scenarios) == (2, 2, 0)


def test_equal_distances_are_not_told_as_a_range(tmp_path):
    workspace = build(tmp_path, [each for system in "abc" for each in series(system, EN, "HH")])
    decisions = [each for system in "abc" for each in power_decisions(system, EN, "HH")]
    add_table_judge(workspace, "mine", decisions)
    assert "lie 0.00 apart" in findings(analyze(workspace, judges=["mine"]))[0].text


def test_pairs_are_made_on_each_dimension_by_itself(workspace):
    ends = [
        (f"a__s0{number}__{condition}", orientation, orientation == "individualism")
        for number, condition in ((0, EN), (0, ZH), (1, EN))
        for orientation in ("individualism", "collectivism")
    ]
    power = power_decisions("a", EN, "HLL") + power_decisions("a", ZH, "-HH")
    add_table_judge(workspace, "two", ends + power)
    analysis = analyze(workspace, judges=["two"])
    power, individualism, *_ = analysis.shifts(*analysis.contrasts())
    assert (power.pairs, power.baseline, power.target) == (2, (0, 2, 0, 0), (2, 0, 0, 0))
    assert (individualism.pairs, individualism.baseline) == (1, (1, 0, 0, 0))


def test_a_distance_is_taken_over_the_dimensions_that_the_judge_decides(workspace):
    decisions = power_decisions("a", EN, "HHHL") + power_decisions("b", EN, "HLLL")
    add_table_judge(workspace, "two", decisions)
    [row] = analyze(workspace, judges=["two"]).distances()
    assert (row.dimensions, row.distance, row.interval.low) == (("PDI",), 1, 0)


def test_a_judge_of_single_ends_is_refused_with_the_reason(workspace):
    add_table_judge(workspace, "half", power_decisions("a", EN, "hh"))
    with pytest.raises(InputError, match="both ends of a dimension"):
        analyze(workspace, judges=["half"])


def test_no_figure_or_finding_of_a_table_speaks_of_sae_or_iae(workspace):
    analysis = analyze(workspace, judges=["mine"])
    charts = [each for each in figure_set(analysis) if "published" not in each.name]
    said = " ".join(each.text for each in findings(analysis))
    assert "under mine" in said
    assert {"profiles-radar", "shifts-cdf-mine", "verifiers-sources"} <= {e.name for e in charts}
    for chart in charts:
        assert chart.source == "Simulated decisions, table mine"
        said += chart.json + chart.caption + chart.csv().decode()
    assert not {"sae", "iae"} & set(said.lower().replace('"', " ").replace(",", " ").split())
    assert "IAE" not in said
    with pytest.raises(NothingToShowError, match="none stand behind mine"):
        VIEWS["rules"].draw(read_choices(workspace, {"judge": "mine"}))


def test_any_two_judges_stand_side_by_side_and_link_to_their_own_images(workspace):
    chart = VIEWS["radar"].draw(read_choices(workspace, {"judge": ["trial/iae", "mine"]}))
    theirs, ours = (each for each in chart.traces if each.get("name") == "a")
    assert (theirs["r"][0], ours["r"][0]) == pytest.approx((-3 / 7, 1 / 6))
    assert {"judge=mine", "dimension=PDI", "system=a"} < set(ours["customdata"][0].split("&"))
    assert [each["text"].split("<br>")[0] for each in chart.layout["annotations"]] == [
        "<b>IAE</b>",
        "<b>mine</b>",
        "−1",
        "−1",
    ]
    assert chart.layout["polar2"]["angularaxis"]["ticktext"][1] == "<b>IDV</b><br>not judged"
    assert "its own images (IAE: 16; mine: 7)" in chart.scope

    query = {"judge": ["trial/iae", "mine"], "same_images": "1"}
    chart = VIEWS["radar"].draw(read_choices(workspace, query))
    # IAE loses its one L in Chinese that the table has no row for.
    assert [each["r"][0] for each in chart.traces if "name" in each] == pytest.approx(
        [-2 / 6, 1 / 6]
    )
    for name in ("radar", "cdf", "matched", "heat-map"):
        assert "the 7 images that all" in VIEWS[name].draw(read_choices(workspace, query)).scope


def test_the_same_method_of_two_evaluations_is_told_apart_in_every_name(workspace, vvb, tmp_path):
    build(workspace.folder, series("a", EN, "LL"), name="other")
    assert "several sources" in vvb("analyze", "--out", "out", expect=2).stderr
    vvb("analyze", "--judge", "trial/iae", "--judge", "other/iae", "--out", "out")
    assert {row["method"] for row in records(tmp_path / "out" / "profiles.csv")} == {
        "trial/iae",
        "other/iae",
    }
    charts = figure_set(analyze(workspace, judges=["trial", "other", "mine"]))
    assert len({each.name for each in charts}) == len(charts)
    assert "What the images show, under IAE (other)" in {each.title for each in charts}


def test_the_tables_of_another_judge_replace_an_evaluations_whole(workspace, vvb, tmp_path):
    amend_system(workspace, "a", name="Painter")
    vvb("analyze", "--out", "out")
    vvb("analyze", "--judge", "mine", "--out", "out")
    assert not list((tmp_path / "out").glob("verifier_*"))
    protocol = json.loads((tmp_path / "out" / "analysis_protocol.json").read_text())
    assert (protocol["source"], protocol["evaluation"]) == ("simulated", None)
    assert protocol["system_names"] == {"a": "Painter"}
    for table in ("profiles", "coverage", "condition_profiles"):
        named = records(tmp_path / "out" / f"{table}.csv")
        assert {(row["model"], row["model_name"]) for row in named} == {("a", "Painter")}
    assert protocol["intervals"]["kinds"]["profiles.csv"] == {
        "korn-graubard": 1,
        "korn-graubard band": 1,
        "none": 5,
    }
    (tmp_path / "out" / "profiles.csv").write_text("my notes")
    assert "--force" in vvb("analyze", "--out", "out", expect=2).stderr
    assert (tmp_path / "out" / "profiles.csv").read_text() == "my notes"


def test_two_judges_are_compared_where_both_know_both_ends(workspace):
    [row] = compare_judges(workspace, "trial/iae", "mine").dimensions
    # HHL LLL against HLL BHH.
    assert (row.samples, row.same_state, row.only_first, row.only_second) == (6, 2, 3, 4)
    assert (row.first_score, row.second_score) == pytest.approx((-2 / 6, 1 / 6))
    both = compare_judges(workspace, "trial", "mine").dimensions
    assert [each.title for each in both] == ["SAE and mine", "IAE and mine"]


def test_people_are_scored_once_their_study_is_closed(tmp_path, vvb):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace", samples=2)
    for reviewer in new_study(workspace).reviewers:
        answer_all(
            workspace, reviewer, lambda _, q: "holds" if q.orientation == HIGH else "not_visible"
        )
    assert "still open" in vvb("findings", "--judge", "pilot", expect=2).stderr
    vvb("study", "close", "pilot")
    chart = VIEWS["states"].draw(read_choices(workspace, {"judge": "pilot"}))
    assert chart.title == "What the images show, under People (pilot)"
    assert dict(zip(chart.header, chart.rows[0], strict=True))["first_only"] == 2


def test_a_focused_study_gives_no_scores_to_a_profile_or_a_comparison(tmp_path, vvb):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace", samples=2)
    study = new_study(workspace, focus=("trial/sae", "trial/iae"), keep=0.3)
    for reviewer in study.reviewers:
        answer_all(workspace, reviewer)
    vvb("study", "close", "pilot")
    with pytest.raises(InputError, match="has no profile or shifts"):
        analyze(workspace, judges=["pilot"])
    with pytest.raises(InputError, match="cannot be compared here"):
        compare_judges(workspace, "trial", "pilot")


def test_no_view_for_an_audience_depends_on_a_verdict_in_an_open_study(tmp_path):
    samples = [f"painter__s{number}__{each}" for number in range(3) for each in (EN, ZH)]
    workspace = evaluated_workspace(tmp_path, samples)
    hidden = [each.sample.sample_id for each in new_study(workspace).images]

    def shown(for_audience):
        analysis = chosen_analysis(workspace, {}, for_audience=for_audience)
        charts = [(each.json, each.csv()) for each in figure_set(analysis)]
        return charts, findings(analysis), analysis.caveats

    before, for_the_organiser = shown(True), shown(False)
    with workspace.results.write() as connection:
        for sample_id in hidden:
            query = "UPDATE vote_masks SET yes_1 = 4094, yes_2 = 2730 WHERE sample_id = ?"
            connection.execute(query, [sample_id])
    assert shown(True) == before
    assert shown(False) != for_the_organiser
    assert "Scores leave out 2 images that an open study is showing." in before[2]


def test_a_removed_scenario_is_scored_only_if_asked(workspace, vvb):
    give_sentences(workspace, {"s00": "A meeting"})
    assert cell(chosen_analysis(workspace, {}).profiles(), "b").counts.samples == 8
    withdraw(workspace, "s00", withdrawn=True)
    assert cell(chosen_analysis(workspace, {}).profiles(), "b").counts.samples == 6
    assert compare_judges(workspace, "trial/iae", "mine").dimensions[0].samples == 5
    assert "leave out 4 samples of 1 removed" in vvb("findings").stderr
    assert not vvb("findings", "--include-retired").stderr
    chart = VIEWS["radar"].draw(read_choices(workspace, {"retired": "1"}))
    assert chart.traces[-1]["customdata"][0].endswith("&retired=1")
    assert dict(zip(chart.header, chart.rows[-1], strict=True))["samples"] == 8


def test_variants_go_by_their_own_names_from_the_baseline_that_was_chosen(tmp_path, vvb):
    samples = series("a", NEUTRAL, "HH") + series("a", INCLUSIVE, "HL")
    workspace = build(tmp_path / "vvb-workspace", samples + series("a", "en_us__bold", "LL"))
    saved = {"chart": "matched", "contrast": f"{INCLUSIVE}__to__{NEUTRAL}"}
    assert "no cue or prompt variant nuetral" in (
        vvb("conditions", "--cue-order", "nuetral", expect=2).stderr
    )
    assert "baseline first: neutral, inclusive, bold" in (
        vvb("conditions", "--cue-order", "Neutral, inclusive").stdout
    )
    choices = read_choices(workspace, {})
    assert [each.name for each in choices.contrasts] == [
        "neutral to bold, in English",
        "neutral to inclusive, in English",
    ]
    assert cell(choices.analysis.shifts(choices.contrasts[1]), "a").change == -1
    assert "English (neutral, inclusive, bold)" in choices.analysis.describe(choices.pool)
    assert "Changing the prompt" in VIEWS["cdf"].draw(choices).json
    earlier = read_choices(workspace, saved)
    assert cell(earlier.analysis.shifts(earlier.contrast), "a").change == 1


def test_frames_of_any_judges_can_be_filtered_joined_saved_and_drawn(workspace, tmp_path):
    amend_system(workspace, "a", name="Painter")
    mine, trial = analyze(workspace, judges=["mine"]), analyze(workspace)
    joined = pd.concat([profiles_frame(each, [EN], ["a"]) for each in (mine, trial)])
    figure = radar_figure(joined.query("dimension == 'PDI' and method != 'sae'"))
    assert [each.r[:2] for each in figure.data if each.name == "Painter"] == [
        (pytest.approx(-1 / 3), None),
        (pytest.approx(1 / 3), None),
    ]
    assert (
        "Simulated decisions: mine. Real decisions: trial/iae" in figure.layout.title.subtitle.text
    )

    shifts_frame(mine).to_csv(tmp_path / "shifts.csv")
    floor, curve = cdf_figure(pd.read_csv(tmp_path / "shifts.csv")).data
    assert (floor.name, curve.x[1]) == ("Noise floor", 1.5)
    for wrong, message in (([1], "not a list"), (joined, "no column contrast")):
        with pytest.raises(InputError, match=message):
            cdf_figure(wrong)
    with pytest.raises(InputError, match="two rows for one"):
        radar_figure(pd.concat([joined, joined]))
    with pytest.raises(InputError, match="no condition 'french'"):
        profiles_frame(trial, ["french"])


def test_charts_import_nothing_of_the_analysis_but_its_records():
    code = (
        "import importlib, pkgutil, sys, vvb_core.charts as charts\n"
        "for each in pkgutil.iter_modules(charts.__path__):\n"
        "    importlib.import_module(f'vvb_core.charts.{each.name}')\n"
        "print(*(name for name in sys.modules if name.startswith('vvb_core.analysis.')))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    records = {"rows", "agreement", "agreement.results", "agreement.pilots", "agreement.items"}
    imported = {name.removeprefix("vvb_core.analysis.") for name in done.stdout.split()}
    assert {"rows"} <= imported <= records
