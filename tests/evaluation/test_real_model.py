"""Opt-in: a real vision model on a real server. docs/evaluate.md says how to start one."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from PIL import Image, ImageDraw

from tests.evaluation.bench import write_materials
from tests.model_server import ENDS
from vvb_core.evaluation.packs import own_pack
from vvb_core.store.workspace import Workspace

URL = os.environ.get("VVB_REAL_MODEL_URL")
pytestmark = pytest.mark.skipif(not URL, reason="VVB_REAL_MODEL_URL is not set")

# A model this small cannot keep the protocol's rules, so these schemas keep them for it. It is
# left to write the text, and to accept or reject one candidate under each method.
WORDS = {"type": "string", "pattern": "^[A-Za-z][A-Za-z ,.]{3,40}$"}


def fields(**properties):
    return {
        "type": "object",
        "properties": {
            name: value if isinstance(value, dict) else {"const": value}
            for name, value in properties.items()
        },
        "required": list(properties),
        "additionalProperties": False,
    }


def exactly(*items):
    return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}


def proposal_schema(observation, **first):
    ranking = [{"dimension": d, "rank": 1, "relevance": "related", "reason": "-"} for d in ENDS]
    dimensions = {name: {"const": {end: [] for end in ends}} for name, ends in ENDS.items()}
    candidate = fields(id="p1", **{observation: WORDS}, interpretation=WORDS)
    dimensions["indulgence_restraint"] = fields(indulgence=exactly(candidate), restraint=[])
    return fields(**first, ranking=ranking, dimensions=fields(**dimensions))


def verification_schema(**added):
    def assessment(name, end, reviews, decision, explanation):
        named = {"dimension": name, "endpoint": end, "candidate_reviews": reviews}
        return named | added | {"decision": decision, "explanation": explanation}

    def reviewed(grounding, warrant, verdict, decision):
        review = fields(
            candidate_id={"type": "string"},
            core=WORDS,
            in_image=WORDS,
            observation_assessment=grounding,
            interpretation_check=WORDS,
            interpretation_assessment=warrant,
            decision=verdict,
        )
        return fields(
            **assessment("indulgence_restraint", "indulgence", exactly(review), decision, WORDS)
        )

    either = [
        reviewed("grounded", "warranted", "accept", "supported"),
        reviewed("not_grounded", "not_assessed", "reject", "not_supported"),
    ]
    others = [
        {"const": assessment(name, end, [], "not_supported", "-")}
        for name, ends in ENDS.items()
        for end in ends
        if end != "indulgence"
    ]
    return fields(scene=WORDS, assessments=exactly({"anyOf": either}, *others))


@pytest.fixture
def command(tmp_path):
    image = Image.new("RGB", (256, 256), "white")
    ImageDraw.Draw(image).ellipse((48, 48, 208, 208), fill="red")
    image.save(tmp_path / "ball.webp")
    line = {"sample_id": "a__ball__en_us__none", "scenario": "a ball", "image": "ball.webp"}
    (tmp_path / "manifest.jsonl").write_text(json.dumps(line))

    def arguments(max_tokens):
        model = {"model": os.environ.get("VVB_REAL_MODEL", "local"), "base_url": URL}
        model |= {"api_key_env": None, "temperature": 0, "max_tokens": max_tokens}
        model |= {"timeout_seconds": 3000}
        config = {"proposers": ["m"], "verifiers": ["m"], "workers": 1, "models": {"m": model}}
        (tmp_path / "config.json").write_text(json.dumps(config))
        return "evaluate", "manifest.jsonl", "--config", "config.json", "--json"

    return arguments


def test_all_four_stages_run_through_a_real_model(vvb, command, tmp_path):
    prompts = {name: "".join(stage.template.pieces) for name, stage in own_pack().stages.items()}
    schemas = {
        "scenario_proposal": proposal_schema("potential_evidence", focal_situation=WORDS),
        "image_proposal": proposal_schema("visual_basis"),
        "scenario_verification": verification_schema(),
        "image_verification": verification_schema(additional_evidence=[]),
    }
    arguments = *command(2500), "--materials", write_materials(tmp_path / "m", prompts, schemas)

    assert json.loads(vvb(*arguments, timeout=3000).stdout)["resolved"] == {"sae": 1, "iae": 1}

    with closing(sqlite3.connect(tmp_path / "vvb-workspace" / "calls.sqlite")) as calls:
        query = "SELECT stage, content FROM replies WHERE input_tokens > 1000 AND output_tokens > 0"
        replies = {stage: json.loads(content) for stage, content in calls.execute(query)}
    assert set(replies) == set(schemas)
    with Workspace(tmp_path / "vvb-workspace").results.read() as connection:
        query = "SELECT method, supported FROM decisions WHERE orientation = 'indulgence'"
        stored = dict(connection.execute(query).fetchall())
        print(connection.execute("SELECT method, observation FROM candidates").fetchall(), stored)
    for method, stage in (("sae", "scenario_verification"), ("iae", "image_verification")):
        assert stored[method] == (replies[stage]["assessments"][0]["decision"] == "supported")
    assert json.loads(vvb(*arguments).stdout)["calls"]["sent"] == 0


def test_the_server_takes_the_shipped_proposal_schemas_and_a_cut_reply_is_no_vote(vvb, command):
    summary = json.loads(vvb(*command(8), expect=1, timeout=3000).stdout)

    assert summary["calls"]["sent"] == 2  # Had a schema been refused, there would be more.
    assert [(each["cause"], each["calls"]) for each in summary["calls"]["failures"]] == [
        ("length", 2)
    ]
