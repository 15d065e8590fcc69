"""`vvb export paper`."""

import re
import shutil
import subprocess

import pytest
from PIL import Image

from tests.made_up import HIGH, answer_all, evaluated_workspace, new_study
from vvb_core.errors import InputError
from vvb_core.progress import no_progress
from vvb_core.reports.browser import has_browser
from vvb_core.reports.figure_images import column_pdfs
from vvb_core.reports.paper import files as paper
from vvb_core.reports.paper.results import paper_results
from vvb_core.store.removal import remove
from vvb_core.store.removal_plan import Target
from vvb_core.store.systems import amend_system
from vvb_core.studies.management import close_study

needs_programs = pytest.mark.skipif(
    not (has_browser() and shutil.which("pdflatex") and shutil.which("pdfinfo")),
    reason="Chrome, pdfLaTeX or Poppler is not installed",
)
SAMPLES = [
    f"{system}__s{n}__en_us__{cue}"
    for system in ("a", "b")
    for cue in ("us", "cn")
    for n in range(4)
]
AWKWARD = "R&D_model 100% #1 {$x^2$} a-very-long-name-with-no-space 老师"


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def compiled(folder):
    """The section's text, after checking that it is sound and that its figures are fit to print."""
    for _ in range(2):
        log = run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main", cwd=folder)
    assert re.findall(r"Overfull.*|.*undefined.*|Float too large.*", log) == []
    inputs = re.findall(r"\\input\{(.*)\}", (folder / "main.tex").read_text())
    assert {*inputs, "main.tex"} == {path.name for path in folder.glob("*.tex")}
    assert len(list(folder.glob("table-*"))) <= 5
    for figure in (folder / f"{name}.pdf" for name in ("radar", "cdf", "agreement")):
        # 3.3 inches are 237.6 points.
        width = re.search(r"Page size: +([\d.]+)", run("pdfinfo", figure))[1]
        assert float(width) == pytest.approx(237.6, abs=1)
        assert len(run("pdfimages", "-list", figure).splitlines()) == 2  # Its heading alone.
    return " ".join(run("pdftotext", "main.pdf", "-", cwd=folder).split())


@pytest.fixture
def people_alone(tmp_path):
    """Three scripted reviewers. All find hierarchy in a's images with the US cue, and nothing else
    but equal say in the rest."""
    workspace = evaluated_workspace(tmp_path / "vvb-workspace", SAMPLES)
    remove(workspace, Target("evaluation", "trial"))
    with workspace.results.write() as connection:
        connection.execute("UPDATE scenarios SET sentence = 'people in room ' || scenario_id")

    def choose(image, question):
        is_high = image.sample.sample_id.startswith("a") and image.sample.cue == "us"
        return "yes" if (question.orientation == HIGH) == is_high else "no"

    for reviewer in new_study(workspace, images=16, dimensions=("PDI",)).reviewers:
        answer_all(workspace, reviewer, choose)
    close_study(workspace, "pilot")
    return workspace


@pytest.fixture
def texts(monkeypatch):
    """A section's files as text, without the time that drawing takes."""
    monkeypatch.setattr(paper, "column_pdfs", lambda specs, *_: [b""] * len(specs))
    return lambda results: {
        name: data.decode() for name, data in paper.paper_files(results).items()
    }


@needs_programs
def test_a_wide_figure_fills_its_page_down_to_the_foot(tmp_path):
    foot = {"type": "rect", "x0": 0, "x1": 1, "y0": 0, "y1": 0.05, "fillcolor": "red"}
    layout = {"width": 400, "height": 100, "margin": dict.fromkeys("tblr", 0)}
    layout["shapes"] = [foot | {"xref": "paper", "yref": "paper", "line": {"width": 0}}]
    (pdf,) = column_pdfs([{"data": [], "layout": layout}], 4, no_progress)
    (tmp_path / "wide.pdf").write_bytes(pdf)
    run("pdftoppm", "-r", "100", "-png", "-singlefile", "wide.pdf", "wide", cwd=tmp_path)
    with Image.open(tmp_path / "wide.png") as page:
        assert page.size == pytest.approx((400, 100), abs=2)
        assert {page.getpixel((x, 97)) for x in (2, 397)} == {(255, 0, 0)}


