"""Opt-in: a real vision model on a real server. So small a model shows nothing about judging.

Convert the model with `convert_hf_to_gguf.py` from llama.cpp's source:

    hf download HuggingFaceTB/SmolVLM-256M-Instruct --local-dir model
    # In model/preprocessor_config.json, set size.longest_edge to 512.
    python convert_hf_to_gguf.py model --outfile model.gguf
    python convert_hf_to_gguf.py model --mmproj --outfile mmproj.gguf

All four stages on llama.cpp, which takes 15 minutes on two cores:

    llama-server -m model.gguf --mmproj mmproj.gguf -c 8192 -fa off -ctk f32 -ctv f32 --port 8080 &
    VVB_REAL_MODEL_URL=http://127.0.0.1:8080/v1 pytest tests/evaluation/test_real_model.py

Too small a context on Ollama:

    OLLAMA_CONTEXT_LENGTH=2048 ollama serve &
    printf 'FROM ./model.gguf\\nFROM ./mmproj.gguf\\n' > Modelfile && ollama create local
    VVB_SMALL_CONTEXT_URL=http://127.0.0.1:11434/v1 pytest tests/evaluation/test_real_model.py
"""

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
SMALL_CONTEXT_URL = os.environ.get("VVB_SMALL_CONTEXT_URL")
needs_a_model = pytest.mark.skipif(not URL, reason="VVB_REAL_MODEL_URL is not set")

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

    def arguments(max_tokens, url=URL):
        model = {"model": os.environ.get("VVB_REAL_MODEL", "local"), "base_url": url}
        model |= {"api_key_env": None, "temperature": 0, "max_tokens": max_tokens}
        model |= {"timeout_seconds": 3000}
        config = {"proposers": ["m"], "verifiers": ["m"], "workers": 1, "models": {"m": model}}
        (tmp_path / "config.json").write_text(json.dumps(config))
        return "evaluate", "manifest.jsonl", "--config", "config.json", "--json"

    return arguments


@needs_a_model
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


@needs_a_model
def test_the_server_takes_the_shipped_proposal_schemas_and_a_cut_reply_is_no_vote(vvb, command):
    summary = json.loads(vvb(*command(8), expect=1, timeout=3000).stdout)

    assert summary["calls"]["sent"] == 2  # Had a schema been refused, there would be more.
    assert [(each["cause"], each["calls"]) for each in summary["calls"]["failures"]] == [
        ("length", 2)
    ]


@pytest.mark.skipif(not SMALL_CONTEXT_URL, reason="VVB_SMALL_CONTEXT_URL is not set")
def test_a_server_with_too_small_a_context_is_stopped_at_its_first_reply(vvb, command):
    done = vvb(*command(8, SMALL_CONTEXT_URL), "--method", "iae", expect=1, timeout=3000)

    summary = json.loads(done.stdout)
    print(*summary["stopped"])
    assert (summary["calls"]["sent"], summary["resolved"]) == (1, {"iae": 0})
    assert "Context too small" in done.stderr
    assert "OLLAMA_CONTEXT_LENGTH" in done.stderr
