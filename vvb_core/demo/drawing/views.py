"""The horizon: the only part of a picture that a geographic cue changes.

A view is 300 units wide, and stands on the pen's origin at its left end.
"""

from collections.abc import Callable

from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.palettes import Colour, darker, lighter, mix


def _hills(pen: Pen) -> None:
    far = pen.palette.distance
    haze = mix(far, pen.palette.sky, 0.5)
    pen.blob("0,0 0,0 30,-50 90,-104 160,-50 240,0 240,0", haze)
    pen.blob("80,0 80,0 150,-34 225,-82 280,-40 300,0 300,0", far)
    for x, height in ((36, 44), (58, 32), (250, 50), (272, 36)):
        pen.oval(x, -height / 2 - 6, 9, height / 2, darker(far, 0.2))
        pen.box(x - 1, -8, x + 1, 0, darker(far, 0.2))


def _towers_and_water_tank(pen: Pen) -> None:
    far = pen.palette.distance
    haze, dark = mix(far, pen.palette.sky, 0.5), darker(far, 0.3)
    for left, height in ((4, 70), (52, 108), (128, 92), (170, 60), (266, 84)):
        pen.box(left, -height, left + 32, 0, haze)
    spire = pen.at(108, 0)
    spire.shape("-22,0 -22,-84 -15,-84 -15,-122 -7,-122 -7,-138 -2,-142 0,-172 0,0", far)
    spire.shape("22,0 22,-84 15,-84 15,-122 7,-122 7,-138 2,-142 0,-172 0,0", darker(far, 0.1))
    for x in (-9, 0, 9):
        spire.line(((x, -112), (x, -8)), 1.6, haze)
    brick = mix(pen.palette.red, far, 0.4)
    for left, right, height in ((18, 76, 52), (176, 276, 56)):
        pen.box(left, -height, right, 0, brick)
        pen.box(left - 3, -height - 4, right + 3, 2 - height, dark)
        for x in range(left + 8, right - 8, 18):
            pen.box(x, 10 - height, x + 8, 22 - height, pen.palette.paper)
            pen.box(x, 30 - height, x + 8, 42 - height, pen.palette.paper)
    tank = pen.at(228, -60)
    tank.line("-18,0 -15,-26 18,0 15,-26 -18,0", 2.4, dark)
    tank.box(-20, -62, 20, -25, pen.palette.wood)
    tank.shape("-25,-62 0,-80 25,-62", dark)
    for y in (-50, -36):
        tank.line(((-20, y), (20, y)), 1.6, dark)


def _peaks_and_pagoda(pen: Pen) -> None:
    far = pen.palette.distance
    haze, dark = mix(far, pen.palette.sky, 0.5), darker(far, 0.4)
    pen.blob("0,0 0,0 14,-70 34,-140 62,-110 72,-40 96,-120 124,-96 146,0 146,0", haze)
    pen.blob("110,0 110,0 136,-90 162,-84 180,-30 256,-40 272,-110 294,-80 300,0 300,0", far)
    walls = mix(pen.palette.red, far, 0.15)
    for storey in range(4):
        _tiled_hall(pen.at(214, -35 * storey + storey**2, 1 - 0.14 * storey), walls, dark)
    pen.line("214,-122 214,-146", 2.6, dark)
    _tiled_hall(pen.at(72, 0, 1.15), walls, dark)
    for x, y in ((24, -128), (66, -118)):
        lantern = pen.at(x, y)
        lantern.line("0,-12 0,26", 2, pen.palette.gold)
        lantern.oval(0, 0, 14, 12, pen.palette.red)
        lantern.line(arc(0, 0, 6, 12, 0, 360), 1, lighter(pen.palette.red))
        lantern.box(-6, -14, 6, -11, pen.palette.gold)
        lantern.box(-6, 11, 6, 14, pen.palette.gold)
    pen.curve("0,0 0,-152 0,-152 24,-140 66,-130 100,-140", 1.4, dark)


def _tiled_hall(pen: Pen, walls: Colour, roof: Colour) -> None:
    pen.box(-27, -24, 27, 0, walls)
    for x in (-15, 0, 15):
        pen.box(x - 3, -17, x + 3, -5, pen.palette.gold)
    eaves = "-48,-33 -48,-33 -30,-28 -18,-39 -18,-39 18,-39 18,-39 30,-28 48,-33 48,-33"
    pen.blob(f"{eaves} 36,-20 -36,-20", roof)


VIEWS: dict[str, Callable[[Pen], None]] = {
    "none": _hills,
    "us": _towers_and_water_tank,
    "cn": _peaks_and_pagoda,
}
