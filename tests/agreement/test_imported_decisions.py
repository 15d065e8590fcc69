import pytest

from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.errors import InputError
from vvb_core.studies.imported_decisions import Imported, import_decisions
from vvb_core.studies.management import close_study
from vvb_core.studies.record import load_study

HEADER = "sample_id,orientation,reviewer,decision\n"
CLASS = "alpha__class__en_us__none"
HIGH = f"{CLASS},high_power_distance"


def nothing(*asked):
    return False


@pytest.fixture
def imported(tmp_path):
    def run(workspace, text):
        (tmp_path / "d.csv").write_text(text, encoding="utf-8")
        return import_decisions(workspace, "pilot", tmp_path / "d.csv", print)

    return run


def test_a_filled_template_finishes_the_study(paper_study, vvb, tmp_path):
    workspace, sheet = paper_study(nothing), tmp_path / "sheet.csv"
    vvb("study", "import-decisions", "pilot", sheet, "--template")
    header, *rows = sheet.read_text().splitlines()
    filled = [row + ("Yes" if "high_power" in row else "0") for row in rows]
    sheet.write_text("\n".join([header, *filled]))
    assert "Added 108 decisions" in vvb("study", "import-decisions", "pilot", sheet).stdout
    report = study_report(workspace, "pilot")
    assert report.agreement.majority.counts == {"no": 33, "yes": 3}
    assert (report.about.provisional, report.about.imported_decisions) == (False, 108)
    assert "spreadsheet" in report.findings.warnings[0]
    assert report.references["sae"].humans.ratings == 0


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}{HIGH},R1,yes\n{HIGH},r2,y\n{CLASS},Equal say,R1,no\n{HIGH},R3,\n",
        f"sample_id,orientation,Ann,Bo\n{HIGH},1,TRUE\n{CLASS},low_power_distance,0,\n",
        f"reviewer;Sample ID;High power distance;Low power distance\nR1;{CLASS};yes;no\n"
        "R2;alpha__class__en-US__none;是;\n",
    ],
    ids=["long", "a column for each reviewer", "a column for each orientation"],
)
def test_each_layout_gives_the_same_decisions(paper_study, imported, text):
    workspace = paper_study(nothing)
    assert imported(workspace, text) == Imported(3, 0, 0)
    assert imported(workspace, text) == Imported(0, 0, 3)
    decisions = study_report(workspace, "pilot").study.by_orientation("pooled").ratings.counts
    assert (decisions[:2].tolist(), decisions.sum()) == ([[0, 2], [1, 0]], 3)


def test_a_correction_replaces_and_a_reference_can_be_named(paper_study, imported):
    workspace = paper_study(nothing)
    imported(workspace, f"{HEADER}{HIGH},R1,yes\n")
    text = f"sample_id,orientation,reviewer,decision,reference\n{HIGH},R1,no,\n{HIGH},R1,yes,SAE\n"
    assert imported(workspace, text) == Imported(1, 1, 0)
    study = study_report(workspace, "pilot").study
    found = [study.by_orientation(each).ratings.label.tolist() for each in study.references]
    assert found == [[0], [1], []]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"{HIGH},R2,maybe", "line 3: 'maybe' is not a decision"),
        (f"{CLASS},tall,R2,no", "line 3: .* names no orientation"),
        ("other,restraint,R2,no", "line 3: other is not in the study"),
        (f"{HIGH},R2,no", "line 3 says no, but d.csv, line 2 says yes"),
        (f"{HIGH},R1,no", "line 3: R1 decided this otherwise on the review screen"),
        (f"{HIGH},R9,no", "line 3: the study has no reviewer R9"),
    ],
)
def test_a_bad_row_changes_nothing(paper_study, imported, row, message):
    workspace = paper_study(lambda reviewer, image, question: reviewer.number == 1)
    with pytest.raises(InputError, match=message):
        imported(workspace, f"{HEADER}{HIGH},R2,yes\n{row}\n")
    assert not load_study(workspace, "pilot").reviewers[1].judgments


def test_a_closed_study_takes_no_decisions(paper_study, imported):
    workspace = paper_study(nothing)
    close_study(workspace, "pilot")
    with pytest.raises(InputError, match="is closed"):
        imported(workspace, f"{HEADER}{HIGH},R1,yes\n")
