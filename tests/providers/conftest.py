import pytest

from tests import model_fixtures
from tests.providers.desk import Desk

server = model_fixtures.server


@pytest.fixture
def desk(server, tmp_path):
    return Desk(server, tmp_path)
