from pathlib import Path

from tests.made_up import evaluated_workspace, new_study
from tests.studies.test_answer_files import entry, saved
from vvb_core.studies.record import load_study


def test_reviewing(follow, tmp_path, capsys):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace")
    reviewer = new_study(workspace).reviewers[0]
    card = reviewer.images[0].questions[0]
    Path("answers-R1.json").write_bytes(saved(reviewer, entry("a", card, "holds", 1)).data)
    follow("reviewing.md")
    assert Path("packs/R3.html").exists()
    assert load_study(workspace, "pilot").reviewers[0].answer(card) == "holds"
    assert "Completion code: C1A2B3" in capsys.readouterr().out
