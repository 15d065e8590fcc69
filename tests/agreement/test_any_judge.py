"""Studies of people alone, on chosen dimensions, and judges that came later.

Six images are asked about power distance: 12 items. All three reviewers find hierarchy in images
0 to 2. R3 alone also finds it in image 3. Nobody finds equal say.
"""

import json
import re

import pytest

from tests.agreement.scripted import HIGH, LOW, add_judge, direct_study, plain_workspace
from tests.agreement.test_exports import exports, text_of
from vvb_core.analysis.agreement.study_judges import other_judges
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.errors import InputError
from vvb_core.reports.agreement.document import study_document
from vvb_core.store.systems import amend_system
from vvb_core.studies.decisions import majority_masks
from vvb_core.studies.management import close_study


def says_yes(reviewer, image, end):
    return end == HIGH and image < 3 + (reviewer == 3)


@pytest.fixture
def workspace(tmp_path):
    workspace = plain_workspace(tmp_path / "vvb-workspace", 6)
    direct_study(workspace, says_yes, images=6, dimensions=("PDI",))
    return workspace


def test_people_alone_lead_with_their_own_agreement_and_claim_nothing_of_methods(workspace):
    report = study_report(workspace, "people")
    # One item of 12 is split 2 to 1. Of 36 ratings 10 are yes: alpha is 1 - 35 x 2 / (2 x 10 x 26).
    assert report.findings.summary.startswith(
        "Two reviewers agree 94.4% of the time; Krippendorff's nominal alpha is 0.865"
    )
    assert (report.about.items, report.about.missing_decisions) == (12, 0)
    assert list(report.agreement.by["dimension"]) == report.about.dimensions == ["PDI"]
    for name, content in exports(report).items():
        text = text_of(name, content)
        assert not re.search(r"\b(SAE|IAE|sae|iae|validated)\b", text), name
        assert "scripted" in text or name.startswith("ratings"), name


def test_a_later_judge_is_scored_on_what_it_answered_and_nothing_else(tmp_path, vvb):
    workspace = plain_workspace(tmp_path / "vvb-workspace", 6)
    direct_study(workspace, says_yes, images=6)
    add_judge(workspace, "mine", {(n, end): n < 2 for n in range(6) for end in (HIGH, LOW)})
    found = json.loads(vvb("study", "report", "people", "--judge", "mine", "--json").stdout)
    direct = found["references"]["direct"]
    mine = direct["models"]["mine"]
    assert [mine[key] for key in ("tp", "fp", "fn", "tn", "missing")] == [2, 2, 1, 7, 60]
    assert direct["baselines"]["no"]["accuracy"] == 9 / 12
    # Held out, R1 and R2 match the others on all 11 items without a tie, and R3 on 11 of 12.
    # The judge matches them on 8 of 11, 8 of 11 and 9 of 12.
    assert direct["leave_one_out"]["models"]["mine"]["gap"] == pytest.approx(-(6 / 11 + 2 / 12) / 3)
    assert found["summary"].startswith("mine agrees with the reviewers' majority on 75.0% of 12")
    assert any("answered 12 of the 72 items" in each for each in found["warnings"])


def test_judges_appear_under_the_names_given_and_every_pair_is_compared(paper_study):
    workspace = paper_study()
    with workspace.results.write() as connection:
        connection.execute("INSERT INTO judges VALUES ('mine', 'made-up.csv', true, now())")
        connection.execute(
            "INSERT INTO judge_decisions SELECT 'mine', sample_id, ?, true, NULL FROM samples",
            [HIGH],
        )
    report = study_report(workspace, "pilot", judges=["simulated", "mine", "iae"])
    assert "What only mine sees counts against it" in report.findings.warnings[0]
    found = report.agreement
    assert found.titles == {"simulated/sae": "SAE", "simulated/iae": "IAE", "mine": "mine"}
    assert [judge.correct for judge in found.models.values()] == [33, 35, 3]
    assert [(p.a, p.n, p.difference) for p in found.other_pairs] == [
        ("simulated/sae", 3, pytest.approx(-2 / 3)),
        ("simulated/iae", 3, pytest.approx(-1 / 3)),
    ]


def test_another_study_can_be_the_judge_but_not_the_study_itself(workspace):
    direct_study(workspace, lambda _, n, end: end == HIGH, "later", images=6, dimensions=("PDI",))
    with pytest.raises(InputError, match="still open"):
        study_report(workspace, "people", judges=["later"])
    close_study(workspace, "later")
    assert study_report(workspace, "people", judges=["later"]).agreement.models["later"].fp == 3
    with pytest.raises(InputError, match="own reviewers"):
        study_report(workspace, "later", judges=["later"])


def test_a_focused_study_is_no_judge_for_another_study(workspace, vvb):
    for name, found in (("a", HIGH), ("b", LOW)):
        add_judge(workspace, name, {(n, e): e == found for n in range(6) for e in (HIGH, LOW)})
    vvb("study", "create", "focused", "--focus", "--judge", "a", "--judge", "b")
    close_study(workspace, "focused")
    # Its items are those on which a and b differ, where either of them looks far worse than it is.
    with pytest.raises(InputError, match="cannot be scored as a judge: a focused study"):
        study_report(workspace, "people", judges=["focused", "a"])
    offered = other_judges(workspace, study_report(workspace, "people").study.record)
    assert {each.name for each in offered} == {"a", "b"}


def test_a_judge_is_not_scored_on_an_image_that_was_replaced_after_the_study(workspace):
    add_judge(workspace, "mine", {(n, HIGH): True for n in range(6)})
    with workspace.results.write() as connection:
        connection.execute("UPDATE samples SET image_sha256 = 'other' WHERE scenario_id = 's000'")
    assert study_report(workspace, "people", judges=["mine"]).agreement.models["mine"].n == 5


def test_the_reference_is_the_majority_that_the_study_has_as_a_judge(workspace):
    study = study_report(workspace, "people").study
    masks = majority_masks(study.record)
    bits = [masks[i.sample.sample_id].supported >> bit & 1 for i in study.images for bit in (0, 1)]
    assert study.by_orientation("direct").reference.tolist() == bits
    assert sum(bits) == 3


def test_scenarios_with_one_sentence_are_one_cluster(tmp_path):
    workspace = plain_workspace(tmp_path, 6, lambda number: f"Scene {number // 3}")
    direct_study(workspace, says_yes, images=6)
    report = study_report(workspace, "people")
    assert report.agreement.clusters == report.about.scenarios == 2


def test_a_systems_display_name_reaches_every_export(workspace):
    amend_system(workspace, "painter", name="Painter Pro")
    for name, content in exports(study_report(workspace, "people")).items():
        assert "Painter Pro" in text_of(name, content) or name == "methods.txt", name


def test_corrected_scores_are_for_any_judge_on_the_dimensions_that_it_decided(tmp_path):
    workspace = plain_workspace(tmp_path, 24)
    direct_study(workspace, lambda _, n, end: end == (HIGH if n < 18 else LOW), images=24)
    add_judge(workspace, "mine", {(n, end): end == HIGH for n in range(24) for end in (HIGH, LOW)})
    report = study_report(workspace, "people", judges=["mine"])
    (score,) = report.findings.corrected_scores
    assert (score.dimension, score.uncorrected, score.corrected) == ("PDI", 1, (18 - 6) / 24)
    assert "mine (decisions imported from made-up.csv" in study_document(report).methods
