"""The manual's commands, run as a new user would."""

from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import vvb_core
from tests.docs.manual import PAGES, blocks
from tests.made_up import (
    HIGH,
    LOW,
    answer_all,
    evaluated_workspace,
    new_study,
    picture,
    write,
)
from tests.model_server import write_manifest
from tests.safekeeping.contents import contents
from tests.studies.test_answer_files import entry, saved
from vvb_core.reports.browser import ImagesUnavailableError
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study
from vvb_core.studies.record import load_study

SAMPLES = [f"{system}__s{n}__en_us__none" for system in ("mine", "mine_bare") for n in range(12)]


@pytest.fixture
def workspace(tmp_path):
    return evaluated_workspace(tmp_path / "vvb-workspace", SAMPLES)


@pytest.fixture
def pictures(tmp_path):
    names = product(("flux", "sdxl"), ("neutral", "inclusive"), ("classroom.png", "dinner.png"))
    for number, parts in enumerate(names, start=100):
        write(tmp_path.joinpath("pictures", *parts), picture(number))


def test_readme(follow, pictures):
    def send_back(command):
        if "import-answers" in command:
            for reviewer in load_study(Workspace("vvb-workspace"), "pilot").reviewers:
                entries = [
                    entry(q.id, q, "confirmed" if q.kind == "confirm" else said, 1)
                    for image in reviewer.images
                    for q in image.questions
                    if q.kind in ("orientation", "confirm")
                    for said in ["yes" if q.orientation == HIGH else "no"]
                ]
                write(Path(f"answers/{reviewer.pseudonym}.json"), saved(reviewer, *entries).data)

    follow("README.md", send_back)
    assert list(Path("report").glob("*.xlsx"))
    scores = vvb_core.profiles("vvb-workspace").dropna(subset="score")
    assert scores[["system", "method", "dimension", "score"]].to_numpy().tolist() == [
        ["flux", "people", "PDI", 1],
        ["sdxl", "people", "PDI", 1],
    ]


def test_evaluating(follow, models, tmp_path):
    write_manifest(tmp_path, 12)
    follow("evaluate.md", incomplete=["--max-calls"])
    assert len(models.requests) == 3 * 6 + 9 * 12


def test_studies(follow, workspace):
    follow("studies.md")
    assert contents(workspace.folder)["studies.studies"][0]["closed_at"]


def test_serving(follow, workspace, capsys):
    new_study(workspace)
    follow("serving.md")
    assert "http://192.168.1.20:8501/r/" in capsys.readouterr().out


def test_agreement(follow, workspace):
    new_study(workspace)
    follow("agreement.md")
    assert Path("pilot-report/methods.txt").exists()


def test_judges(follow, workspace, capsys):
    for reviewer in new_study(workspace).reviewers:
        answer_all(workspace, reviewer, lambda *_: "holds")
    close_study(workspace, "pilot")
    said = pd.DataFrame(product(SAMPLES, (HIGH, LOW), [True]))
    said.columns = ["sample_id", "orientation", "supported"]
    vvb_core.import_judge(workspace.folder, said, "my-vlm")
    follow("judges.md")
    assert "my-vlm agrees with the reviewers' majority on 100.0%" in capsys.readouterr().out


def test_analysis(follow, workspace, monkeypatch):
    # Drawing the figures takes a browser a minute, and tests/analysis does that.
    def no_browser(*_):
        raise ImagesUnavailableError("No browser.")

    monkeypatch.setattr("vvb_core.reports.figures.write_images", no_browser)
    follow("analysis.md", incomplete=["export figures"])
    assert contents(workspace.folder)["results.systems"][0]["refines"] == "mine_bare"


def test_exploring(follow, workspace):
    follow("explore.md")
    assert Path("talk/index.html").exists()


def test_the_workspace(follow, workspace):
    follow("workspace.md")
    assert contents(Path("restored")) == contents(workspace.folder)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_python_examples(workspace, pictures, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for page in PAGES:
        for code in blocks(page, "python"):
            exec(code, {})
    assert "first_only" in capsys.readouterr().out
