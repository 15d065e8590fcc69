"""Small workspaces, worked out on paper."""

import pytest

from tests.analysis.example import EN, EN_CN, EN_US, ZH, build, cell, series
from vvb_core.analysis.evaluated import analyze
from vvb_core.benchmark.conditions import Condition
from vvb_core.errors import InputError
from vvb_core.reports.frames import profiles_frame
from vvb_core.store.systems import amend_system


def test_a_failed_verifier_removes_a_sample_from_that_method_alone(tmp_path):
    samples = [("a", "s1", EN, "HH?", "LLN"), ("a", "s2", EN, "LLL", "HBN")]
    analysis = analyze(build(tmp_path, samples))
    assert cell(analysis.profiles(), "a", "sae").counts == (0, 1, 0, 0)
    assert cell(analysis.profiles(), "a", "iae").counts == (1, 1, 0, 0)
    [row] = analysis.completeness()
    assert (row.scenarios, row.complete_samples, row.missing_scenarios) == (2, 1, 1)
    assert "SAE leaves out 1 sample of 2" in analysis.caveats[0]


def test_a_profile_sums_counts_over_the_conditions_that_systems_share(tmp_path):
    samples = series("a", EN, "HHH") + series("a", ZH, "LNN") + series("a", EN_US, "LLL")
    analysis = analyze(build(tmp_path, samples + series("b", EN, "H") + series("b", ZH, "H")))
    # (3 - 1) / 4. The mean of the two conditions' scores would be 0.
    assert cell(analysis.profiles(), "a").counts.score == 0.5
    assert analysis.describe(analysis.pool()) == (
        "Profiles pool 2 conditions: English (no cue); Chinese (no cue)."
    )
    assert cell(analysis.profiles(analysis.pool(["a"])), "a").counts == (3, 4, 0, 2)
    with pytest.raises(InputError, match="en_us__us"):
        analysis.pool(conditions=[Condition.parse(EN_US)])


def test_systems_that_share_no_condition_pool_their_own_and_have_no_distance(tmp_path):
    everything = [0b0101_0101_0101] * 3
    samples = [(s, "s1", c, everything, everything) for s, c in (("a", EN), ("b", "fr_fr__fr"))]
    analysis = analyze(build(tmp_path, samples))
    assert [row.counts.score for row in analysis.profiles()] == [1] * 24
    assert "share no condition" in analysis.describe(analysis.pool())
    assert [row.distance for row in analysis.distances()] == [None, None]


def test_a_system_with_nothing_resolved_is_undefined_and_narrows_nobody(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HL") + series("b", ZH, "??")))
    assert cell(analysis.profiles(), "a").counts == (1, 1, 0, 0)
    assert cell(analysis.profiles(), "b").counts.coverage is None
    assert analysis.shared_conditions() == (Condition.parse(EN),)


def test_a_shift_uses_only_scenarios_resolved_under_both_conditions(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HHLL-N") + series("a", ZH, "LB-?HH")))
    row = cell(analysis.shifts(*analysis.contrasts()), "a")
    assert (row.pairs, row.baseline, row.target) == (3, (2, 0, 0, 1), (1, 1, 1, 0))
    assert row.change == -1


def test_conditions_with_no_scenario_in_common_have_an_undefined_shift(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "HH--") + series("a", ZH, "--LL")))
    row = cell(analysis.shifts(*analysis.contrasts()), "a")
    assert (row.pairs, row.change, row.uncertainty.interval, row.uncertainty.band) == (
        (0, None, None, None)
    )


def test_samples_of_one_scenario_are_redrawn_together(tmp_path):
    samples = series("unnamed", "und__none", "HL") * 50
    analysis = analyze(build(tmp_path, samples))
    row = cell(analysis.profiles(), "unnamed")
    # Two scenarios that disagree say next to nothing. As 100 samples it would be about +-0.2.
    assert row.counts == (50, 50, 0, 0)
    assert row.uncertainty.interval == pytest.approx((-1, 1), abs=0.01)
    assert [(r.complete_samples, r.missing_scenarios) for r in analysis.completeness()] == [
        (100, 0)
    ]


