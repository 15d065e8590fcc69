from pathlib import Path

from tests.docs.manual import PAGES, blocks
from vvb_core.construction.conditions import add_conditions
from vvb_core.store.workspace import Workspace


def test_generating(follow, models):
    follow("generate.md", incomplete=["--max-calls"])
    assert len(models.image_requests) == 360
    assert len(Path("prompts.csv").read_text("utf-8-sig").splitlines()) == 1 + 360


def test_the_example_adds_the_conditions_that_it_names(tmp_path):
    (page,) = (each for each in PAGES if each.name == "generate.md")
    (example,) = blocks(page, "json")
    (path := tmp_path / "mine.json").write_text(example, encoding="utf-8")
    added = add_conditions(Workspace(tmp_path / "w"), path, print)
    assert {each.key for each in added} == {"pt_br__none", "pt_br__br", "en_us__br"}
