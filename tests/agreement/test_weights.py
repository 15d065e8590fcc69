"""Focused and stratified studies are weighted back to the items that they were drawn from."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.agreement_simulation import in_two_groups, simulated
from benchmarks.agreement_study import add_samples, assessment, card, random_study, run_study
from tests.agreement.example import HIGH
from vvb_core.analysis.agreement.measure import measure
from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.analysis.evaluated import analyze
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.samples import sample_of
from vvb_core.errors import InputError
from vvb_core.reports.agreement.document import study_document
from vvb_core.reports.agreement.files import write_report
from vvb_core.stats.agreement.paired import weighted_sign_flip_p
from vvb_core.stats.agreement.ratings import Ratings
from vvb_core.stats.clusters import Resampler
from vvb_core.store.exports import Destination
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.management import close_study

FOCUS = ("simulated/sae", "simulated/iae")


def figures(found):
    judge, ceiling, (groups,) = found.models["a"], found.leave_one_out, found.group_pairs
    return [
        *(judge.accuracy, judge.cohen_kappa, judge.precision, judge.positive_agreement),
        *(found.paired.difference, found.paired.contrasts["cohen_kappa"].difference),
        *(found.humans.pairwise_agreement, found.humans.fleiss_kappa, found.humans.gwet_ac1),
        *(ceiling.mean, ceiling.models["b"].gap, found.reviewer_pairs[0].cohen_kappa),
        *(found.baselines["no"].accuracy, found.between_models.accuracy),
        *(groups.kappa_x, groups.within_less_between, groups.models["a"].with_b),
    ]


def test_an_item_of_weight_three_counts_as_three_items():
    random = np.random.default_rng(2)
    items = in_two_groups(simulated(random, 12, (0.7, 0.85)))
    weight = random.integers(1, 4, items.ratings.items)
    copies = np.repeat(np.arange(len(weight)), weight)
    repeated = replace(
        items,
        ratings=Ratings.from_matrix(items.ratings.label.reshape(-1, 5)[copies], 2),
        reference=items.reference[copies],
        judges={name: labels[copies] for name, labels in items.judges.items()},
        cluster=items.cluster[copies],
    )
    weighted, plain = (
        measure(each, Resampler(100), 0.15) for each in (replace(items, weight=weight), repeated)
    )
    assert figures(weighted) == pytest.approx(figures(plain))
    # Alpha's correction for a small sample goes by the items that were really rated.
    assert weighted.humans.alpha_nominal == pytest.approx(plain.humans.alpha_nominal, abs=0.001)
    assert "unequal chances" in weighted.dawid_skene_approximate.reason
    assert "unequal chances" in weighted.models["a"].alt_test.passes.reason


def test_the_weighted_test_equals_trying_every_pattern():
    leads = np.array([2.7, 1.3, -1.0, 3.9, 1.0, -1.9, 4.6, 0.0])
    sums = np.array(list(itertools.product((1, -1), repeat=8))) @ leads
    expected = (abs(sums) >= leads.sum() - 1e-9).mean()
    assert weighted_sign_flip_p(leads, np.arange(8)) == pytest.approx(expected, abs=0.02)


def holds(reviewer, image, question):
    return {"card": "holds", "confirm": "confirmed"}.get(question.kind)


def workspace_where_sae_misses(folder, systems):
    """People and IAE find hierarchy in every image. SAE misses it in those of the system `weak`."""
    found = assessment(card(HIGH, ["holds"] * 3))
    samples = {
        sample_of(system, f"scene{number:02}", Condition("en_us", "none")): {
            "sae": assessment() if system == "weak" else found,
            "iae": found,
        }
        for number, system in enumerate(systems)
    }
    add_samples(workspace := Workspace(folder), samples)
    return workspace


def test_a_focused_study_gives_the_agreement_over_all_items(tmp_path):
    workspace = workspace_where_sae_misses(tmp_path / "w", ["weak"] * 10)
    run_study(workspace, "s", Design(seed=1, images=10, focus=FOCUS, keep=0.2), holds)
    report = study_report(workspace, "s")
    sae, paired = report.agreement.models["sae"], report.agreement.paired
    # All 10 disputed items, and 22 of the other 110. As asked, SAE is right on only 22 of 32.
    assert (sae.n, sae.correct, report.about.missing_decisions) == (32, 22, 0)
    assert (sae.accuracy, paired.difference) == pytest.approx((11 / 12, -1 / 12))
    assert paired.cluster_sign_flip_exact_p == pytest.approx(2 / 2**10)
    alone = study_report(workspace, "s", judges=["sae"]).findings.summary
    assert "91.7% of items, weighted from the 32 that it was scored on" in alone
    document = study_document(report)
    assert "a random 20% of the rest" in document.methods
    assert "unequal chances" in document.withheld["alt_test"]
    assert "both ends" in document.withheld["corrected_scores"]
    assert "both ends" in report.as_json()["references"]["pooled"]["undefined"]["states"]

    write_report(report, Destination(tmp_path / "out"))
    again = ratings_report(tmp_path / "out" / "ratings_pooled.csv").agreement
    assert again.models["sae"].accuracy == pytest.approx(11 / 12)


def test_keeping_everything_gives_the_full_designs_figures_exactly(tmp_path):
    found = []
    for name, focus in {"full": {}, "focused": {"focus": FOCUS, "keep": 1}}.items():
        workspace = Workspace(tmp_path / name)
        design = Design(seed=3, reviewers=3, depth="all", **focus)
        random_study(workspace, "s", design, scenarios=12, systems=2)
        found.append(study_report(workspace, "s").as_json())
    assert found[1].pop("about")["keep"] == 1
    assert found[0].items() >= found[1].items()


def test_a_balanced_sample_is_weighted_back_to_all_the_images(tmp_path):
    workspace = workspace_where_sae_misses(tmp_path, ["weak"] * 2 + ["strong"] * 8)
    design = Design(seed=1, images=4, sampling="stratified", stratify_by=("system",))
    run_study(workspace, "s", design, holds)
    # SAE errs on 2 of all 120 items. As drawn, it errs on 2 of 48.
    assert study_report(workspace, "s").agreement.models["sae"].accuracy == pytest.approx(118 / 120)


def test_a_sample_of_disagreements_never_reads_as_the_judges_agreement(tmp_path):
    workspace = workspace_where_sae_misses(tmp_path, ["weak"] * 2 + ["strong"] * 8)
    run_study(workspace, "s", Design(seed=1, images=2, sampling="disagreement"), holds)
    document = study_document(study_report(workspace, "s"))
    for text in (document.summary, document.headline, *(each.note for each in document.tables)):
        assert "Only on images where SAE and IAE disagree" in text
    close_study(workspace, "s")
    with pytest.raises(InputError, match="no profile or shifts: its images were drawn only where"):
        analyze(workspace, judges=["s"])
