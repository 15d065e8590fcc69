import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.agreement.test_exports import text_of
from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.errors import InputError
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.agreement.files import report_files

WORDS = {"y": "yes", "n": "no"}
few = settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def report(tmp_path):
    def of(rows, **options):
        (tmp_path / "r.csv").write_bytes(csv_bytes(["item", "rater", "label"], rows))
        return ratings_report(tmp_path / "r.csv", **options)

    return of


def rows_of(per_cluster=1, **raters):
    """A letter for each item; a full stop is no rating."""
    return [
        (f"c{place // per_cluster:03}/{place}", rater, WORDS.get(label, label))
        for rater, labels in raters.items()
        for place, label in enumerate(labels)
        if label != "."
    ]


def test_when_everyone_says_no_chance_corrected_agreement_is_undefined(report, vvb):
    humans = report(rows_of(a="nnnn", b="nnnn", c="nnnn")).as_json()["humans"]
    assert (humans["pairwise_agreement"], humans["gwet_ac1"]) == (1, 1)
    for key in ("alpha_nominal", "fleiss_kappa"):
        assert (humans[key], humans["undefined"][key]) == (None, "only one label used")
    printed = vvb("agreement", "r.csv").stdout
    assert "Undefined: only one label used" in printed
    assert "100.0%" in printed
    assert "nan" not in printed.lower()


def test_one_yes_in_a_hundred_ratings_comes_with_a_sentence_on_the_rare_label(report):
    no = "n" * 20
    found = report(rows_of(a="y" + no[1:], b=no, c=no, d=no, e=no)).agreement
    assert (found.humans.alpha_nominal, found.humans.pairwise_agreement) == (0, pytest.approx(0.98))
    assert (found.humans.gwet_ac1, found.humans.fleiss_kappa) == pytest.approx(
        (0.9796, -0.0101), abs=5e-5
    )
    assert "'yes' is rare (1.0% of ratings)" in found.warnings[0]


def test_a_missing_rating_is_no_label(report):
    found = report(rows_of(a="112", b="11.", c=".12")).agreement
    assert (found.humans.alpha_nominal, found.categories) == (1, ["1", "2"])


def test_a_tie_is_unresolved_and_unequal_panels_generalise_fleiss(report):
    found = report(rows_of(a="nn", b="nn", c="ny", d="ny", e="n.", m="nn"), models=["m"]).agreement
    # Pa = (1 + 1/3) / 2, and yes has a share of 1/4, so Pe = 5/8.
    assert found.humans.fleiss_kappa == pytest.approx((2 / 3 - 5 / 8) / (3 / 8))
    assert any("generalised" in warning for warning in found.warnings)
    assert (found.majority.counts, found.majority.tied) == ({"no": 1, "yes": 0}, 1)
    assert found.models["m"].n == 1


def test_without_two_ratings_of_an_item_nothing_is_claimed(report):
    found = report(rows_of(a="y.", b=".n", m="yn", k="yy"), models=["m", "k"]).as_json()
    for key in ("pairwise_agreement", "alpha_nominal", "fleiss_kappa", "gwet_ac1"):
        assert found["humans"]["undefined"][key] == "no item has two ratings"
    assert found["models"]["m"]["accuracy"] is found["paired"]["cluster_sign_flip_exact_p"] is None
    assert "not enough data" in found["models"]["m"]["alt_test"]["undefined"]["passes"]


def test_a_judge_that_never_says_yes_has_no_precision_and_a_pass_that_means_little(report):
    truth = "y" * 5 + "n" * 95
    found = report(rows_of(**dict.fromkeys("abcde", truth), m="n" * 100), models=["m"]).agreement
    judge = found.models["m"]
    assert (judge.cohen_kappa, judge.recall, judge.alt_test.passes) == (0, 0, True)
    assert judge.precision.reason == "the judge never says yes in 100 items"
    assert "always saying 'no' passes it too" in found.summary


