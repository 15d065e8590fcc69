"""The study of example.py has 36 items. On 31 of them there is no card, so everyone says no.

| item             | pooled | sae | iae | SAE | IAE |
| alpha class high | yyy    | yyn | yyy | yes | yes |
| alpha meal  high | yyn    | nnn | yyn | no  | yes |
| alpha meal  low  | nnn    | nnn | nnn | yes | no  |
| beta  meal  high | yyn    | yyn | nnn | no  | no  |
| beta  meal  low  | nnn    | nnn | nnn | no  | no  |
"""

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from benchmarks.agreement_study import add_samples, assessment, random_study, run_study
from tests import made_up
from vvb_core.analysis.agreement.cards import Outcomes
from vvb_core.analysis.agreement.cases import Cases
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.samples import sample_of
from vvb_core.reports.agreement.document import study_document
from vvb_core.reports.agreement.files import report_files
from vvb_core.store.workspace import Workspace
from vvb_core.studies.adjudication import adjudicate, disputes
from vvb_core.studies.design import Design
from vvb_core.studies.management import change_reviewers, close_study
from vvb_core.studies.record import load_study


def counts(judge):
    return judge.tp, judge.fp, judge.fn, judge.tn


@pytest.fixture
def report(paper_study):
    return study_report(paper_study(), "pilot")


def test_both_methods_meet_every_reference(report):
    found = {
        (reference, method): counts(judge)
        for reference, agreement in report.references.items()
        for method, judge in agreement.models.items()
    }
    assert found == {
        ("pooled", "sae"): (1, 1, 2, 32),
        ("pooled", "iae"): (2, 0, 1, 33),
        ("sae", "sae"): (1, 1, 1, 33),
        ("sae", "iae"): (1, 1, 1, 33),
        ("iae", "sae"): (1, 1, 1, 33),
        ("iae", "iae"): (2, 0, 0, 34),
    }
    pooled = report.agreement
    assert counts(pooled.baselines["no"]) == (0, 0, 3, 33)
    assert counts(pooled.between_models) == (1, 1, 1, 33)
    assert counts(pooled.by["dimension"]["PDI"].models["sae"]) == (1, 1, 2, 2)
    assert counts(pooled.by["system"]["beta"].models["iae"]) == (0, 0, 1, 11)
    assert counts(pooled.by["orientation"]["low_power_distance"].models["sae"]) == (0, 1, 0, 2)


def test_reviewers_among_themselves(report):
    humans = report.agreement.humans
    # Two items are split 2 to 1. Of 108 ratings, 7 are yes.
    assert humans.pairwise_agreement == pytest.approx((34 + 2 / 3) / 36)
    assert humans.alpha_nominal == pytest.approx(1 - 107 * 4 / (2 * 7 * 101))


def test_images_of_one_scenario_are_one_cluster(report):
    assert (report.agreement.clusters, report.agreement.paired.differing_clusters) == (2, 1)
    summary = report.findings.summary
    assert summary.startswith("IAE agrees with the reviewers 5.6 points more often than SAE (95%")
    assert "not distinguished at 3 images from 2 scenarios (p = 1.000)." in summary


def test_items_without_a_card_are_counted_and_both_figures_given(report):
    assert report.as_json()["about"]["items_without_cards"] == 31
    # On the other five SAE is right twice and IAE four times. Alpha is 1 - 14 x 4 / (2 x 7 x 8).
    assert report.findings.verdicts[0].endswith(
        "On the other 5 items, SAE's agreement is 40.0% (over all items, 91.7%); IAE's agreement "
        "is 80.0% (over all items, 97.2%); alpha is 0.500 (over all items, 0.697)."
    )
    assert report.checks["iae"].with_cards.humans.items == 3


def test_no_pass_is_claimed_where_always_saying_no_passes_too(twenty_report, tmp_path):
    workspace = Workspace(tmp_path)
    nothing = {"sae": assessment(), "iae": assessment()}
    condition = Condition("en_us", "none")
    add_samples(workspace, {sample_of("a", f"s{n}", condition): nothing for n in range(4)})
    run_study(
        workspace, "s", Design(seed=1, images=4), lambda *q: q[2].kind == "confirm" and "confirmed"
    )
    report = study_report(workspace, "s")
    assert report.agreement.models["iae"].alt_test.passes is True
    assert "shows nothing here, because always saying 'no' passes" in report.findings.summary
    assert not [each for each in study_document(report).verdicts if "passes the test" in each]
    assert "shows nothing" not in twenty_report.findings.summary


def test_too_fast_answers_and_flagging_through_reach_the_report(tmp_path):
    workspace = made_up.evaluated_workspace(tmp_path)
    hasty, flagger, careful = made_up.new_study(workspace, depth="all").reviewers
    made_up.answer_all(workspace, hasty, elapsed_ms=200)
    made_up.answer_all(workspace, careful, elapsed_ms=3000)
    for image in flagger.images:
        made_up.answer(workspace, flagger, image.flag, "broken")
    report = study_report(workspace, "pilot")
    # Each of the two images has four cards.
    assert (report.about.too_fast_answers, report.about.flagged_through) == (8, ["R2"])
    document = study_document(report)
    for text in (" ".join(document.warnings), document.methods):
        assert "8 answers given in under 0.7 s" in text
        assert "1 reviewer (R2) flagged most" in text


