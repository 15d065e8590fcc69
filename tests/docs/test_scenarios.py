"""The pages on scenarios and on a new generator, followed as a new user would."""

from pathlib import Path

from tests import scenario_models
from tests.docs.manual import PAGES, blocks
from tests.made_up import write, write_lines
from tests.stripes import judge, painted
from vvb_core.construction.choosing import select
from vvb_core.reports.browser import ImagesUnavailableError
from vvb_core.store.workspace import Workspace


def test_scenarios(follow, models, tmp_path):
    ids = [f"cdeval_pdi_{number:04}" for number in range(1, 11)]
    release = tmp_path / "VisionValueBench" / "data"
    write_lines(release / "scenarios.jsonl", [{"scenario_id": i, "scenario": i} for i in ids])
    write(release / "eval_960.txt", "\n".join(ids))
    (page,) = (each for each in PAGES if each.name == "scenarios.md")
    write(tmp_path / "questions.csv", *blocks(page, "csv"))
    models.intercept = scenario_models.answer
    follow("scenarios.md")
    # Build; screen 60 + 10 + 3 sentences; translate the 13 that lack languages, then all 73.
    assert len(models.requests) == 3 + 2 * 73 + 13 + 73
    assert len(Path("scenarios.jsonl").read_bytes().splitlines()) == 73


def test_a_new_generator(follow, models, monkeypatch, capsys):
    def no_images(*_):
        raise ImagesUnavailableError

    def cut_to_a_tenth(command):
        if command.endswith("--max-calls 6"):
            select(Workspace("vvb-workspace"), None, ("*_0001",), print)

    monkeypatch.setattr("vvb_core.reports.figures.write_images", no_images)
    models.draw, models.intercept = lambda r: painted({"restraint"}, r.prompt), judge
    follow("new-generator.md", cut_to_a_tenth, incomplete=["--max-calls", "export figures"])
    assert "360 calls to make" in capsys.readouterr().out
    assert (10 * len(models.image_requests), 10 * len(models.requests)) == (360, 3420)
    radar = Path("figures/profiles-radar-over-published.csv").read_text(encoding="utf-8-sig")
    assert ("mymodel" in radar, "gptimage2" in radar) == (True, True)
