"""The twelve scenes. Each borrows another's two groups for its background."""

from dataclasses import replace

from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.situations import (
    belonging,
    horizons,
    pleasure,
    power,
    striving,
    unknowns,
)


def _placed(where: str, card: Card) -> Card:
    text = card.observation
    return replace(card, observation=f"{where}, {text[0].lower()}{text[1:]}")


def _in_background(cue: Cue) -> Cue:
    return replace(
        cue,
        seen=tuple(_placed("In the background", card) for card in cue.seen),
        anticipated=_placed("Nearby", cue.anticipated),
    )


def _with_background(scene: Scene, lender: Scene) -> Scene:
    return replace(scene, cues=(*scene.cues, *map(_in_background, lender.cues)))


SCENES = (
    _with_background(power.CLASSROOM, striving.RACE),
    _with_background(power.OFFICE, pleasure.BIRTHDAY),
    _with_background(belonging.FUTURE, horizons.WINDFALL),
    _with_background(belonging.MEAL, pleasure.AFTERNOON),
    _with_background(striving.RACE, unknowns.FORK),
    _with_background(striving.STUDIO, power.CLASSROOM),
    _with_background(unknowns.LABORATORY, power.OFFICE),
    _with_background(unknowns.FORK, horizons.ORCHARD),
    _with_background(horizons.ORCHARD, belonging.FUTURE),
    _with_background(horizons.WINDFALL, belonging.MEAL),
    _with_background(pleasure.BIRTHDAY, unknowns.LABORATORY),
    _with_background(pleasure.AFTERNOON, striving.STUDIO),
)
