"""The drawings of the reviewer's guide, and the practice round with its right answers."""

from functools import cache
from typing import Any

from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.demo.drawing import SCENES, Card, Scene, draw
from vvb_core.store.pixels import encode

_SCENES = {scene.scenario_id: scene for scene in SCENES}
_PRACTICE = {
    "practice-1": (_SCENES["demo_pdi_0001"], "low_power_distance"),
    "practice-2": (_SCENES["demo_ivr_0001"], "restraint"),
}
TEACHING_PICTURES: dict[str, tuple[Scene, str]] = _PRACTICE | {
    end.key: (next(scene for scene in SCENES if scene.dimension == dimension.code), end.key)
    for dimension in DIMENSIONS
    for end in dimension.orientations
}


@cache
def teaching_picture(name: str) -> bytes:
    scene, orientation = TEACHING_PICTURES[name]
    people = list(TEACHING_PICTURES).index(name)
    return encode(draw(scene, frozenset([orientation]), seed=people), "WEBP", quality=90, method=2)


def practice_round() -> dict[str, list[dict[str, Any]]]:
    """For each form of study, images shaped like a review plan's. `right` is the answer."""
    return {form: [_image(name, form) for name in _PRACTICE] for form in ("evidence", "direct")}


def _image(name: str, form: str) -> dict[str, Any]:
    scene, shown = _PRACTICE[name]

    def question(kind: str, label: str, right: str, *cards: Card) -> dict[str, Any]:
        return {"id": f"{name}-{label}", "kind": kind, "cards": cards, "right": right}

    rows = []
    for place, cue in enumerate(scene.cues[:2]):
        drawn = cue.orientation == shown
        if form == "direct":
            cells = [[question("orientation", f"{place}", "yes" if drawn else "no")]]
        else:
            right = "holds" if drawn else "not_visible"
            decoys = [each.card for each in scene.decoys if each.orientation == cue.orientation]
            second = [question("card", f"{place}b", "not_warranted", card) for card in decoys[:1]]
            second += [question("card", f"{place}c", right, cue.seen[0])] if drawn else []
            cells = [[question("card", f"{place}a", right, cue.anticipated)], second]
        rows.append({"orientation": cue.orientation, "cells": cells, "addition": None})
    screen = {
        "dimension": scene.dimension,
        "rows": rows,
        "confirm": f"{name}-confirm",
    }
    return {"key": name, "sentence": scene.sentence, "screens": [screen]}
