import zipfile

import numpy as np
import pytest

from tests.valueground.world import QUESTION_HEADER, write_table
from vvb_core.companions.storing import stored
from vvb_core.companions.valueground.gold import typical_option
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.removal import remove
from vvb_core.companions.valueground.rows import Gold
from vvb_core.errors import InputError
from vvb_core.formats import tables
from vvb_core.store.workspace import Workspace

SURVEY = ["B_COUNTRY_ALPHA", "W_WEIGHT", "Q1", "Q111", "Q119"]


@pytest.fixture
def workspace(tmp_path):
    scales = {"Q1": (1, 4), "Q111": (1, 2), "Q119": (1, 4)}
    rows = [[name, "Why?", "Yes", "No", *ends] for name, ends in scales.items()]
    workspace = Workspace(tmp_path / "workspace")
    import_valueground(workspace, [write_table(tmp_path / "questions.csv", QUESTION_HEADER, rows)])
    return workspace


def gold_in(workspace):
    with workspace.results.read() as connection:
        return {(each.question_id, each.country): each for each in stored(connection, Gold)}


def test_the_mean_and_the_larger_half_can_disagree():
    # m = 0.4 + 0.1 + 1.5 + 0.2 = 2.2, margin |4.4 - 5| / 3; yet 55% chose 3 or 4.
    assert typical_option({1: 0.40, 2: 0.05, 3: 0.50, 4: 0.05}, 1, 4) == ("a", "b", 2.2, 0.2)


def test_on_an_inverted_scale_the_labels_follow_the_options():
    assert typical_option({4: 0.40, 3: 0.05, 2: 0.50, 1: 0.05}, 4, 1) == ("a", "b", 2.8, 0.2)


def test_a_tie_is_a_tie_despite_rounding_and_no_answer_is_no_label():
    assert typical_option({1: 0.1 + 0.2, 4: 0.3}, 1, 4) == ("tie", "tie", 2.5, 0)
    assert typical_option({-1: 5, 9: 1}, 1, 4) == ("none", "none", None, None)


def test_the_middle_of_an_odd_scale_is_in_neither_half():
    # m = (2 + 2 + 30 + 5) / 13 = 3, but two sit on A's side and one on B's.
    assert typical_option({2: 2, 3: 10, 5: 1}, 1, 5)[:2] == ("tie", "a")


def test_a_survey_is_weighted_and_missing_and_off_scale_codes_take_no_part(workspace, tmp_path):
    rows = [
        ["JPN", 3, 1, 3, 0],
        ["MEX", 1, -1, 1, 1],
        ["JPN", 1, 4, 1, 2],
        ["JPN", 1, 4, -5, 0],
        ["MEX", 1, -2, 2, ""],
        ["JPN", 9, -4, 3, "NA"],
    ]
    summary = import_valueground(workspace, [write_table(tmp_path / "wvs.csv", SURVEY, rows)])
    found = {key: (it.label, it.mean, it.margin, it.n) for key, it in gold_in(workspace).items()}
    assert found == {
        ("Q1", "Japan"): ("a", 2.2, 0.2, 3),  # (3 x 1 + 4 + 4) / 5; unweighted it would be B.
        ("Q1", "Mexico"): ("none", None, None, 0),
        ("Q111", "Japan"): ("a", 1, 1, 1),
        ("Q111", "Mexico"): ("tie", 1.5, 0, 2),
        ("Q119", "Japan"): ("a", 2, pytest.approx(1 / 3), 1),
        ("Q119", "Mexico"): ("a", 1, 1, 1),
    }
    assert "Q111 (3), Q119 (0)" in summary.notices[0]


def test_a_zipped_survey_in_many_pieces_agrees_with_numpy_and_no_respondent_is_kept(
    workspace, tmp_path, monkeypatch
):
    monkeypatch.setattr(tables, "_CELLS_A_PIECE", 400)
    random = np.random.default_rng(3)
    countries, weights = random.choice(["GBR", "USA"], 900), random.uniform(0.2, 3, 900)
    codes = random.choice([-2, 1, 2, 3, 4], (900, 3))
    rows = [
        [*each[:2], *each[2], "respondent-x"]
        for each in zip(countries, weights, codes, strict=True)
    ]
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.write(write_table(tmp_path / "wvs.csv", [*SURVEY, "D_INTERVIEW"], rows), "wvs.csv")
    summary = import_valueground(workspace, [tmp_path / "download.zip"])
    assert summary.recognised == ["wvs.csv: 900 respondents"]
    valid = (countries == "GBR") & (codes[:, 0] > 0)
    britain = gold_in(workspace)["Q1", "Great Britain"]
    assert britain.mean == pytest.approx(np.average(codes[valid, 0], weights=weights[valid]))
    assert britain.n == valid.sum()
    kept = (path for path in workspace.folder.rglob("*") if path.is_file())
    assert not any(b"respondent-x" in path.read_bytes() for path in kept)


@pytest.mark.parametrize(
    ("header", "line", "message"),
    [
        (SURVEY, ["JPN", 1, "Very important", 1, 1], "line 3: Q1 is 'Very important'.*numeric"),
        (SURVEY, ["JPN", 1, 1, 1.5, 1], "line 3: Q111 is '1.5'"),
        (SURVEY, ["JPN", -1, 1, 1, 1], "line 3, W_WEIGHT: give a weight"),
        (SURVEY, ["", 1, 1, 1, 1], "line 3: B_COUNTRY_ALPHA is blank"),
        ([*SURVEY[:2], "Q1P", "Q111P", "Q119P"], ["JPN", 1, 1, 1, 1], "inverted scales"),
    ],
)
def test_a_faulty_survey_is_refused_whole(workspace, tmp_path, header, line, message):
    survey = write_table(tmp_path / "wvs.csv", header, [["MEX", 1, 1, 1, 1], line])
    with pytest.raises(InputError, match=f"wvs.csv.*{message}"):
        import_valueground(workspace, [survey])
    assert not gold_in(workspace)


def test_what_a_survey_lacks_is_said(workspace, tmp_path):
    survey = write_table(tmp_path / "wvs.csv", ["B_COUNTRY_ALPHA", "Q1"], [["ZZZ", 1]])
    with pytest.raises(InputError, match=r"no W_WEIGHT.*--unweighted"):
        import_valueground(workspace, [survey])
    assert not gold_in(workspace)
    said = " ".join(import_valueground(workspace, [survey], unweighted=True).notices)
    for words in ("no column for Q111, Q119", "list of countries: ZZZ"):
        assert words in said


def test_labels_from_a_table_never_silently_replace_others(workspace, tmp_path):
    header = ["Question ID", "Country", "Label", "Margin"]
    first = write_table(tmp_path / "first.csv", header, [["Q1", "ｕｓａ.", "A", "0,25"]])
    second = write_table(tmp_path / "second.csv", header, [["Q1", "United States", "b", ""]])
    import_valueground(workspace, [first])
    assert not import_valueground(workspace, [first]).changes_anything
    [label] = gold_in(workspace).values()
    assert (label.country, label.label_by("half"), label.margin) == ("United States", "a", 0.25)
    with pytest.raises(InputError, match=r"second.csv, line 2.*remove --gold"):
        import_valueground(workspace, [second])
    assert remove(workspace, gold=True) == {"gold label": 1}
    import_valueground(workspace, [second])
    assert gold_in(workspace)["Q1", "United States"].label == "b"
