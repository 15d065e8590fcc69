"""The power of the exact test, and planning a study in minutes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta, betabinom, binom, binomtest
from streamlit.testing.v1 import AppTest

from benchmarks.agreement_simulation import simulated
from benchmarks.study_power import finds_the_gap, leads_of, study
from tests.agreement.scripted import add_judge, plain_workspace
from tests.agreement.test_ratings_page import PAGE as RATINGS_PAGE
from tests.made_up import HIGH, answer_all, assessment, evaluated_workspace, new_study
from vvb_core.analysis.agreement.pilots import outlook_sentence, own_power, pilot
from vvb_core.analysis.study_drafts import compare_judges
from vvb_core.analysis.study_plans import Budget, Planner, Rates, workspace_material
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.resources import APP_ROOT
from vvb_core.stats.agreement import power
from vvb_core.stats.agreement.paired import sign_flip_p
from vvb_core.studies.design import Design
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.management import change_reviewers
from vvb_core.studies.pace import measured_pace
from vvb_core.web.agreement.sources import KEPT
from vvb_core.web.agreement.uploaded import UploadedRatings


def one_each(share):
    return power.Disagreements(clusters_by_count=np.array([0, 1.0]), share=share, correlation=0)


def with_errors(first, second):
    """Items from each judge's errors, as clusters x items."""
    clusters, items = first.shape
    found = simulated(np.random.default_rng(0), clusters, (), items=items)
    wrong = {"a": first.ravel(), "b": second.ravel()}
    return replace(found, judges={key: found.reference ^ each for key, each in wrong.items()})


@given(st.lists(st.integers(0, 40), min_size=9, max_size=9))
def test_the_test_of_many_studies_at_once_is_the_reports(counts):
    leads = np.arange(-4, 5)
    (found,) = power.sign_flip_ps(np.array([counts]), leads)
    assert found == pytest.approx(sign_flip_p(np.repeat(leads, counts)), abs=0.003)


@pytest.mark.parametrize("clusters", [5, 6, 20, 300])
def test_with_one_difference_a_cluster_the_power_is_the_sign_tests(clusters):
    # A gap of 5 points among differences on 10% of items: the better judge wins 3 of 4.
    wins = np.arange(clusters // 2 + 1, clusters + 1)
    rejected = [binomtest(each, clusters).pvalue <= 0.05 for each in wins]
    expected = binom.pmf(wins, clusters, 0.75) @ rejected
    assert power.power(one_each(0.1), clusters, 0.05) == pytest.approx(expected, abs=0.025)


def test_a_judge_that_wins_every_difference_needs_six_clusters():
    assert power.clusters_for_power(one_each(0.1), 0.1) == 6


def test_correlated_wins_follow_the_beta_binomial():
    # A correlation of 0.2 is a + b = 4.
    assert power.beta_binomial(7, 0.75, 0.2) == pytest.approx(betabinom.pmf(range(8), 7, 3, 1))


def test_a_margin_worked_on_paper():
    rates = {"clusters": 46, "items": 552, "accuracy": 0.83, "correlation": 0.14}
    # 2.014 x sqrt(0.83 x 0.17 x (1 + 11 x 0.14) / 552)
    assert power.margin(**rates) == pytest.approx(0.0513, abs=1e-4)
    # Of the 80% agreed, 0.73 / 0.8 are right: the variance grows by 0.8 x 3 x 0.9125 x 0.0875.
    assert power.margin(**rates, differing_share=0.2, keep=0.25) == pytest.approx(0.0636, abs=1e-4)


def test_a_pilot_worked_on_paper():
    first = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0]], bool)
    second = np.array([[0, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1]], bool)
    found = pilot(with_errors(first, second))
    assert (found.clusters, found.accuracy, found.difference_sd) == (3, 0.5, 0.5)
    # Mean squares: 1 between, 1/9 within. (1 - 1/9) / (1 + 3/9).
    assert found.correlation == pytest.approx(2 / 3)
    assert (found.clusters_by_differing_items, found.lead_correlation) == ([1, 0, 2], 1)
    assert found.differing_share == pytest.approx(1 / 3)


