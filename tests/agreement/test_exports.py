import csv
import io
import json
import re
import shutil
import subprocess

import openpyxl
import pytest

from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.agreement.files import report_files, write_report
from vvb_core.store.exports import Destination
from vvb_core.studies.management import change_reviewers, set_reviewer
from vvb_core.version import __version__

AWKWARD = ("<b>x</b>", "$5 and $6", "![a](b)", "=1+1", "50%_a&b", "{{X}}", "[1] \\x ~^#", "老师 é")


def exports(report):
    return {file.name: file.content() for file in report_files(report)}


def cells(workbook):
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row]


def text_of(name, content):
    if name.endswith("xlsx"):
        return " ".join(str(cell.value) for cell in cells(content))
    return content.decode("utf-8-sig")


def compiled(folder):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex and pdftotext are not installed")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "agreement.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout
    return subprocess.check_output(
        ["pdftotext", "-layout", "agreement.pdf", "-"], cwd=folder
    ).decode()


@pytest.fixture
def awkward(tmp_path):
    """Every awkward text is a rater, a label and a system."""
    rows = [
        (item, rater, AWKWARD[item * place % 8], AWKWARD[item % 8])
        for item in range(16)
        for place, rater in enumerate(AWKWARD)
    ]
    (tmp_path / "50%_a&b.csv").write_bytes(csv_bytes(["item", "rater", "label", "system"], rows))
    return ratings_report(tmp_path / "50%_a&b.csv", models=AWKWARD[3::-3])


def test_the_study_command_writes_every_export_and_each_carries_the_design(
    paper_study, vvb, tmp_path
):
    paper_study(lambda reviewer, image, question: reviewer.number != 2, seed=4711)
    printed = json.loads(vvb("study", "report", "pilot", "--out", "out", "--json").stdout)
    assert json.loads((tmp_path / "out" / "agreement.json").read_text()) == printed
    about = printed["about"]
    assert (about["seed"], about["missing_decisions"], about["tied_items"]) == (4711, 36, 0)
    assert (about["simulated"], about["provisional"], about["version"]) == (True, True, __version__)
    for name in (
        "agreement.csv",
        "agreement.xlsx",
        "agreement.tex",
        "agreement.html",
        "methods.txt",
    ):
        text = text_of(name, (tmp_path / "out" / name).read_bytes())
        facts = ("4711", "3 images from 2", "36 of 108", "Tied items", f"vvb {__version__}")
        for fact in (*facts, "Simulated data, provisional"):
            assert fact in text, (name, fact)


def test_a_report_replaces_itself_but_not_a_file_of_the_users(paper_study, vvb, tmp_path):
    paper_study()
    vvb("study", "report", "pilot", "--out", "out")
    vvb("study", "report", "pilot", "--out", "out")
    (edited := tmp_path / "out" / "methods.txt").write_text("My own words")
    assert "--force" in vvb("study", "report", "pilot", "--out", "out", expect=2).stderr
    assert edited.read_text() == "My own words"
    vvb("study", "report", "pilot", "--out", "out", "--force")
    assert "reviewers judged" in edited.read_text()


def test_the_reason_for_an_exclusion_is_in_no_export(paper_study):
    workspace = paper_study()
    change_reviewers(workspace, "pilot", "exclude", "R2", "Anna was ill")
    files = exports(study_report(workspace, "pilot", names=True))
    assert not [name for name, content in files.items() if "was ill" in text_of(name, content)]
    assert b"1 reviewer was excluded" in files["methods.txt"]


def test_an_unknown_study_is_one_message(vvb):
    assert "no study named pilot" in vvb("study", "report", "pilot", expect=2).stderr


@pytest.mark.parametrize("finished", [True, False])
def test_the_exported_ratings_give_vvb_agreement_the_same_figures(
    paper_study, twenty_report, tmp_path, finished
):
    report = twenty_report
    if not finished:
        workspace = paper_study(lambda r, image, _: r.number == 1 or image.sample.system == "alpha")
        report = study_report(workspace, "pilot")
    write_report(report, Destination(tmp_path / "out"))
    for name, ours in report.as_json()["references"].items():
        theirs = ratings_report(tmp_path / "out" / f"ratings_{name}.csv").as_json()
        assert theirs["about"]["simulated"]
        for key in ("humans", "majority", "leave_one_out", "models", "baselines", "between_models"):
            assert theirs[key] == ours[key], key
        assert theirs["paired"].items() <= ours["paired"].items()
        assert (
            theirs["by"]["dimension"]["PDI"]["models"] == ours["by"]["dimension"]["PDI"]["models"]
        )


def test_names_appear_only_when_asked_for(paper_study):
    workspace = paper_study()
    set_reviewer(workspace, "pilot", "R1", real_name="Realname")
    for name, content in exports(study_report(workspace, "pilot")).items():
        assert "Realname" not in text_of(name, content)
    named = exports(study_report(workspace, "pilot", names=True))
    assert "Realname (R1)" in text_of("xlsx", named["agreement.xlsx"])


def test_tidy_rows_hold_numbers_and_the_sign_that_their_table_names(paper_study):
    content = exports(study_report(paper_study(), "pilot"))["agreement.csv"]
    rows = {tuple(row[:5]): row[5:] for row in csv.reader(io.StringIO(content.decode()))}
    assert float(rows["judges", "pooled", "", "IAE", "accuracy"][0]) == pytest.approx(35 / 36)
    lead = rows["comparison", "pooled", "", "IAE minus SAE: agreement", "difference"]
    value, low, high = map(float, lead[:3])
    assert low < value == pytest.approx(2 / 36)
    assert value < high
    undefined = rows["confusion", "pooled", "", "Always 'no'", "precision"]
    assert undefined == ["", "", "", "Undefined: the judge never says yes in 36 items", "true"]


def test_text_stays_text_in_sheets_and_html(awkward):
    files = exports(awkward)
    sheet = cells(files["agreement.xlsx"])
    assert set(AWKWARD) <= {cell.value for cell in sheet if cell.data_type == "s"}
    assert {cell.data_type for cell in sheet} == {"s", "n"}
    rows = csv.reader(io.StringIO(files["agreement.csv"].decode("utf-8-sig")))
    assert not any(cell.startswith("=") for row in rows for cell in row)
    page = files["agreement.html"].decode()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert not re.search(r"<b>x|<script|<link|src=|https?:", page)


def test_the_latex_of_a_study_compiles(twenty_report, tmp_path):
    write_report(twenty_report, Destination(tmp_path))
    assert "Agreement with IAE-H" in compiled(tmp_path)


def test_text_stays_text_in_compiled_latex(awkward, tmp_path):
    write_report(awkward, Destination(tmp_path))
    text = compiled(tmp_path)
    for shown in ("<b>x</b>", "$5 and $6", "![a](b)", "=1+1", "{{X}}", "[1] \\x", "[U+8001]"):
        assert shown in text
