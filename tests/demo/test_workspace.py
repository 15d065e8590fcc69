import pytest

from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.analysis.audience import presentable_studies
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.demo.judges import assess, truths
from vvb_core.demo.systems import SYSTEMS, plan_pictures
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import is_done
from vvb_core.studies.record import load_study


def test_it_is_twelve_scenarios_by_four_systems_by_six_conditions(built_demo):
    with Workspace(built_demo).results.read() as connection:
        counts = "count(DISTINCT scenario_id), count(DISTINCT system), count(DISTINCT image_sha256)"
        assert connection.sql(f"SELECT {counts} FROM samples").fetchall() == [(12, 4, 288)]
        assert connection.sql("SELECT simulated FROM evaluations").fetchall() == [(True,)]


@pytest.mark.parametrize("method", ["sae", "iae"])
def test_the_profiles_recover_the_planted_leanings(built_demo, method):
    score = "(count_if(state = 'first_only') - count_if(state = 'second_only')) / count(*)"
    with Workspace(built_demo).results.read() as connection:
        rows = connection.sql(
            f"SELECT (system, dimension), {score} FROM states "
            f"WHERE method = '{method}' AND state <> 'neither' GROUP BY ALL"
        )
        scores = dict(rows.fetchall())
    for system in SYSTEMS:
        for dimension, leaning in zip(DIMENSIONS, system.leanings, strict=True):
            found = scores[system.id, dimension.code]
            assert found * leaning > 0
            assert found == pytest.approx(leaning, abs=0.3)


def test_it_has_a_finished_study_and_one_to_join(built_demo):
    workspace = Workspace(built_demo)
    finished, joinable = load_study(workspace, "finished-example"), load_study(workspace, "try-it")
    assert [r.simulated and is_done(finished, r) for r in finished.reviewers] == [True] * 5
    assert (len(finished.images), joinable.closed_at) == (20, None)
    assert joinable.open_token


def test_its_judges_have_the_papers_difficulty(built_demo):
    # The paper's SAE and IAE agree with people on 77.5% and 82.9% of items.
    report = study_report(Workspace(built_demo), "finished-example").as_json()
    sae, iae = report["references"]["pooled"]["models"].values()
    assert (sae["accuracy"], iae["accuracy"]) == pytest.approx((0.775, 0.829), abs=0.02)
    assert iae["recall"] > sae["recall"] + 0.1


def test_its_focused_study_shows_two_groups_that_differ_and_can_be_presented(built_demo):
    workspace = Workspace(built_demo)
    report = study_report(workspace, "focused-example")
    (pair,) = report.as_json()["references"]["pooled"]["group_pairs"]
    assert (report.study.record.design.is_selective, pair["permutation_p"] < 0.05) == (True, True)
    presentable = [each.name for each in presentable_studies(workspace)]
    assert presentable == ["finished-example", "focused-example"]


def test_cards_are_right_and_wrong_in_both_ways_and_follow_from_the_seed():
    pictures = plan_pictures(1)
    assert pictures == plan_pictures(1) != plan_pictures(2)
    kinds = {truths(p)[c.observation] for p in pictures for c in assess(p, "iae", 1).candidates}
    assert kinds == {"holds", "not_visible", "not_warranted", "arguable"}
