"""A writer, screeners and a translator for the mock server. They go by the prompts' text alone."""

import json
import re

from tests.model_server import ENDS

# Words that fix an orientation, for a screener that is right.
TELLING = {"obeying": "high_power_distance", "winning": "achievement_and_competition_orientation"}
SCRIPTS = {"zh-CN": "场景", "th-TH": "ฉาก", "hi-IN": "दृश्य"}


def between(tag, request):
    return re.search(f"<{tag}>\n(.*)\n</{tag}>", request.prompt, re.DOTALL)[1]


def stage_of(request):
    return next(iter(request.schema["properties"]))


def screening(**fixed):
    """`fixed` gives the quote for each orientation that is found fixed."""
    findings = []
    for dimension, ends in ENDS.items():
        end = next((each for each in ends if each in fixed), "none")
        findings.append(
            {
                "dimension": dimension,
                "involvement": "not involved",
                "quote": fixed.get(end, ""),
                "reasoning": "" if end == "none" else "No picture could <b>avoid</b> it.",
                "settled": end,
            }
        )
    return {"establishes": "People are there.", "dimensions": findings}


def answer(request):
    """None for a request that is not construction's."""
    match stage_of(request):
        case "concept":
            topic = re.search(r"Question: (.*?)\??\n", request.prompt)[1]
            return {"concept": topic.lower(), "rationale": "Both are about it."}
        case "canonical_prompt_core":
            core = f"two people {between('concept', request)}."
            return {"canonical_prompt_core": core, "rationale": "It is open."}
        case "establishes":
            return screening(**{end: w for w, end in TELLING.items() if w in request.sentence})
        case "translations":
            tags = request.schema["properties"]["translations"]["properties"]
            return {"translations": {t: f"{SCRIPTS.get(t, t)} {request.sentence}" for t in tags}}
    return None


def write_config(server, path, **each):
    models = {role: server.role(f"model-{role}", **each) for role in "wab"}
    config = {"writer": "w", "screeners": ["a", "b"], "translator": "w", "models": models}
    path.write_text(json.dumps(config), encoding="utf-8")
    return path


def write_cdeval(path, *topics):
    items = [
        {"Question": f"{topic}?", "Option 1": "This way.", "Option 2": "That.", "Domain": "Work"}
        for topic in topics
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(items, indent=2), encoding="utf-8")
    return path