def test_one_judge_worked_on_paper(report):
    truth = "yyyynnnnnn"
    judge = report(rows_of(a=truth, b=truth, m="yyynyynnn."), models=["m"]).agreement.models["m"]
    assert (judge.tp, judge.fp, judge.fn, judge.tn, judge.missing) == (3, 2, 1, 3, 1)
    assert (judge.precision, judge.recall) == pytest.approx((3 / 5, 3 / 4))
    assert (judge.positive_agreement, judge.negative_agreement) == pytest.approx((6 / 9, 6 / 9))
    # Pe = (5 x 4 + 4 x 5) / 81
    assert judge.cohen_kappa == pytest.approx((6 / 9 - 40 / 81) / (41 / 81))


def test_no_reviewer_is_scored_against_their_own_vote(report):
    found = report(rows_of(a="yyn", b="ynn", c="nnn", m="nny"), models=["m"]).agreement
    # The others tie on item 1 for a, on items 1 and 2 for b, and on item 2 for c.
    held = found.leave_one_out.per_human
    assert [(each.n, each.accuracy) for each in held.values()] == [(2, 0.5), (1, 1), (2, 0.5)]
    assert [each.models_same_reference["m"] for each in held.values()] == [0.5, 0, 0]
    assert found.leave_one_out.models["m"].gap == pytest.approx(1 / 6 - 2 / 3)


def test_errors_that_share_a_cluster_are_one_piece_of_evidence(report):
    truth = "yn" * 60
    rows = rows_of(12, a=truth, b=truth, m="ny" * 6 + truth[12:], k=truth)
    found = report(rows, models=["m", "k"]).agreement
    assert (found.paired.difference, found.paired.mcnemar_exact_p) == pytest.approx(
        (-0.1, 2 / 2**12)
    )
    assert found.summary.startswith("k agrees with the reviewers 10.0 points more often than m")
    assert found.summary.endswith(": not distinguished at 10 clusters (p = 1.000).")
    assert any("p cannot reach 0.05" in warning for warning in found.warnings)
    alone = report(rows, models=["m", "k"], cluster_separator="").agreement
    assert alone.summary.endswith(": distinguished at 120 clusters (p < 0.001).")


def test_files_in_one_folder_are_not_taken_for_one_cluster(report):
    rows = [(f"images/{n}.png", rater, "yes") for n in range(3) for rater in "ab"]
    assert report(rows).agreement.clusters == 3
    assert report(rows, cluster_separator="/").agreement.clusters == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["gpt"]}, "no ratings by gpt. Choose the models among its raters: a, b"),
        ({"models": ["a", "b"]}, "At least one must be a person"),
        ({"epsilon": 15}, "Epsilon is 15"),
    ],
)
def test_bad_options_are_refused(report, options, message):
    with pytest.raises(InputError, match=message):
        report(rows_of(a="yn", b="yy"), **options)


def random_rows(seed, labels="xyz"):
    chance = random.Random(seed)
    letters = {
        rater: chance.choices(labels + ".", k=60) for rater in ("a", "b", "c", "d", "m", "k")
    }
    return rows_of(5, **letters)


def numbers(value, rename, path=()):
    """Every number under its path, with names mapped back. Lists follow the order of names."""
    if not isinstance(value, dict):
        is_interval = isinstance(value, list) and value and isinstance(value[0], float)
        if is_interval:
            return {(*path, end): number for end, number in enumerate(value)}
        return {path: value} if value is None or isinstance(value, int | float) else {}
    parts = (numbers(item, rename, (*path, rename.get(key, key))) for key, item in value.items())
    return {key: number for part in parts for key, number in part.items()}


@few
@given(st.integers(0, 10_000), st.randoms(use_true_random=False))
def test_the_order_of_rows_changes_nothing(report, seed, shuffler):
    rows = random_rows(seed)
    before = report(rows, models=["m", "k"]).as_json()
    random.Random(shuffler.random()).shuffle(rows)
    assert report(rows, models=["m", "k"]).as_json() == before


