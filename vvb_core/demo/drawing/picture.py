"""Puts one picture together: backdrop, background group, main groups."""

from dataclasses import replace
from random import Random

from PIL import Image

from vvb_core.demo.drawing import backdrops, props
from vvb_core.demo.drawing.canvas import HEIGHT, SUPERSAMPLE, WIDTH, Pen
from vvb_core.demo.drawing.model import Scene, Tableau
from vvb_core.demo.drawing.palettes import PALETTES, darker, lighter
from vvb_core.demo.drawing.people import Cast
from vvb_core.demo.drawing.views import VIEWS

_PLACES_IN_A_GROUP = 3


def draw(
    scene: Scene,
    shown: frozenset[str],
    *,
    cue: str = "none",
    style: int = 0,
    seed: int = 0,
    signs: bool = True,
) -> Image.Image:
    """The scene with exactly the orientations in `shown`, 768 by 576.

    The geographic cue changes the view, the style the palette, and the seed the people.
    """
    _check(scene, shown, cue, style)
    palette = replace(PALETTES[style], signs=signs)
    size = WIDTH * SUPERSAMPLE, HEIGHT * SUPERSAMPLE
    image = Image.new("RGB", size, palette.sky if scene.outdoors else palette.wall)
    pen = Pen.on(image, palette)
    layout = Random(f"layout {seed}")
    if layout.random() < 0.5:
        pen = pen.at(WIDTH, 0, facing=-1)
    (backdrops.open_air if scene.outdoors else backdrops.room)(pen, cue)
    for decoy in scene.decoys:
        decoy.paint(pen)

    ground = lighter(palette.grass if scene.outdoors else palette.floor, 0.2)
    shade = darker(ground, 0.16)

    def stage(tableau: Tableau, group: int, x: float, y: float, scale: float) -> None:
        spot = pen.at(x, y, scale)
        spot.bare.oval(0, -2, 156, 24, ground)
        tableau(Cast(spot, seed, group * _PLACES_IN_A_GROUP, shade))

    main = [each.tableau for each in scene.cues[:2] if each.orientation in shown]
    aside = [each.tableau for each in scene.cues[2:] if each.orientation in shown]
    if aside:
        stage(aside[0], 2, 670, 440, 0.57)
    elif scene.outdoors:
        _shrubs(pen)
    else:
        props.pot_plant(pen.at(690, 440, 1.05))
    if len(main) == 2:
        stage(main[0], 0, 156, 534, 0.91)
        stage(main[1], 1, 440, 542, 0.91)
    else:
        stage(main[0] if main else scene.plain, 0, 300 + layout.uniform(-24, 24), 532, 1.34)
    return image.reduce(SUPERSAMPLE)


def _shrubs(pen: Pen) -> None:
    leaf = pen.palette.leaf
    pen.blob("630,440 630,440 630,396 668,372 704,400 708,440 708,440", darker(leaf, 0.1))
    pen.blob("676,446 676,446 680,410 716,396 744,416 746,446 746,446", lighter(leaf, 0.14))


def _check(scene: Scene, shown: frozenset[str], cue: str, style: int) -> None:
    drawable = [each.orientation for each in scene.cues]
    if unknown := sorted(shown.difference(drawable)):
        raise ValueError(f"{scene.scenario_id} cannot show {', '.join(unknown)}.")
    if shown.issuperset(drawable[2:]):
        raise ValueError(f"{scene.scenario_id} shows only one of {' and '.join(drawable[2:])}.")
    if cue not in VIEWS:
        raise ValueError(f"The cue must be one of {', '.join(VIEWS)}, not {cue!r}.")
    if not 0 <= style < len(PALETTES):
        raise ValueError(f"The style must be from 0 to {len(PALETTES) - 1}, not {style}.")
