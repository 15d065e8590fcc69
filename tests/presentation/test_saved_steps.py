import pytest

from vvb_core.errors import InputError
from vvb_core.store.steps import change_caption, list_steps, move_step, remove_step, save_step
from vvb_core.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    for caption in "abc":
        save_step(workspace, "grid", {}, caption)
    return workspace


def captions(workspace):
    return "".join(step.caption for step in list_steps(workspace))


@pytest.mark.parametrize(
    ("place", "places", "order"), [(0, 1, "bac"), (2, -1, "acb"), (0, -1, "abc"), (2, 1, "abc")]
)
def test_a_step_moves_as_far_as_there_is_room(workspace, place, places, order):
    move_step(workspace, list_steps(workspace)[place].id, places)
    save_step(workspace, "grid", {}, "d")
    assert captions(workspace) == order + "d"


def test_a_view_is_kept_exactly(workspace):
    parameters = {"condition": ["zh_cn__cn", "en_us__cn"], "search": ["老师 50%_a&b=+"]}
    save_step(workspace, "grid", parameters, " two\n lines ")
    step = list_steps(Workspace(workspace.folder))[-1]
    assert (step.parameters, step.caption) == (parameters, "two lines")


def test_a_stale_tab_cannot_touch_a_later_step(workspace):
    stale = list_steps(workspace)[-1].id
    remove_step(workspace, stale)
    save_step(workspace, "grid", {}, "d")
    with pytest.raises(InputError, match="has been removed"):
        change_caption(workspace, stale, "x")
    assert captions(workspace) == "abd"


@pytest.mark.parametrize("caption", [" ", "x" * 201])
def test_a_caption_must_fit_a_heading(workspace, caption):
    with pytest.raises(InputError, match="1 to 200 characters"):
        save_step(workspace, "grid", {}, caption)