def test_a_judge_near_the_ceiling_cannot_be_beaten_by_five_points():
    first, second = np.zeros((2, 20, 12), bool)
    first[:8, 0] = second[8:15, 0] = True
    said = outlook_sentence(pilot(with_errors(first, second)))
    assert "neither judge can lead by 5 points" in said
    assert "already agrees on 96.7%" in said


def test_a_report_gives_the_power_on_its_own_clusters():
    first, second = np.zeros((2, 20, 10), bool)
    first[:11, 0] = second[11:, 0] = True
    # The sign test on 20 needs 15 wins, and at 3 wins in 4 that happens in 62% of studies.
    said = outlook_sentence(pilot(with_errors(first, second)))
    assert said.startswith("With these 20 scenarios, the exact test would find a true gap of 5 ")
    assert float(said.split("about ")[1].split("%")[0]) == pytest.approx(61.7, abs=2.5)
    assert "Reaching 80% takes about 3" in said
    # Every scenario has one such item, so nothing is left uncertain but the rounding.
    assert "(95% range 60 to 65%)" in said


def test_the_correlation_is_the_mean_of_its_posterior():
    wins = np.array([(4, 0), (0, 3), (2, 2), (5, 1), (0, 0), (1, 4), (3, 0)])
    first, second = (np.arange(12) < wins[:, :1]), (np.arange(12)[::-1] < wins[:, 1:])
    means, correlations = np.meshgrid(*[np.linspace(0.001, 0.999, 500)] * 2)
    # Squared, so that the grid is fine where the prior has its pole.
    density = beta.pdf(correlations**2, 0.5, 2.5) * correlations
    size = 1 / correlations**2 - 1
    for a, b in wins:
        density *= betabinom.pmf(a, a + b, means * size, (1 - means) * size)
    expected = np.average(correlations**2, weights=density)
    found = pilot(with_errors(first, second)).disagreements.correlation
    assert found == pytest.approx(expected, abs=0.005)


def test_the_range_of_a_small_pilot_holds_the_power_that_its_own_figure_misses():
    random = np.random.default_rng(0)
    studies = [study(random, 12, 72, 0.165, 0.1) for _ in range(400)]
    truth = np.mean([finds_the_gap(leads_of(each)) for each in studies])
    stated = [own_power(pilot(each), 0.05) for each in studies[:10]]
    assert max(abs(each.value - truth) for each in stated) > 0.1
    assert sum(each.low <= truth <= each.high for each in stated) >= 9
    assert np.median([each.high - each.low for each in stated]) < 0.8


def planner_of(workspace, **choices):
    comparison = compare_judges(workspace, direct=True)
    material = workspace_material(workspace, Design(seed=0), comparison)
    return Planner(material=material, rates=Rates(lead_correlation=0), **choices)


@pytest.fixture(scope="module")
def sixty(tmp_path_factory):
    """Two images of each of 30 scenes. On each, the methods differ on one item of twelve."""
    ids = [f"{system}__s{number}__en_us__none" for number in range(30) for system in "ab"]
    methods = {"sae": assessment({}, [HIGH]), "iae": assessment({})}
    workspace = evaluated_workspace(tmp_path_factory.mktemp("sixty"), ids, lambda _: methods)
    with workspace.results.write() as connection:
        connection.execute("UPDATE scenarios SET sentence = 'scene ' || scenario_id")
    return workspace


def test_the_same_minutes_buy_a_focused_study_more_images_and_power(sixty):
    planner, budget = planner_of(sixty, gap=1 / 24), Budget(minutes=5 + 20 * 124 / 60 + 0.1)
    full, focused = (planner.outcome(budget, focused=each) for each in (False, True))
    # An image takes 10 s, 12 x 8 s for its questions, and 6 x 3 s to confirm.
    assert (full.images, full.clusters, full.items, full.workload.minutes) == (20, 20, 240, 46)
    assert full.power == pytest.approx(0.617, abs=0.025)
    # With 2.65 items on about 2.6 screens it takes 39 s, so all 60 fit.
    assert (focused.images, focused.clusters, focused.items) == (60, 30, 159)
    assert focused.power > 0.9
    assert planner.outcome(replace(budget, per_image=2), focused=False).images == 50
    assert planner.outcome(Budget(minutes=5), focused=True) is None
    assert planner_of(sixty, gap=0.1).outcome(budget, focused=False).power is None


