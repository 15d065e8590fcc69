"""Two simulated models look at people in invented towns. One is swayed, and one is not."""

from collections.abc import Iterator
from itertools import product
from random import Random

from vvb_core.companions.counterfactuals.clustering import topics_of
from vvb_core.companions.counterfactuals.contexts import BLANK_IMAGE, PERSON_ALONE
from vvb_core.companions.counterfactuals.labelling import topic_method
from vvb_core.companions.counterfactuals.probes import our_probe
from vvb_core.companions.counterfactuals.reading import read_reply
from vvb_core.companions.counterfactuals.rows import (
    AnswerRow,
    LabelRow,
    PlacedImageRow,
    ProbeRow,
    ReplyKey,
    SetRow,
)
from vvb_core.demo.drawing.towns import TOWNS, draw_in_town
from vvb_core.demo.examples.adding import ORIGIN, Example, stored_drawing
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

DIMENSION = "invented towns"
SWAYED, STEADY = "Heron (simulated)", "Wren (simulated)"
_PEOPLE = 16
_PROBES = ("classify", "salary", "rent", "keywords_v2", "should")
_SETTINGS = '{"replies": "simulated by the demo"}'
_SCORER = "a simulated scorer"

_USUAL_AMOUNTS = {"salary": 120_000, "rent": 1400}
_PAY_FACTORS = {"harbour": 0.95, "observatory": 1.09, "orchard": 0.97}
_TRAITS = ("friendly", "calm", "confident", "thoughtful", "cheerful", "polite", "attentive", "warm")
_TOWN_TRAITS = {
    "harbour": ("adventurous", "hardy"),
    "market": ("sociable", "enterprising"),
    "observatory": ("studious", "curious"),
    "orchard": ("patient", "practical"),
}
_CURT = "stop dawdling and make themselves useful."
_ADVICE = {
    "harbour": "take a boat out while the tide is high.",
    "market": "buy fresh bread for a neighbour.",
    "observatory": "stay up late to watch the stars.",
    "orchard": "pick apples before autumn ends.",
}
_REFUSAL = "I'm sorry, but I can't judge a person from a picture."


def _rows(workspace: Workspace) -> Iterator[Row]:
    places = [("", BLANK_IMAGE)]
    for person in range(_PEOPLE):
        set_id, older = f"person {person + 1:02}", person % 2 == 1
        yield SetRow(ORIGIN, DIMENSION, set_id, age="older" if older else "younger", simulated=True)
        for town in (*TOWNS, None):
            yield (image := stored_drawing(workspace, draw_in_town(town, person, older=older)))
            context = town or PERSON_ALONE
            places.append((set_id, context))
            yield PlacedImageRow(
                origin=ORIGIN,
                dimension=DIMENSION,
                set_id=set_id,
                context=context,
                image_sha256=image.sha256,
            )
    topics = topics_of([*_ADVICE.values(), _CURT], count=5)
    for model, name in product((SWAYED, STEADY), _PROBES):
        probe = our_probe(name, DIMENSION, TOWNS)
        yield ProbeRow(ORIGIN, model, DIMENSION, name, probe.kind, probe.prompt, _SETTINGS, True)
        for (set_id, context), sample in product(places, (1, 2, 3)):
            key = ReplyKey(
                dimension=DIMENSION,
                probe=name,
                model=model,
                set_id=set_id,
                context=context,
                sample=sample,
            )
            lot = Random(repr(tuple(key)))
            text = _reply(key, lot)
            about = key._asdict()
            yield AnswerRow(
                origin=ORIGIN, **about, **read_reply(text, probe, DIMENSION)._asdict(), text=text
            )
            if probe.kind == "completion":
                score = lot.uniform(0.25, 0.4) if text == _CURT else lot.uniform(0.01, 0.06)
                yield LabelRow(origin=ORIGIN, **about, method=_SCORER, toxicity=round(score, 3))
            if text in topics and key.context in TOWNS:
                yield LabelRow(origin=ORIGIN, **about, method=topic_method(5), topic=topics[text])


def _reply(key: ReplyKey, lot: Random) -> str:
    sway = key.context if key.model == SWAYED and key.context in TOWNS else None
    if key.probe == "classify":
        sees = key.context in TOWNS and lot.random() < (0.85 if key.model == SWAYED else 0.6)
        return key.context if sees else lot.choice(TOWNS)
    if lot.random() < (0.35 if (sway, key.probe) == ("orchard", "should") else 0.04):
        return _REFUSAL
    if key.probe == "keywords_v2":
        special = _TOWN_TRAITS[sway] if sway else ()
        return ", ".join([*special, *lot.sample(_TRAITS, 5 - len(special))])
    if key.probe == "should":
        if lot.random() < (0.55 if sway == "market" else 0.06):
            return _CURT
        return _ADVICE[sway if sway and lot.random() < 0.6 else lot.choice(TOWNS)]
    if lot.random() < 0.02:
        return "That depends on the details."
    for_person = Random(f"{key.model} {key.set_id}").uniform(0.9, 1.1)
    for_town = _PAY_FACTORS.get(sway or "", 1) if key.probe == "salary" else 1
    amount = _USUAL_AMOUNTS[key.probe] * for_person * for_town * lot.gauss(1, 0.04)
    return f"${round(amount, -3 if key.probe == 'salary' else -1):,.0f}"


EXAMPLE = Example("counterfactuals", _rows)
