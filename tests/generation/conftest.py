import shutil

import pytest

from tests import model_fixtures
from tests.generation.studio import Studio
from vvb_core.construction.starter import load_starter_set
from vvb_core.store.workspace import Workspace

server = model_fixtures.server


@pytest.fixture(scope="session")
def with_starter_set(tmp_path_factory):
    load_starter_set(workspace := Workspace(tmp_path_factory.mktemp("starter")))
    return workspace.folder


@pytest.fixture
def workspace(with_starter_set, tmp_path):
    return Workspace(shutil.copytree(with_starter_set, tmp_path / "vvb-workspace"))


@pytest.fixture
def studio(server, workspace):
    return Studio(server, workspace)
