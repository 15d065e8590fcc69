from tests.valueground.world import write_questions
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.companions.valueground.pairs import standings
from vvb_core.store.workspace import Workspace


def test_removing_says_what_would_go_and_needs_yes(tmp_path, vvb):
    workspace = Workspace(tmp_path / "vvb-workspace")
    import_valueground(workspace, [write_questions(tmp_path, 2)])
    command = ("valueground", "remove", "--question", "Q1")

    told = vvb(*command, expect=1)

    assert (told.stdout, "--yes" in told.stderr) == ("Would remove 1 question, 1 pair.\n", True)
    assert len(standings(workspace)) == 2
    assert vvb(*command, "--yes").stdout == "Removed 1 question, 1 pair.\n"
    assert len(standings(workspace)) == 1
    assert "no question 'Q1'" in vvb(*command, expect=2).stderr
