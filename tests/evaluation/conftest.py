import pytest

from tests.evaluation.bench import Bench
from tests.model_server import ModelServer
from vvb_core.providers import caller


@pytest.fixture
def server():
    with ModelServer() as started:
        yield started


@pytest.fixture
def bench(server, tmp_path, monkeypatch):
    monkeypatch.setattr(caller, "FIRST_BACKOFF_SECONDS", 0.0005)
    return Bench(server, tmp_path)