@needs_programs
def test_the_demos_section_compiles_and_says_that_it_is_simulated(vvb, demo, tmp_path):
    vvb("export", "paper", "--out", "paper", "-w", demo.folder)
    text = compiled(tmp_path / "paper")
    assert "we scored 288 images of 12 scenarios from 4 systems" in text
    assert "SAE, or Scenario-Anticipated Evaluation, rests on" in text
    assert "See Tables 3, 4 and 5 and Figure 3." in text
    assert "prediction-powered" not in text  # The scores in its table are not corrected.
    for path in (tmp_path / "paper").glob("*.tex"):
        if path.stem not in ("main", "preamble"):
            assert "simulated" in path.read_text().lower(), path.name


@needs_programs
def test_a_section_on_people_alone_compiles_and_names_no_model_judge(vvb, people_alone, tmp_path):
    amend_system(people_alone, "b", name=AWKWARD)
    vvb("export", "paper", "--out", "paper", "--study", "pilot")
    text = compiled(tmp_path / "paper")
    assert re.findall("SAE|IAE|verifier", text) == []
    assert "100% #1" in text


def test_the_tables_and_paragraphs_hold_the_numbers_worked_by_hand(people_alone, texts):
    files = texts(paper_results(people_alone))
    # a: (4 - 4) / 8 = 0. b: (0 - 8) / 8 = -1. From the US to the China cue, a goes from +1 to -1
    # and b stays: one of two keeps its sign, one is below 0.10, and the median of 2 and 0 is 1.
    assert re.findall(r"^(\w) & (\S+)", files["table-profiles.tex"], re.MULTILINE) == [
        ("a", "+0.00"),
        ("b", "$-$1.00"),
    ]
    assert re.search(r"& 2 & 1 & 1 & \d & 1\.000 ", files["table-shifts.tex"])
    assert "1 of 2 scores keeps its direction under People (pilot)" in files["results.tex"]
    assert "Pairwise agreement & 100.0" in files["table-reviewers.tex"]
    assert "IDV" not in files["table-profiles.tex"]
    assert "The median absolute change is 1.000." in files["results.tex"]
    assert "agree 100.0\\% of the time, and Krippendorff's alpha is 1.000" in files["results.tex"]


def test_the_section_tells_only_of_what_happened(people_alone, texts):
    files = texts(paper_results(people_alone))
    for said in ("dimensions: power distance (PDI).", "No eligible image was left out", "Nobody"):
        assert said in files["methods.tex"]
    assert re.findall("at random, out of|sensitivity|0 were", files["methods.tex"]) == []
    # Five dimensions were not judged, and the two systems lie far apart on the sixth.
    assert "A gap in an outline" in files["figure-radar.tex"]
    assert "side by side" not in files["figure-radar.tex"]


def test_the_results_give_the_reviewers_beside_the_judges(tmp_path, texts):
    workspace = evaluated_workspace(tmp_path)
    said = ("holds", "holds", "unsure")
    for reviewer, given in zip(new_study(workspace, depth="quick").reviewers, said, strict=True):
        answer_all(workspace, reviewer, lambda *_, given=given: given)
    results = texts(paper_results(workspace))["results.tex"]
    # Of each image's 12 orientations, 2 have cards, and on those one pair in three agrees.
    assert "Two reviewers agree 88.9" in results  # (10 + 2/3) / 12
    assert "One reviewer agrees with the majority of the others" in results
    assert "as missing, SAE's agreement is 91.7" in results  # It misses 1 of 12.


def test_of_several_studies_none_is_chosen_in_silence(tmp_path, texts):
    workspace = evaluated_workspace(tmp_path)
    new_study(workspace, "unanswered")
    assert "nothing on agreement" in paper_results(workspace).left_out[0]
    for name in ("one", "two"):
        for reviewer in new_study(workspace, name).reviewers:
            answer_all(workspace, reviewer)
    with pytest.raises(InputError, match=r"two, one.*--study"):
        paper_results(workspace)
    close_study(workspace, "one")
    assert paper_results(workspace).report.about.study == "one"
    alone = texts(paper_results(workspace, without_study=True))
    assert [name for name in alone if "-" in name] == ["table-profiles.tex", "figure-radar.tex"]


def test_without_a_browser_nothing_is_written(vvb, people_alone, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "no-browser"))
    assert "Install Chrome" in vvb("export", "paper", "--out", "paper", expect=2).stderr
    assert not (tmp_path / "paper").exists()
