import pytest

from tests.construction.studio import Studio
from tests.model_server import ModelServer


@pytest.fixture
def studio(tmp_path):
    with ModelServer() as server:
        yield Studio(server, tmp_path)
