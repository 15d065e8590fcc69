import csv
from pathlib import Path

import pytest

from tests.made_up import HIGH, evaluated_workspace, new_study
from vvb_core.studies.overview import all_studies
from vvb_core.studies.record import load_study


@pytest.fixture
def workspace(tmp_path):
    return evaluated_workspace(tmp_path / "vvb-workspace")


def test_planning(follow, workspace):
    follow("planning.md")
    assert load_study(workspace, "focused").design.focus == ("trial/sae", "trial/iae")


def test_changing_a_study(follow, workspace):
    rulings = []

    def between(command):
        if command.endswith("decisions.csv"):
            header, *rows = csv.reader(Path("decisions.csv").read_text("utf-8-sig").splitlines())
            filled = ([*row[:-1], "yes" if row[0] == "R1" else "no"] for row in rows)
            Path("decisions.csv").write_text("\n".join(map(",".join, [header, *filled])), "utf-8")
        if "delete" in command:
            rulings.extend(
                unit.orientation for unit in load_study(workspace, "pilot").adjudications
            )

    new_study(workspace)
    follow("study-changes.md", between)
    assert (rulings, all_studies(workspace)) == ([HIGH], [])
