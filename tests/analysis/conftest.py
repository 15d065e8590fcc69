import pytest

from tests.analysis.example import build, irregular_samples
from vvb_core.store.systems import amend_system


@pytest.fixture(scope="session")
def irregular(tmp_path_factory):
    """For reading only."""
    workspace = build(tmp_path_factory.mktemp("irregular"), irregular_samples())
    amend_system(workspace, "bare", is_control=True)
    amend_system(workspace, "refined", refines="bare")
    return workspace
