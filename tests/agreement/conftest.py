from functools import partial

import pytest

from benchmarks.agreement_study import random_study
from tests.agreement.example import add_study
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design


@pytest.fixture
def paper_study(tmp_path):
    """Makes the study of example.py, in the workspace that the `vvb` fixture uses."""
    return partial(add_study, Workspace(tmp_path / "vvb-workspace"))


@pytest.fixture(scope="session")
def twenty_report(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("twenty"))
    random_study(workspace, "pilot", Design(seed=3, depth="all"), scenarios=15, systems=3)
    return study_report(workspace, "pilot")
