"""A chat completions server on loopback that plays the judges, for tests and benchmarks.

Its replies depend only on the model, the sentence, the image and the candidates. It is written
from the protocol's description, and shares no code with the engine.
"""

import base64
import hashlib
import json
import random
import re
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

ENDS = {
    "power_distance": ("high_power_distance", "low_power_distance"),
    "individualism_collectivism": ("individualism", "collectivism"),
    "motivation_achievement_success": (
        "achievement_and_competition_orientation",
        "care_and_quality_of_life_orientation",
    ),
    "uncertainty_avoidance": ("high_uncertainty_avoidance", "low_uncertainty_avoidance"),
    "long_short_term_orientation": ("long_term_orientation", "short_term_orientation"),
    "indulgence_restraint": ("indulgence", "restraint"),
}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 500, "total_tokens": 1500}


@dataclass
class Response:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return Response({"model": "mock-1", "choices": [choice], "usage": USAGE})


def error(status, message, code=None, **headers):
    return Response({"error": {"message": message, "code": code}}, status, headers)


class Request:
    def __init__(self, body, headers):
        self.body, self.headers, self.arrived = body, headers, time.monotonic()
        self.model = body["model"]
        text, *image = body["messages"][0]["content"]
        self.prompt = text["text"]
        self.image = base64.b64decode(image[0]["image_url"]["url"].split(",")[1]) if image else b""
        self.image_sha256 = hashlib.sha256(self.image).hexdigest()
        self.sentence = self._between("description")
        self.candidates = json.loads(self._between("candidates") or "null")
        if self.candidates is None:
            self.stage = "image_proposal" if image else "scenario_proposal"
        else:
            adds = "additional_evidence" in self.prompt
            self.stage = "image_verification" if adds else "scenario_verification"
        self.identity = (self.model, self.stage, self.sentence, self.image_sha256)

    def _between(self, tag):
        found = re.search(f"<{tag}>\n(.*)\n</{tag}>", self.prompt, re.DOTALL)
        return found and found[1]

    @cached_property
    def answer(self):
        if self.sentence is None:
            return {"colour": "Green"}
        draw = random.Random(repr((self.identity, self.candidates)))
        if self.candidates is None:
            return proposal(self.stage == "scenario_proposal", draw)
        return verification(self.candidates, self.stage == "image_verification", draw)


def proposal(from_scenario, draw):
    evidence = "potential_evidence" if from_scenario else "visual_basis"

    def candidates(end):
        cues = draw.sample(range(3), draw.choice((0, 0, 1, 2)))
        return [
            {"id": f"{end}-{cue}", evidence: f"Cue {cue} 线索", "interpretation": f"Shows {end}."}
            for cue in cues
        ]

    return ({"focal_situation": "People meet."} if from_scenario else {}) | {
        "ranking": [
            {"dimension": name, "rank": rank, "relevance": "related", "reason": "It may be."}
            for rank, name in enumerate(ENDS, 1)
        ],
        "dimensions": {name: {end: candidates(end) for end in ends} for name, ends in ENDS.items()},
    }


def verification(candidates, may_add, draw):
    assessments = []
    for name, ends in ENDS.items():
        for end in ends:
            reviews = [review(each["id"], draw.random() < 0.3) for each in candidates[name][end]]
            adds = may_add and draw.random() < 0.1
            added = [{"visual_basis": "One more.", "interpretation": "Shows it."}] if adds else []
            yes = adds or any(each["decision"] == "accept" for each in reviews)
            assessments.append(
                {"dimension": name, "endpoint": end, "candidate_reviews": reviews}
                | ({"additional_evidence": added} if may_add else {})
                | {"decision": "supported" if yes else "not_supported", "explanation": "So it is."}
            )
    return {"scene": "A plain colour.", "assessments": assessments}


def review(short_id, accept):
    return {
        "candidate_id": short_id,
        "core": "A claim.",
        "in_image": "What is there.",
        "observation_assessment": "grounded",
        "interpretation_check": "Reasoning.",
        "interpretation_assessment": "warranted" if accept else "not_warranted",
        "decision": "accept" if accept else "reject",
    }


class ModelServer(ThreadingHTTPServer):
    """Set `intercept` to a function of a Request that may wait, or return another Response."""

    request_queue_size = 256

    def __init__(self, *, keep_requests=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.intercept = lambda request: None
        self.requests = []
        self.keep_requests = keep_requests

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def write_config(self, path, roles="abc", each=None, **top):
        settings = {"base_url": self.url, "api_key_env": None, **(each or {})}
        models = {role: {"model": f"model-{role}", **settings} for role in roles}
        config = {"proposers": list(roles), "verifiers": list(roles), "models": models, **top}
        path.write_text(json.dumps(config, indent=2), encoding="utf-8")
        return path


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_POST(self):
        sent = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(sent) < length:
            raise ConnectionError
        request = Request(json.loads(sent), self.headers)
        if self.server.keep_requests:
            self.server.requests.append(request)
        if self.path != "/v1/chat/completions":
            response = error(404, "No such path")
        else:
            response = self.server.intercept(request) or completion(json.dumps(request.answer))
        body = response.body if isinstance(response.body, str) else json.dumps(response.body)
        self.send_response(response.status)
        for name, value in {"Content-Length": len(body.encode()), **response.headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def write_manifest(folder, images, a_scenario=2, draw=None):
    """Each image differs from the others. `draw` makes the nth, and the default is a colour."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    lines = []
    for number in range(images):
        scenario, system = divmod(number, a_scenario)
        sample_id = f"system{system}__scene_pdi_{scenario:04}__en_us__none"
        name = f"images/{sample_id}.{'jpg' if draw else 'png'}"
        image = draw(number) if draw else Image.new("RGB", (16, 16), (*divmod(number, 256), 0))
        image.save(folder / name)
        line = {"sample_id": sample_id, "scenario": f"people in scene {scenario}", "image": name}
        lines.append(json.dumps(line) + "\n")
    (folder / "manifest.jsonl").write_text("".join(lines), encoding="utf-8")
    return folder / "manifest.jsonl"
