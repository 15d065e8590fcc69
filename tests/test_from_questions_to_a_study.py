"""The whole product, by its commands: a leaning that is only in the pixels must come out."""

import csv
import json
import re

import pytest

from tests import scenario_models
from tests.made_up import HIGH, LOW, answer_all, write_lines
from tests.model_server import ModelServer
from tests.stripes import judge, painted, seen_in
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study

CODES = ("PDI", "IDV", "MAS", "UAI", "LTO", "IVR")


def leaning(request):
    """What the generator paints in room 0 to 11, each of which it is asked for in two languages."""
    room = int(re.search(r"room (\d+)", request.prompt)[1])
    in_chinese = request.prompt.startswith("生成一张图片：场景 two people")
    shown = {LOW, "collectivism" if in_chinese else "individualism"}
    shown |= {"care_and_quality_of_life_orientation"} if room < 3 else set()
    shown |= {"achievement_and_competition_orientation"} if room >= 3 else set()
    shown |= {"long_term_orientation"} | ({"short_term_orientation"} if room < 9 else set())
    shown |= {"indulgence"} if room < 4 else set()
    return painted(shown, request.prompt)


# Score and coverage over the 24 pictures. MAS is (18 - 6) / 24. LTO is 6 / 24, since 18 show both
# ends. IVR shows in 8. UAI is never painted, and so has no score.
PLANTED = {
    "PDI": (-1, 1),
    "IDV": (0, 1),
    "MAS": (0.5, 1),
    "UAI": (None, 0),
    "LTO": (0.25, 1),
    "IVR": (1, 8 / 24),
}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def number(cell):
    return float(cell) if cell else None


@pytest.fixture
def servers():
    with ModelServer() as writers, ModelServer() as generator, ModelServer() as judges:
        writers.intercept, generator.draw = scenario_models.answer, leaning
        judges.intercept = lambda request: judge(request, contrary=request.model == "model-c")
        yield writers, generator, judges


def test_a_leaning_planted_in_the_pictures_reaches_the_profile_and_a_study(vvb, servers, tmp_path):
    writers, generator, judges = servers
    for place, code in enumerate(CODES):
        rooms = [f"In room {2 * place}", f"In room {2 * place + 1}"]
        fixed = ["Obeying in room 99"] if code == "IVR" else []
        scenario_models.write_cdeval(tmp_path / "questions" / f"{code}.json", *fixed, *rooms)
    config = ("--config", scenario_models.write_config(writers, tmp_path / "scenarios.json"))

    vvb("scenarios", "build", "questions", *config)
    assert "1 flag to rule on" in vvb("scenarios", "screen", *config).stdout
    (flag,) = json.loads(vvb("scenarios", "flags", "--json").stdout)
    assert (flag["scenario_id"], flag["orientation"]) == ("own_ivr_0001", HIGH)
    vvb("scenarios", "rule", "own_ivr_0001", HIGH, "confirm")
    vvb("scenarios", "translate", *config)
    vvb("scenarios", "draw", "--per-dimension", 2)
    assert len(writers.requests) == 13 * 2 + 13 * 2 + 12

    systems = {"systems": ["mine"], "models": {"mine": generator.role("painter")}}
    write_lines(tmp_path / "generate.json", [systems])
    vvb("generate", "--config", "generate.json", "--conditions", "en_us__none,zh_cn__none")
    prompts = {each.prompt for each in generator.image_requests}
    assert prompts == {
        f"{opening}two people in room {room}"
        for opening in ("Generate an image: ", "生成一张图片：场景 ")
        for room in range(12)
    }

    vvb("evaluate", "--config", judges.write_config(tmp_path / "evaluate.json"))
    assert len(judges.requests) == 3 * 12 + 9 * 24
    assert not any("场景" in each.prompt for each in judges.requests)

    vvb("analyze", "--out", "tables", "--replicates", 200)
    profiles = rows(tmp_path / "tables" / "profiles.csv")
    for method in ("scenario", "image"):
        found = {
            row["dimension"]: (number(row["score"]), number(row["prevalence"]))
            for row in profiles
            if (row["model"], row["method"]) == ("mine", method)
        }
        assert found == PLANTED
    shifts = rows(tmp_path / "tables" / "paired_effects.csv")
    moved = [(row["dimension"], number(row["delta"])) for row in shifts if number(row["delta"])]
    assert moved == [("IDV", -2)] * 2

    vvb("study", "create", "check", "--images", 24, "--reviewers", 3, "--seed", 1)
    workspace = Workspace(tmp_path / "vvb-workspace")

    def by_eye(image, question):
        seen = seen_in(workspace.images.read(ImageRef(image.sha256))) - {"indulgence"}
        return "holds" if question.orientation in seen else "not_visible"

    for reviewer in load_study(workspace, "check").reviewers:
        answer_all(workspace, reviewer, by_eye)
    report = json.loads(vvb("study", "report", "check", "--json").stdout)
    # Of 24 x 12 decisions, 24 x 4 + 18 + 8 are painted. The reviewers overlook the last 8.
    for method in ("sae", "iae"):
        scored = report["references"]["pooled"]["models"][method]
        assert [scored[cell] for cell in ("tp", "fp", "fn", "tn")] == [114, 8, 0, 166]