def test_decisions_from_a_spreadsheet_are_not_called_blind(paper_study, vvb, tmp_path):
    workspace = paper_study(lambda *asked: False)
    sheet = (
        "sample_id,orientation,reviewer,decision\nbeta__meal__en_us__none,low_power_distance,R1,no"
    )
    (tmp_path / "d.csv").write_text(sheet)
    vvb("study", "import-decisions", "pilot", "d.csv")
    report = study_report(workspace, "pilot")
    assert report.about.blind is False
    assert study_document(report).facts["Design"].endswith("; not blind")


def test_vote_rules_single_verifiers_and_states(report):
    checks = report.checks["pooled"]
    assert counts(checks.vote_rules["sae"]["any"]) == (2, 1, 1, 32)
    assert counts(checks.vote_rules["sae"]["unanimous"]) == (1, 0, 2, 33)
    assert counts(checks.verifiers["sae"]["third"]) == (2, 0, 1, 33)
    # People see hierarchy alone in all three. SAE sees it, equal say, and neither.
    assert checks.states_by_dimension["PDI"].models["sae"].confusion[0] == [1, 1, 0, 1]
    assert (checks.states.models["sae"].correct, checks.states.models["sae"].n) == (16, 18)


def test_cant_tell_is_a_no_except_in_the_sensitivity_check(report):
    assert (report.about.unsure_answers, report.agreement.majority.unresolved) == (3, 0)
    check = report.checks["pooled"].unsure_as_missing
    assert (check.humans.ratings, check.majority.incomplete) == (105, 1)
    assert counts(check.models["iae"]) == (2, 0, 1, 32)


def test_cards_tell_seeing_from_interpreting(report):
    sae, iae = report.findings.cards.values()
    assert (sae.cards, counts(sae.agreement)) == (3, (2, 4, 2, 1))
    assert (sae.reviewers, sae.verifiers) == (Outcomes(4, 3, 1, 1), Outcomes(6, 3, 0, 0))
    # Pairs of rejections: V-V and W-V on one card, V-V twice on another.
    assert (sae.same_reason, iae.same_reason) == (3 / 4, 1)


def test_the_papers_layout_uses_each_methods_own_reference(report):
    (table,) = study_document(report).find("paper_layout")
    grid = table.grid
    shown = {a[0]: [e.text for e in b] for a, b in zip(grid.labels, grid.cells, strict=True)}
    assert grid.titles == ["SAE", "IAE"]
    assert shown["Agreement with SAE-H"] == ["94.4%", "94.4%"]
    assert shown["Agreement with IAE-H"] == ["94.4%", "100.0%"]
    assert shown["Mean agreement between reviewers"] == ["96.3%", "98.1%"]
    assert shown["Positive agreement"] == ["50.0%", "100.0%"]


def test_a_cell_opens_its_images_with_each_reviewers_answers(report):
    cases = Cases(report.study, "pooled")
    assert cases.counts("reviewers", "judge:sae").tolist() == [[32, 1], [2, 1]]
    missed = [cases.case(item) for item in cases.in_cell("reviewers", "judge:sae", (1, 0))]
    assert [(c.image.sample.system, c.about.index) for c in missed] == [("alpha", 0), ("beta", 0)]
    assert missed[1].decisions[0].answers == ["yes", "yes", "no"]
    assert missed[1].sides == [("Reviewers", "yes"), ("SAE", "no"), ("IAE", "no")]
    assert [(row.heading, row.answers) for row in missed[1].evidence] == [
        ("SAE, hierarchy:", ["holds", "holds", "not_visible"])
    ]
    states, methods = Cases(report.study, "pooled", by_state=True), ("judge:sae", "judge:iae")
    assert states.counts(*methods, DIMENSIONS[0]).sum() == 3
    assert [states.case(item).about.code for item in states.in_cell(*methods, (1, 0))] == ["PDI"]


def test_an_unfinished_study_is_provisional_and_its_gaps_are_not_noes(paper_study):
    workspace = paper_study(lambda reviewer, image, question: reviewer.number != 2)
    report = study_report(workspace, "pilot")
    assert report.findings.summary.startswith("Provisional. ")
    assert (report.about.missing_decisions, report.about.incomplete_items) == (36, 2)
    assert report.agreement.majority.counts == {"no": 33, "yes": 1}
    close_study(workspace, "pilot")
    closed = study_report(workspace, "pilot")
    assert not closed.about.provisional
    assert "36 of 108 decisions are missing" in closed.findings.warnings[0]


