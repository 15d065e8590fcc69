"""The drawings of the reviewer's guide, and the practice round with its right answers."""

from collections.abc import Collection
from functools import cache
from typing import Any

from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.demo.drawing import SCENES, Card, Scene, draw
from vvb_core.store.pixels import encode

_SCENES = {
    dimension.code: next(scene for scene in SCENES if scene.dimension == dimension.code)
    for dimension in DIMENSIONS
}
_PRACTICE = {
    dimension.code: {f"practice-{end.key}": end.key for end in reversed(dimension.orientations)}
    for dimension in DIMENSIONS
}
TEACHING_PICTURES: dict[str, tuple[Scene, str]] = {
    name: (_SCENES[code], orientation)
    for code, pictures in _PRACTICE.items()
    for practice, orientation in pictures.items()
    for name in (practice, orientation)
}
"""The guide's drawings are named by their orientation. The practice has other people in its own."""


@cache
def teaching_picture(name: str) -> bytes:
    scene, orientation = TEACHING_PICTURES[name]
    people = list(TEACHING_PICTURES).index(name)
    return encode(draw(scene, frozenset([orientation]), seed=people), "WEBP", quality=90, method=2)


def practice_round() -> dict[str, dict[str, list[dict[str, Any]]]]:
    """By form of study and dimension, images shaped like a review plan's. `right` is the answer."""
    return {
        form: {code: [_image(name, form) for name in names] for code, names in _PRACTICE.items()}
        for form in ("evidence", "direct")
    }


def practice_pictures(dimensions: Collection[str]) -> list[str]:
    """The names of the drawings that a practice on these dimensions may show."""
    return [name for code, names in _PRACTICE.items() if code in dimensions for name in names]


def _image(name: str, form: str) -> dict[str, Any]:
    scene, shown = TEACHING_PICTURES[name]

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
