import pytest

from tests import model_fixtures
from tests.evaluation.bench import Bench

server = model_fixtures.server


@pytest.fixture
def bench(server, tmp_path):
    return Bench(server, tmp_path)
