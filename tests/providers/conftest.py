import pytest

from tests.model_server import ModelServer
from tests.providers.desk import Desk
from vvb_core.providers import caller


@pytest.fixture
def server():
    with ModelServer() as started:
        yield started


@pytest.fixture
def desk(server, tmp_path, monkeypatch):
    monkeypatch.setattr(caller, "FIRST_BACKOFF_SECONDS", 0.0005)
    return Desk(server, tmp_path)
