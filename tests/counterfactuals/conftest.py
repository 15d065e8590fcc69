import pytest

from tests.counterfactuals import world
from tests.model_server import ModelServer
from vvb_core.providers import attempts
from vvb_core.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "vvb-workspace")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(attempts, "FIRST_BACKOFF_SECONDS", 0.0005)
    with ModelServer() as server:
        server.draw, server.intercept = world.edit, world.Viewer()
        yield server