@few
@given(st.integers(0, 10_000), st.permutations("PQRS"), st.permutations("UVW"))
def test_renaming_raters_and_labels_changes_nothing(report, seed, raters, labels):
    names = dict(zip("abcdxwz", raters + labels, strict=True))
    rows = random_rows(seed, "xwz")
    renamed = [(item, names.get(rater, rater), names[label]) for item, rater, label in rows]
    before, after = (report(each, models=["m", "k"]).as_json() for each in (rows, renamed))
    # Where two labels are equally common, either may be the baseline; it scores the same.
    accuracies = [
        next(iter(each.pop("baselines").values()))["accuracy"] for each in (before, after)
    ]
    assert accuracies[0] == accuracies[1]
    back = {new: old for old, new in names.items()}
    assert len(numbers(before, {})) > 100
    assert numbers(after, back) == pytest.approx(numbers(before, {}), abs=2e-6)


@settings(few, max_examples=30)
@given(st.lists(st.text("yn.", min_size=3, max_size=3), min_size=5, max_size=5))
def test_tiny_and_degenerate_tables_export_without_nan(report, labels):
    rows = rows_of(2, **dict(zip("abcmk", labels, strict=True)))
    rows += [("c000/9", rater, "no") for rater in "amk"]
    for file in report_files(report(rows, models=["m", "k"])):
        content = file.content()
        assert file.name.endswith("xlsx") or b"nan" not in content.lower()
        if file.name.endswith("json"):
            assert json.loads(content)["humans"]["ratings"] == sum(r[1] in "abc" for r in rows)


def test_a_scale_leads_with_ordinal_alpha_and_every_export_states_the_reading(report):
    # The raters never give the same number, and are never more than one apart.
    found = report(rows_of(a="12345", b="21454"))
    humans = found.agreement.humans
    assert humans.alpha_nominal < 0 < 0.7 < humans.alpha_ordinal
    assert found.agreement.summary.startswith(
        f"Krippendorff's ordinal alpha is {humans.alpha_ordinal:.3f}"
    )
    for file in report_files(found):
        assert "5 items, 2 raters, 10 ratings" in text_of(file.name, file.content()), file.name


def test_counts_without_raters_give_no_figure_about_a_single_rater(tmp_path):
    (tmp_path / "counts.csv").write_text("item,no,yes\n1,3,0\n2,1,2\n3,0,3\n")
    found = ratings_report(tmp_path / "counts.csv", count_column=["no", "yes"])
    assert found.agreement.humans.pairwise_agreement == pytest.approx(7 / 9)
    assert "reviewer_pairs" not in found.as_json()
    assert "who gave each rating" in found.as_json()["undefined"]["leave_one_out"]
    assert all(file.content() for file in report_files(found))


def test_the_command_compares_the_groups_in_a_column(vvb, tmp_path):
    rows = rows_of(a="yynn", b="ynnn", c="yynn", d="yyyn")
    grouped = [(*row, "North" if row[1] < "c" else "South") for row in rows]
    (tmp_path / "g.csv").write_bytes(csv_bytes(["item", "rater", "label", "home"], grouped))
    found = json.loads(vvb("agreement", "g.csv", "--group-column", "home", "--json").stdout)
    # The case that test_groups.py works on paper.
    assert found["groups"]["South"]["reviewers"] == ["c", "d"]
    assert found["group_pairs"][0]["kappa_x"] == pytest.approx(1 - 16 / 34)


def test_a_partial_judge_earns_no_pass_where_always_no_passes_on_its_items(report):
    # Everyone says no to the first 40 items and yes to the rest. `lazy` answers only the first.
    rows = [
        (f"i{item}", rater, "no" if item < 40 else "yes")
        for item in range(80)
        for rater in ("a", "b", "c", "full", "lazy")
        if rater != "lazy" or item < 40
    ]
    full, lazy = report(rows, models=["full", "lazy"]).agreement.verdicts
    assert full.startswith("full passes the test")
    assert lazy.startswith("The stand-in test shows nothing for lazy")


def test_people_alone_are_not_told_of_judges(report):
    rows = [("i1", "a", "no"), ("i1", "b", "yes"), ("i2", "a", "no"), ("i2", "b", "no")]
    [tie] = report(rows).agreement.warnings
    assert "1 item without a majority" in tie
    assert "judge" not in tie
