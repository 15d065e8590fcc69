"""The prompt and seed that AUTOMATIC1111 or ComfyUI wrote into an image file."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vvb_core.formats.text import without_broken_characters
from vvb_core.limits import MAX_FIELD_CHARACTERS
from vvb_core.store.pixels import embedded_texts

_SETTINGS_LINE = re.compile(r"^Steps: \d+", re.MULTILINE)
_NEGATIVE_LINE = re.compile(r"^Negative prompt:", re.MULTILINE)
_SEED_SETTING = re.compile(r"(?:^|, )Seed: (\d{1,20})\b")
# The inputs by which a ComfyUI sampler or guider takes its prompt, and those that hold its words.
_PROMPT_INPUTS = ("positive", "guider", "conditioning")
_TEXT_INPUTS = ("text", "text_g", "t5xxl", "prompt", "value", "string")

_Graph = Mapping[str, Mapping[str, Any]]
"""Each ComfyUI node's inputs, by its id. An input is a value, or a link `[node id, output]`."""


@dataclass(frozen=True)
class Embedded:
    prompt: str | None = None
    seed: int | None = None


def read_embedded(path: Path) -> Embedded:
    """What the file says for certain. A workflow with two different prompts gives none."""
    texts = embedded_texts(path)
    found = _from_parameters(texts.get("parameters", ""))
    if not found.prompt:
        found = _from_workflow(texts.get("prompt", ""))
    if not found.prompt or len(found.prompt) > MAX_FIELD_CHARACTERS:
        return Embedded(seed=found.seed)
    return Embedded(prompt=without_broken_characters(found.prompt), seed=found.seed)


def _from_parameters(text: str) -> Embedded:
    """AUTOMATIC1111 writes the prompt, perhaps a negative prompt, then a line of settings."""
    if not (settings := list(_SETTINGS_LINE.finditer(text))):
        return Embedded()
    start = settings[-1].start()
    seed = _SEED_SETTING.search(text[start:])
    prompt = _NEGATIVE_LINE.split(text[:start])[0].strip()
    return Embedded(prompt=prompt, seed=int(seed[1]) if seed else None)


def _from_workflow(text: str) -> Embedded:
    try:
        graph = {key: dict(node["inputs"]) for key, node in json.loads(text).items()}
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return Embedded()
    samplers = [inputs for inputs in graph.values() if "positive" in inputs or "guider" in inputs]
    prompts = {words for inputs in samplers for words in _prompts_behind(inputs, graph)}
    seeds = {inputs.get(name) for inputs in graph.values() for name in _seed_inputs(inputs)}
    return Embedded(
        prompt=prompts.pop() if len(prompts) == 1 else None,
        seed=seeds.pop() if len(seeds) == 1 else None,
    )


def _seed_inputs(inputs: Mapping[str, Any]) -> list[str]:
    return [n for n in ("seed", "noise_seed") if type(inputs.get(n)) is int and inputs[n] >= 0]


def _prompts_behind(sampler: Mapping[str, Any], graph: _Graph) -> Iterator[str]:
    """Follows the positive links back to their text. A negative link is never followed."""
    waiting, seen = [sampler], set()
    while waiting:
        inputs = waiting.pop()
        for name, value in inputs.items():
            if not (name.startswith(_PROMPT_INPUTS) or name in _TEXT_INPUTS):
                continue
            if isinstance(value, str) and name in _TEXT_INPUTS and value.strip():
                yield value.strip()
            elif isinstance(value, list) and value and (node := str(value[0])) not in seen:
                seen.add(node)
                waiting.append(graph.get(node, {}))
