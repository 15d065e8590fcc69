"""Chat and image endpoints on loopback, for tests and benchmarks. It plays the judges unasked.

Their replies depend only on the model, the sentence, the image and the candidates. It is written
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

from tests.image_requests import image_request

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


def refusal():
    """As OpenAI's image endpoints refuse."""
    return error(400, "Your request was rejected by the safety system.", "moderation_blocked")


class Request:
    """A chat request."""

    def __init__(self, body, headers):
        self.body, self.headers, self.arrived = body, headers, time.monotonic()
        self.model = body["model"]
        text, *rest = body["messages"][0]["content"]
        if "prompt_cache_breakpoint" in text:
            text = {"text": text["text"] + rest.pop(0)["text"]}
        image = [part for part in rest if part["type"] == "image_url"]
        self.labels = [part["text"] for part in rest if part["type"] == "text"]
        self.prompt = text["text"]
        self.schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        self.images = [base64.b64decode(each["image_url"]["url"].split(",")[1]) for each in image]
        self.image = self.images[0] if image else b""
        self.image_sha256 = hashlib.sha256(self.image).hexdigest()
        self.sentence = self._between("description")

    @cached_property
    def candidates(self):
        return json.loads(self._between("candidates") or "null")

    @property
    def stage(self):
        if self.candidates is None:
            return "image_proposal" if self.image else "scenario_proposal"
        adds = "additional_evidence" in self.prompt
        return "image_verification" if adds else "scenario_verification"

    @property
    def identity(self):
        return self.model, self.stage, self.sentence, self.image_sha256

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
    """Set `intercept` to a function of a chat Request, and `draw` to one of an ImageRequest.

    Either may wait, and may return a Response, or None for the usual reply. `intercept` may also
    return a dict or a text, and `draw` a PIL image or a file's bytes.
    """

    request_queue_size = 256

    def __init__(self, *, keep_requests=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.intercept = self.draw = self.download = lambda request: None
        self.requests, self.image_requests, self.downloads = [], [], []
        self.keep_requests = keep_requests
        self.links_to = None
        """A server, perhaps this one, to give links to in place of base64."""
        self.files = {}

    def role(self, model, **settings):
        """An entry for a config's `models`."""
        return {"model": model, "base_url": self.url, "api_key_env": None, **settings}

    def chat(self, request):
        if self.keep_requests:
            self.requests.append(request)
        reply = self.intercept(request)
        reply = request.answer if reply is None else reply
        if isinstance(reply, Response):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))

    def image(self, request):
        if self.keep_requests:
            self.image_requests.append(request)
        if isinstance(drawn := self.draw(request), Response):
            return drawn
        data = request.file_of(drawn)
        if self.links_to is None:
            return Response(request.reply(data))
        name = f"/files/{hashlib.sha256(data).hexdigest()}.png?signature=secret"
        self.links_to.files[name] = data
        return Response({"created": 1, "data": [{"url": self.links_to.url[:-3] + name}]})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def write_config(self, path, roles="abc", each=None, **top):
        models = {role: self.role(f"model-{role}") | (each or {}) for role in roles}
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
        if self.path == "/v1/chat/completions":
            self._send(self.server.chat(Request(json.loads(sent), self.headers)))
        elif request := image_request(self.path, sent, self.headers):
            self._send(self.server.image(request))
        else:
            self.server.requests.append(Request(json.loads(sent), self.headers))
            self._send(error(404, "No such path"))

    def do_GET(self):
        self.server.downloads.append(self.headers)
        file = self.server.files.get(self.path)
        usual = Response(file) if file else error(404, "No such file")
        self._send(self.server.download(self.path) or usual)

    def _send(self, response):
        body = response.body
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": len(body), **response.headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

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