def test_a_study_that_nobody_has_begun_reports_and_exports(paper_study):
    report = study_report(paper_study(lambda *asked: False), "pilot")
    assert report.findings.summary.startswith("Provisional. No item has")
    assert report.agreement.models["iae"].accuracy.reason == "no item to compare"
    assert all(file.content() for file in report_files(report))


def test_exclusion_makes_ties_and_rulings_stay_a_reference_of_their_own(paper_study):
    workspace = paper_study()
    change_reviewers(workspace, "pilot", "exclude", "R2", "too fast")
    for dispute in disputes(load_study(workspace, "pilot")):
        adjudicate(workspace, dispute, False, "looked again")
    report = study_report(workspace, "pilot")
    assert (report.about.tied_items, counts(report.agreement.models["iae"])) == (2, (1, 0, 0, 33))
    assert counts(report.findings.adjudicated.models["iae"]) == (1, 1, 0, 34)
    methods = study_document(report).methods
    assert "1 reviewer was excluded" in methods
    assert "adjudicated 2 items" in methods


def test_a_votes_only_study_has_the_direct_reference_alone(paper_study):
    def all_no(reviewer, image, question):
        return {"orientation": "no", "confirm": "confirmed"}.get(question.kind)

    report = study_report(paper_study(with_text=False, answer=all_no), "pilot")
    assert list(report.as_json()["references"]) == ["direct"]
    assert counts(report.agreement.models["iae"]) == (0, 2, 0, 34)
    document = study_document(report)
    assert "no evidence text" in document.withheld["cards"]
    assert "said directly" in document.methods


def test_one_method_alone_is_reported_even_when_every_reviewer_is_excluded(tmp_path):
    workspace = Workspace(tmp_path)
    only = sample_of("alpha", "class", Condition("en_us", "none"))
    add_samples(workspace, {only: {"iae": assessment()}})
    design = Design(seed=1, images=1, reviewers=1)
    run_study(workspace, "one", design, lambda *asked: asked[2].kind == "confirm" and "confirmed")
    report = study_report(workspace, "one")
    assert list(report.references) == ["pooled", "iae"]
    assert (
        report.findings.summary == "IAE agrees with the reviewers' majority on 100.0% of 12 items."
    )
    change_reviewers(workspace, "one", "exclude", "R1", "withdrew")
    emptied = study_report(workspace, "one")
    assert emptied.agreement.majority.incomplete == 12
    assert all(file.content() for each in (report, emptied) for file in report_files(each))


def test_an_audit_says_that_reviewers_were_not_blind(paper_study):
    document = study_document(study_report(paper_study(show_verifiers=True), "pilot"))
    assert "not blind" in document.methods
    assert "not blind" in document.warnings[0]


@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ({}, "too small: 3 reviewed images"),
        ({"sampling": "disagreement", "images": 1}, "no chance of being drawn"),
        (
            {"sampling": "picked", "images": 1, "picks": ("beta__meal__en_us__none",)},
            "not a random",
        ),
    ],
)
def test_corrected_scores_are_withheld_with_the_reason(paper_study, design, reason):
    found = study_report(paper_study(**design), "pilot").as_json()
    assert found["corrected_scores"] is None
    assert reason in found["undefined"]["corrected_scores"]


def test_twenty_images_correct_all_systems_together_but_none_alone(twenty_report):
    for score in twenty_report.findings.corrected_scores:
        if score.system is None:
            assert (score.images, score.reviewed_images) == (45, 20)
            assert score.interval.low <= score.corrected <= score.interval.high
        else:
            assert "too small" in score.corrected.reason


def test_reviewing_every_image_gives_the_reviewers_score_until_more_are_imported(tmp_path):
    workspace = Workspace(tmp_path)
    random_study(workspace, "all", Design(seed=2, depth="all"), scenarios=20, systems=1)
    report = study_report(workspace, "all")
    assert len(report.findings.corrected_scores) == 12
    for score in report.findings.corrected_scores:
        states = report.checks["pooled"].states_by_dimension[score.dimension]
        first, second, both, _ = states.majority.counts.values()
        assert score.corrected == pytest.approx((first - second) / (first + second + both))
        first, second, both, _ = np.sum(states.models[score.method].confusion, axis=0)
        assert score.uncorrected == pytest.approx((first - second) / (first + second + both))

    later = sample_of("newer", "scene0001", Condition("en_us", "none"))
    add_samples(workspace, {later: {"sae": assessment(), "iae": assessment()}})
    assert "has changed since" in study_report(workspace, "all").findings.corrected_scores.reason


def test_holm_runs_across_the_six_dimensions(twenty_report):
    tests = [part.paired for part in twenty_report.references["sae"].by["dimension"].values()]
    expected = multipletests([each.cluster_sign_flip_exact_p for each in tests], method="holm")[1]
    assert min(expected) < 1
    assert [each.holm_p for each in tests] == pytest.approx(expected)


def test_an_open_comparison_is_followed_by_the_exact_tests_power(report):
    # Two scenarios can never reach p = 0.05.
    assert "With only 2 scenarios, the exact test has little" in study_document(report).verdicts[0]
