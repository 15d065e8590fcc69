import pytest

from tests.made_up import evaluated_workspace


@pytest.fixture
def workspace(tmp_path):
    return evaluated_workspace(tmp_path / "vvb-workspace", samples=6)
