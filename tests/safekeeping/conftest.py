import pytest

from tests.made_up import answer_all, evaluated_workspace, new_study


@pytest.fixture
def workspace(tmp_path):
    """Where the `vvb` fixture looks: four images, and a study that one reviewer has finished."""
    made = evaluated_workspace(tmp_path / "vvb-workspace")
    answer_all(made, new_study(made).reviewers[0])
    made.studies.close()
    return made
