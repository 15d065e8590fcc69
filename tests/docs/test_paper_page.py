from pathlib import Path

from tests.made_up import evaluated_workspace


def test_from_results_to_a_paper(follow):
    evaluated_workspace(Path("vvb-workspace"))
    follow("paper.md")
    for figure in ("paper/radar.pdf", "sheet.pdf"):
        assert Path(figure).read_bytes().startswith(b"%PDF")
