import openpyxl
import pytest

from tests.made_up import answer, answer_all, new_study, unevaluated_workspace
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.errors import InputError
from vvb_core.studies.decisions import panels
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


def test_once_seats_have_names_a_new_name_must_be_declared(paper_study, imported, vvb):
    workspace = paper_study(nothing)
    imported(workspace, f"{HEADER}{HIGH},Anna,yes\n{HIGH},Bo,no\n")
    with pytest.raises(InputError, match=r"line 2: Ana would take a free seat.*--new-reviewer Ana"):
        imported(workspace, f"{HEADER}{HIGH},Ana,yes\n")
    assert not load_study(workspace, "pilot").reviewers[2].judgments
    vvb("study", "import-decisions", "pilot", "d.csv", "--new-reviewer", "ana")
    assert load_study(workspace, "pilot").reviewers[2].name == "Ana"


def test_a_slip_of_the_pen_within_one_sheet_takes_no_seat(paper_study, imported):
    workspace, low = paper_study(nothing), f"{CLASS},low_power_distance"
    with pytest.raises(InputError, match="may be one person"):
        imported(workspace, f"{HEADER}{HIGH},Anna,yes\n{low},Ana,no\n")
    assert imported(workspace, f"{HEADER}{HIGH},rater 1,yes\n{low},rater 2,no\n").added == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"sample_id,orientation,Ann,Bo,Majority\n{HIGH},1,1,1\n", "column Majority"),
        (f"sample_id,orientation,rater,label,answer\n{HIGH},R1,1,0\n", "label and answer"),
        (f"sample_id,orientation,decision\n{HIGH},yes\n", "no column reviewer"),
    ],
)
def test_a_doubtful_column_is_never_guessed(paper_study, imported, text, message):
    with pytest.raises(InputError, match=message):
        imported(paper_study(nothing), text)


def test_groups_are_read_from_a_column(paper_study, imported):
    workspace, header = paper_study(nothing), HEADER.replace("\n", ",group\n")
    imported(workspace, f"{header}{HIGH},R1,yes,India\n{HIGH},R2,no,india\n{HIGH},R3,no,\n")
    groups = [each.group for each in load_study(workspace, "pilot").reviewers]
    assert groups == ["India", "India", None]
    with pytest.raises(InputError, match="line 2 puts R1 in the group Japan"):
        imported(workspace, f"{header}{HIGH},R1,yes,Japan\n")


@pytest.fixture
def direct(tmp_path):
    workspace = unevaluated_workspace(tmp_path / "vvb-workspace", [CLASS, "b__s__en_us__none"])
    new_study(workspace, dimensions=("PDI",))
    return workspace


def test_an_item_that_is_not_asked_is_refused(direct, imported):
    with pytest.raises(InputError, match="line 2: the study does not ask about restraint"):
        imported(direct, f"{HEADER}{CLASS},restraint,R1,yes\n")


@pytest.mark.parametrize("file", ["answers.csv", "answers.xlsx"])
def test_the_judgments_of_a_direct_study_import_as_its_decisions(direct, imported, vvb, file):
    first, second, third = load_study(direct, "pilot").reviewers
    answer_all(direct, first, lambda _, q: "yes" if q.orientation.startswith("high") else "unsure")
    answer_all(direct, second, lambda *_: "yes")
    answer(direct, second, second.images[0].flag, "broken")
    answer(direct, second, second.images[1].questions[0], "no")
    answer(direct, third, third.images[0].questions[0], "yes")  # Never confirmed.
    imported(direct, f"{HEADER}{HIGH},R3,no\n")
    vvb("study", "judgments", "pilot", "--history", "--out", file)
    new_study(direct, "copy", dimensions=("PDI",))

    assert "Added 7 decisions" in vvb("study", "import-decisions", "copy", file).stdout

    def decided(name):
        return [list(p.values()) for p in panels(load_study(direct, name))["direct"].values()]

    assert decided("copy") == decided("pilot")
    assert "Added 0 decisions" in vvb("study", "import-decisions", "pilot", file).stdout


def test_a_template_never_replaces_a_filled_sheet(direct, vvb, tmp_path):
    write = ("study", "import-decisions", "pilot", "sheet.xlsx", "--template")
    vvb(*write)
    vvb(*write)
    book = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    book.active["E2"] = "yes"
    book.save(tmp_path / "sheet.xlsx")
    assert "--force" in vvb(*write, expect=2).stderr
    assert "Added 1 decision" in vvb(*write[:-1], "--simulated").stdout
    assert load_study(direct, "pilot").simulated
