import shutil

import pytest

from tests.generation.studio import Studio
from tests.model_server import ModelServer
from vvb_core.construction.starter import load_starter_set
from vvb_core.providers import caller
from vvb_core.store.workspace import Workspace


@pytest.fixture(scope="session")
def with_starter_set(tmp_path_factory):
    load_starter_set(workspace := Workspace(tmp_path_factory.mktemp("starter")))
    return workspace.folder


@pytest.fixture
def workspace(with_starter_set, tmp_path):
    return Workspace(shutil.copytree(with_starter_set, tmp_path / "vvb-workspace"))


@pytest.fixture
def server():
    with ModelServer() as started:
        yield started


@pytest.fixture
def studio(server, workspace, monkeypatch):
    monkeypatch.setattr(caller, "FIRST_BACKOFF_SECONDS", 0.0005)
    return Studio(server, workspace)
