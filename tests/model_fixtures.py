"""For the conftest of any folder whose tests call models."""

import pytest

from tests.model_server import ModelServer
from vvb_core.providers import attempts


@pytest.fixture
def server(monkeypatch):
    """A mock of the models, whose failures are retried without delay."""
    monkeypatch.setattr(attempts, "FIRST_BACKOFF_SECONDS", 0.0005)
    with ModelServer() as started:
        yield started