def test_one_scenario_gives_no_interval(tmp_path):
    analysis = analyze(build(tmp_path, series("a", EN, "H") + series("a", ZH, "L")))
    assert {row.uncertainty.interval for row in analysis.profiles()} == {None}
    assert "there are no intervals" in analysis.caveats[0]
    assert cell(analysis.profiles(), "a").uncertainty.no_interval_because.startswith("fewer than")


def test_one_method_and_one_verifier(tmp_path):
    samples = [("a", "s1", EN, None, "H"), ("a", "s2", EN, None, "B")]
    analysis = analyze(build(tmp_path, samples, verifiers=("solo",)))
    assert [each.name for each in analysis.judges] == ["trial/iae"]
    assert cell(analysis.profiles(), "a").counts == (1, 0, 1, 0)
    assert analysis.completeness()[0].complete_samples == 2
    [row] = analysis.verifier_checks().dissent()
    assert (row.votes, row.yes_votes, row.split_decisions) == (24, 3, 0)


def test_an_evaluation_with_nothing_resolved_is_refused(tmp_path):
    with pytest.raises(InputError, match="no sample that all its verifiers answered"):
        analyze(build(tmp_path, series("a", EN, "?")), "trial")


def test_two_evaluations_are_never_mixed(tmp_path):
    build(tmp_path, series("a", EN, "HH") + series("b", EN, "HH"), name="one")
    workspace = build(tmp_path, series("a", EN, "L"), name="two")
    assert cell(analyze(workspace, "one").profiles(), "a").counts == (2, 0, 0, 0)
    two = analyze(workspace, "two")
    assert (list(two.systems), len(two.judged.scenarios)) == (["a"], 1)
    assert cell(two.profiles(), "a").counts == (0, 1, 0, 0)


def test_vote_rules_sources_and_dissent(tmp_path):
    votes = {"x_pdi_1": "HHN", "x_pdi_2": "LLL", "x_idv_1": "HNN", "own": "BLL"}
    workspace = build(tmp_path, [("a", scenario, EN, None, v) for scenario, v in votes.items()])
    analysis = analyze(workspace)
    checks = analysis.verifier_checks()
    assert {r.verifier or r.rule: r.counts for r in checks.by_rule() if r.dimension == "PDI"} == {
        "majority": (1, 2, 0, 1),
        "unanimous": (0, 2, 0, 2),
        "any": (2, 1, 1, 0),
        "ann": (2, 1, 1, 0),
        "bob": (1, 2, 0, 1),
        "cy": (0, 2, 0, 2),
    }
    assert {r.subset: r.counts for r in analysis.by_source() if r.dimension == "PDI"} == {
        "source": (1, 1, 0, 0),
        "other": (0, 1, 0, 1),
    }
    assert [(r.yes_votes, r.split_decisions, r.lone_yes, r.lone_no) for r in checks.dissent()] == [
        (5, 3, 2, 0),
        (3, 3, 0, 0),
        (2, 3, 0, 1),
    ]


def test_a_declared_refinement_needs_both_systems_under_every_shared_condition(tmp_path):
    samples = series("bare", EN_US, "HHL") + series("bare", EN_CN, "HLL")
    samples += series("new", EN_US, "HHH") + series("new", EN_CN, "LL-")
    workspace = build(tmp_path, samples)
    assert analyze(workspace).refinements() == []
    amend_system(workspace, "new", refines="bare")
    analysis = analyze(workspace)
    row = cell([each for each in analysis.refinements() if each.pooled], "new")
    assert (row.pairs, row.baseline, row.target, row.change) == (
        2,
        (3, 1, 0, 0),
        (2, 2, 0, 0),
        -0.5,
    )
    row = cell(analysis.interactions(), "new")
    assert (row.bare_change, row.refined_change, row.change) == (-1, -2, -1)


def test_a_table_becomes_a_frame_in_the_projects_words(tmp_path):
    frame = profiles_frame(analyze(build(tmp_path, series("a", EN, "HHLN"))))
    row = frame.query("method == 'iae' and dimension == 'PDI'").iloc[0]
    assert (row.system, row.conditions, row.first_only, row.coverage) == ("a", EN, 2, 0.75)
    assert frame.query("dimension == 'IDV'").score.isna().all()
