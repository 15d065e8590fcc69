import pytest

from tests.model_server import ModelServer
from vvb_core.providers import caller


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(caller, "FIRST_BACKOFF_SECONDS", 0.0005)
    with ModelServer() as running:
        yield running