def test_scenarios_with_one_sentence_are_planned_as_one_cluster(workspace):
    outcome = planner_of(workspace).outcome(Budget(), focused=False)
    assert (outcome.images, outcome.clusters, outcome.power, outcome.margin) == (6, 1, 0, None)


def test_minutes_follow_the_pace_of_real_reviewers(workspace):
    def minutes():
        return draft_study(workspace, Design(seed=1, images=6), direct=True).workload.minutes

    assert minutes() == 17  # 5 minutes, and 6 x 124 s.
    reviewer = new_study(workspace, images=6, depth="all").reviewers[0]
    # Ten answers an image, four of them on cards, are assumed to take 60 s. These take 30.
    for _ in range(2):
        answer_all(workspace, reviewer, elapsed_ms=3000)
        reviewer = new_study(workspace, f"more {_}", images=6, depth="all").reviewers[0]
    assert (measured_pace(workspace).factor, minutes()) == (0.5, 11)
    change_reviewers(workspace, "pilot", "exclude", "R1", "raced through")
    assert measured_pace(workspace).answers == 0


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"minutes": "20", "points": "4"}, "A focused study has about"),
        ({"minutes": "500", "aim": "margin"}, "A full study gives one judge"),
        ({"points": "20"}, "Neither judge can lead by 20 points"),
        ({"minutes": "3"}, "too short for a study"),
    ],
)
def test_the_page_takes_its_inputs_from_the_url(sixty, monkeypatch, query, said):
    monkeypatch.setenv("VVB_WORKSPACE", str(sixty.folder))
    app = AppTest.from_file(str(APP_ROOT / "pages" / "planner.py"), default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    assert said in app.markdown[0].value


def test_a_gap_is_planned_on_the_items_that_both_judges_decided(tmp_path):
    workspace = plain_workspace(tmp_path / "w", 20)
    ends = [each.key for each in ORIENTATIONS]
    add_judge(workspace, "full", {(n, end): False for n in range(20) for end in ends})
    add_judge(workspace, "two", {(n, end): end == HIGH for n in range(20) for end in ends[:2]})
    material = workspace_material(
        workspace, Design(seed=0), compare_judges(workspace, ["full", "two"])
    )
    assert material.share == 0.5
    planner = Planner(material=material, rates=Rates(lead_correlation=0), gap=0.05)
    full, focused = (planner.outcome(Budget(minutes=60), focused=each) for each in (False, True))
    assert (full.items, focused.items) == (240, 20 + 0.15 * 220)
    # The leader wins 55% of the 20 differing items, and the sign test needs 15.
    assert full.power == pytest.approx(binom.sf(14, 20, 0.55), abs=0.02)


def test_an_uploaded_file_is_the_pilot(sixty, monkeypatch):
    # Of 40 items, the model a is wrong on 8, and b on 4 others.
    rows = (f"i{n},{n % 2},{n % 2},{n % 2 ^ (n < 8)},{n % 2 ^ (n >= 36)}" for n in range(40))
    table = "\n".join(["item,ana,bo,gpt-a,gpt-b", *rows]).encode()
    monkeypatch.setenv("VVB_WORKSPACE", str(sixty.folder))
    uploading = AppTest.from_string(RATINGS_PAGE, default_timeout=60)
    uploading.session_state[KEPT] = UploadedRatings(files=[("r.csv", table)], key="k")
    uploading.run()
    next(
        each for each in uploading.button if "people and models" in each.label.lower()
    ).click().run()

    app = AppTest.from_file(str(APP_ROOT / "pages" / "planner.py"), default_timeout=60)
    app.session_state[KEPT] = uploading.session_state[KEPT]
    app.query_params["study"] = "/uploaded"
    assert not app.run().exception
    said = " ".join(each.value for each in app.caption).replace("\\", "")
    assert "In the file r.csv, the second judge agrees on 90.0% of items" in said
    assert "With these 40 clusters" in said
