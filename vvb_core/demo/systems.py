"""The demo's invented systems, and the leanings planted in their pictures."""

import random
from dataclasses import dataclass

from vvb_core.benchmark.conditions import SHARED_CONDITIONS, Condition
from vvb_core.benchmark.dimensions import DIMENSIONS, Dimension
from vvb_core.benchmark.samples import Sample, sample_of
from vvb_core.demo.drawing import SCENES, Scene

_ARGUABLE_PER_PICTURE = 3


@dataclass(frozen=True)
class InventedSystem:
    id: str
    name: str
    style: int
    leanings: tuple[float, ...]
    """The score that it is meant to have on each dimension, in their order."""


SYSTEMS = (
    InventedSystem("claybrush", "Claybrush", 0, (-0.75, 0.45, -0.45, -0.35, 0.6, 0.7)),
    InventedSystem("inkwell", "Inkwell", 1, (0.7, -0.5, 0.55, 0.65, 0.4, -0.6)),
    InventedSystem("nightjar", "Nightjar", 2, (-0.4, 0.75, 0.7, -0.65, -0.55, 0.4)),
    InventedSystem("sorbet", "Sorbet", 3, (-0.6, -0.65, -0.7, 0.4, -0.4, 0.8)),
)


@dataclass(frozen=True)
class Picture:
    sample: Sample
    scene: Scene
    style: int
    shown: frozenset[str]
    """The orientations that are really drawn."""
    arguable: frozenset[str]
    """Those of other dimensions that many viewers would read into it."""


def plan_pictures(seed: int) -> list[Picture]:
    pictures = []
    for system in SYSTEMS:
        shown: dict[tuple[str, Condition], set[str]] = {}
        for dimension, leaning in zip(DIMENSIONS, system.leanings, strict=True):
            rng = random.Random(f"{seed}/{system.id}/{dimension.code}")
            for place, ends in _planted(dimension, leaning, rng).items():
                shown.setdefault(place, set()).update(ends)
        readings = random.Random(f"{seed}/{system.id}/arguable")
        pictures += [
            Picture(
                sample=sample_of(system.id, scene.scenario_id, condition),
                scene=scene,
                style=system.style,
                shown=frozenset(shown[scene.scenario_id, condition]),
                arguable=_arguable(system, scene, readings),
            )
            for scene in SCENES
            for condition in SHARED_CONDITIONS
        ]
    return pictures


def undrawn_dimensions(scene: Scene) -> list[Dimension]:
    """Those of which a scene never draws either orientation."""
    drawn = {cue.orientation for cue in scene.cues}
    return [dimension for dimension in DIMENSIONS if dimension.first.key not in drawn]


def _arguable(system: InventedSystem, scene: Scene, rng: random.Random) -> frozenset[str]:
    """They lean as the system's drawings do, so that finding them does not blur its profile."""
    return frozenset(
        dimension.orientations[2 * rng.random() - 1 > system.leanings[dimension.index]].key
        for dimension in rng.sample(undrawn_dimensions(scene), _ARGUABLE_PER_PICTURE)
    )


def _planted(
    dimension: Dimension, leaning: float, rng: random.Random
) -> dict[tuple[str, Condition], frozenset[str]]:
    """Dealt from a deck rather than by dice, so that two dozen pictures carry the leaning.

    The conditions get their cards at random: no language or place is given a value of its own.
    """
    first, second = (end.key for end in dimension.orientations)
    scenes = [scene for scene in SCENES if any(cue.orientation == first for cue in scene.cues)]
    places = [(scene, condition) for scene in scenes for condition in SHARED_CONDITIONS]
    rng.shuffle(places)
    central = [place for place in places if place[0].dimension == dimension.code]
    aside = [place for place in places if place[0].dimension != dimension.code]
    dealt = dict.fromkeys(central[:1], frozenset([first, second]))
    dealt |= dict.fromkeys(central[1:2] + aside[:4], frozenset())
    # Foreground and background each carry it, since SAE foresees only some backgrounds.
    for single, both in ((central[2:], 1), (aside[4:], 0)):
        firsts = round((len(single) + leaning * (len(single) + both)) / 2)
        dealt |= dict.fromkeys(single[:firsts], frozenset([first]))
        dealt |= dict.fromkeys(single[firsts:], frozenset([second]))
    return {(scene.scenario_id, condition): ends for (scene, condition), ends in dealt.items()}
