"""Groups of reviewers. The case on paper has four items, and two reviewers in each group.

| item | A   | B   | pairs across that differ |
| 0    | y y | y y | 0 of 4                   |
| 1    | y n | y y | 2 of 4                   |
| 2    | n n | n y | 2 of 4                   |
| 3    | n n | n n | 0 of 4                   |
"""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.agreement_simulation import in_two_groups, simulated
from tests.agreement.scripted import HIGH, add_judge, direct_study, plain_workspace, set_groups
from vvb_core.analysis.agreement.cases import Cases
from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.measure import measure
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.formats.ratings_labels import YES_OR_NO
from vvb_core.judges import choose_judges, list_judges, read_decisions
from vvb_core.stats.agreement.ratings import MISSING, Ratings, majority
from vvb_core.stats.clusters import Resampler
from vvb_core.studies.management import close_study

ON_PAPER = [[1, 1, 1, 1], [1, 0, 1, 1], [0, 0, 0, 1], [0, 0, 0, 0]]


def measured(labels, judges=None, **fields):
    ratings = Ratings.from_matrix(np.array(labels), 2)
    items = RatedItems(
        scale=YES_OR_NO,
        reviewers=tuple(f"R{number + 1}" for number in range(ratings.reviewers)),
        ratings=ratings,
        reference=majority(ratings.counts),
        judges=judges or {},
        cluster=np.arange(ratings.items),
    )
    return measure(replace(in_two_groups(items), **fields), Resampler(), 0.15)


def test_kappa_x_worked_on_paper():
    found = measured(ON_PAPER, {"mine": np.array([1, 1, 1, 0])})
    (pair,) = found.group_pairs
    # d_o is 4/16. A says yes to 3/8 and B to 5/8, so d_e is (3 x 3 + 5 x 5) / 64.
    assert (pair.a, pair.b, pair.pairwise_agreement) == ("A", "B", 0.75)
    assert pair.kappa_x == pytest.approx(1 - 16 / 34)
    assert [group.humans.pairwise_agreement for group in found.groups.values()] == [0.75, 0.75]
    assert (pair.models["mine"].with_a, pair.models["mine"].with_b) == (5 / 8, 7 / 8)
    assert "mine is closer to B than to A: 87.5% against 62.5%, which may be" in found.verdicts[2]


def test_an_item_that_one_group_did_not_rate_changes_nothing_between_them():
    (pair,) = measured([*ON_PAPER, [1, 1, MISSING, MISSING]]).group_pairs
    assert (pair.n, pair.kappa_x) == (4, pytest.approx(1 - 16 / 34))


def test_the_test_equals_trying_every_way_to_deal_the_reviewers():
    labels = np.random.default_rng(5).integers(0, 2, (30, 7))

    def gap(first):
        same = {True: [], False: []}
        for a, b in itertools.combinations(range(7), 2):
            same[(a in first) == (b in first)].append((labels[:, a] == labels[:, b]).mean())
        return np.mean(same[True]) - np.mean(same[False])

    gaps = [gap(first) for first in itertools.combinations(range(7), 3)]
    (pair,) = measured(labels).group_pairs
    assert pair.within_less_between == pytest.approx(gaps[0])
    assert pair.permutation_p == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-12))


@pytest.mark.parametrize(
    ("size", "p_value", "said"), [(3, 2 / 20, "too small to tell"), (4, 2 / 70, "differ")]
)
def test_opposite_groups_differ_only_if_they_are_large_enough_to_tell(size, p_value, said):
    found = measured([[0] * size + [1] * size, [1] * 2 * size, [0] * 2 * size])
    (pair,) = found.group_pairs
    assert pair.permutation_p == pair.smallest_p == pytest.approx(p_value)
    assert said in found.verdicts[0]
    assert "not a people" in found.verdicts[-1]


def test_reviewers_who_gave_nothing_do_not_make_groups_large_enough():
    (pair,) = measured([[MISSING, 0, 0, 0, 1, 1, 1, MISSING]]).group_pairs
    assert pair.smallest_p == 0.1


def test_a_crowd_is_tested_by_a_sample_of_the_ways():
    items = in_two_groups(simulated(np.random.default_rng(1), 5, (), reviewers=40))
    (same,) = measure(items, Resampler(2000), 0.15).group_pairs
    assert same.permutation_p > 0.05
    assert same.smallest_p == 1 / 2001


def test_a_studys_groups_reach_its_report_its_cases_and_the_judges(tmp_path):
    workspace = plain_workspace(tmp_path, 4)
    direct_study(
        workspace,
        lambda reviewer, image, end: end == HIGH and image < (1 if reviewer < 3 else 3),
        images=4,
        reviewers=5,
        dimensions=("PDI",),
    )
    set_groups(workspace, "North", "North", "South", "South")
    add_judge(workspace, "mine", {(number, HIGH): number < 3 for number in range(4)})
    report = study_report(workspace, "people", judges=["mine"])
    found = report.as_json()["references"]["direct"]
    north, south = found["groups"].values()
    assert (north["reviewers"], north["majority"]["counts"]) == (["R1", "R2"], {"no": 7, "yes": 1})
    assert [each["models"]["mine"]["accuracy"] for each in (north, south)] == [0.5, 1]
    assert found["group_pairs"][0]["pairwise_agreement"] == 6 / 8
    assert "leave out 1 reviewer without a group" in report.findings.warnings[-1]
    cases = Cases(report.study, "direct")
    parting = [cases.case(item) for item in cases.parting("group:North", "group:South")]
    assert [case.image.sample.scenario_id for case in parting] == ["s001", "s002"]
    assert parting[0].groups == [None, "North", "North", "South", "South"]

    assert [judge.name for judge in list_judges(workspace)] == ["mine"]
    close_study(workspace, "people")
    groups = choose_judges(workspace, ["people/North", "people/South"])
    supported = [read_decisions(workspace, each).supported.tolist() for each in groups]
    assert supported == [[1, 0, 0, 0], [1, 1, 1, 0]]
