from pathlib import Path


def test_ratings(follow, capsys):
    """docs/ratings.md"""
    Path("ratings.csv").write_text("item,ana,bo,m1,m2\nx,yes,yes,yes,no\ny,no,no,no,no\n")
    Path("ana.csv").write_text("item,score\nx,1\ny,-99\nz,3\n")
    Path("bo.csv").write_text("item,score\nx,2\ny,2\nz,3\n")
    follow("ratings.md")
    assert "3 items, 2 raters, 5 ratings" in " ".join(capsys.readouterr().out.split())
