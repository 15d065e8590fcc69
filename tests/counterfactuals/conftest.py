import pytest

from vvb_core.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "vvb-workspace")
