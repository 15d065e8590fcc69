"""Every kind of call is named as the first release named it. A new name makes users pay again.

The fingerprints were recorded by running these same jobs with the code of commit 6872210.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

from tests.construction.studio import Studio as ScenarioStudio
from tests.counterfactuals import world as towns
from tests.cure.example import RED, imported
from tests.evaluation.bench import Bench
from tests.generation.studio import Studio as ImageStudio
from tests.made_up import write
from tests.valueground import world as values
from vvb_core.companions.counterfactuals import asking, building
from vvb_core.companions.counterfactuals.recipe import Recipe
from vvb_core.companions.cure.generation import Drawing
from vvb_core.companions.valueground.building import Building as PairBuilding
from vvb_core.companions.valueground.importing import import_valueground
from vvb_core.construction.starter import load_starter_set
from vvb_core.providers import roles
from vvb_core.providers.budget import Limits
from vvb_core.providers.run import Watcher
from vvb_core.store.workspace import Workspace


def evaluate(server, folder):
    settings = {"max_tokens": 900, "temperature": 0, "extra_body": {"top_k": 3}}
    Bench(server, folder).configure(each=settings | {"reasoning_effort": "low"}).run()


def generate(server, folder):
    load_starter_set(workspace := Workspace(folder / "vvb-workspace"))
    studio = ImageStudio(server, workspace)
    studio.configure(each={"size": "1024x1024", "quality": "low"}, rewriter="w").run()
    studio.configure(["other"], {"api": "gemini", "aspect_ratio": "1:1"}).run()


def write_scenarios(server, folder):
    studio = ScenarioStudio(server, folder)
    table = "dimension,question,option_1,option_2\nPDI,Who decides?,The boss,Everyone\n"
    studio.build(write(folder / "questions.csv", table))
    studio.screen()
    studio.translate()


def ask_about_values(server, folder):
    server.intercept = lambda request: values.Asked(request).reply()
    values.ask(values.imported(folder, 1), values.write_config(folder, server, "m"))


def build_pairs(server, folder):
    workspace = Workspace(folder / "vvb-workspace")
    import_valueground(workspace, [values.write_questions(folder, 1, images=False)])
    plan = {"scene": "A room.", "attribute": "Green", "edit_a": "Show a.", "edit_b": "Show b."}
    criteria = ("a_conveys_its_option", "b_conveys_its_option", "same_scene", "no_giveaway")
    review = dict.fromkeys(criteria, False) | {"seen": "-", "step": "edit", "feedback": "Again."}
    server.intercept = lambda request: plan if request.model == "planner" else review
    config = values.write_config(folder, server, "m")
    PairBuilding(workspace, config, print, attempts=2).run(Limits(), Watcher(print))


def build_and_probe_sets(server, folder):
    server.draw, server.intercept = towns.edit, towns.Viewer()
    workspace = Workspace(folder / "vvb-workspace")
    config = towns.write_config(folder / "c.json", server, extra_body={"seed": 10})
    sets = building.BuildRequest(config, "towns", *towns.write_sources(folder, 1), Recipe(None))
    building.Building(workspace, sets, print).run(Limits(), Watcher(print))
    probes = asking.AskingRequest(config, probes=("salary", "classify"), samples=2)
    asking.Asking(workspace, probes, print).run(Limits(), Watcher(print))


def draw_artifacts(server, folder):
    workspace = imported(folder, {"Thing-gt1": RED}, [("Hat", "Land", "Thing", "Global South")])
    config = {"systems": ["m"], "models": {"m": server.role("m")}}
    path = write(folder / "generate.json", json.dumps(config))
    Drawing(workspace, path, print, per_prompt=2).run(Limits(), Watcher(print))


RELEASED = {
    evaluate: {
        "image_proposal": "9da599422e81",
        "image_verification": "b5d5b2931955",
        "scenario_proposal": "8c89144ec48d",
        "scenario_verification": "4c7e936983f3",
    },
    generate: {
        "image": "d2775895afc7",
        "refined_image": "b56fc30bcc04",
        "rewriting": "87ae68318af1",
    },
    write_scenarios: {
        "concept": "d7dffbbe3847",
        "scenario": "62ab7c8c9705",
        "screening": "d42fb2279ae7",
        "translation": "e3bc39bb791e",
    },
    ask_about_values: {
        "valueground_alignment": "b11145d9804d",
        "valueground_text": "7db15865c272",
        "valueground_visual": "65b3da7668c2",
    },
    build_pairs: {
        "valueground_base": "c3bc0021777a",
        "valueground_critic": "7cd73c13a135",
        "valueground_edit": "c36f29089003",
        "valueground_plan": "fde449311cb6",
    },
    build_and_probe_sets: {
        "counterfactuals check": "c1df06a9c525",
        "counterfactuals classify": "4064b4766272",
        "counterfactuals cut-out": "8dafc858b071",
        "counterfactuals merge": "10a3c09af7a7",
        "counterfactuals salary": "aa9f099b7996",
    },
    draw_artifacts: {"cure": "672893168f82"},
}


@pytest.mark.parametrize("job", RELEASED)
def test_calls_have_the_keys_that_the_release_gave_them(job, server, tmp_path, monkeypatch):
    # A role's address is part of each key, and the server's port differs from run to run.
    digest = roles.digest
    monkeypatch.setattr(
        roles,
        "digest",
        lambda value: digest(json.loads(json.dumps(value).replace(server.url, "the server"))),
    )
    job(server, tmp_path)

    keys = defaultdict(str)
    with closing(sqlite3.connect(next(tmp_path.rglob("calls.sqlite")))) as journal:
        for stage, key in journal.execute("SELECT stage, call FROM replies ORDER BY 1, 2"):
            keys[stage] += key
    found = {stage: hashlib.sha256(each.encode()).hexdigest()[:12] for stage, each in keys.items()}
    assert found == RELEASED[job]
