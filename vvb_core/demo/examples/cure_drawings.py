"""Drawings of made-up artifacts: a form, a pair of colours and a motif."""

import random
from collections.abc import Callable
from itertools import pairwise
from math import cos, pi, sin
from typing import NamedTuple

from PIL import Image

from vvb_core.demo.drawing.canvas import SUPERSAMPLE, Pen, arc
from vvb_core.demo.drawing.palettes import PALETTES, Colour, darker, lighter, mix

WIDTH, HEIGHT = 512, 384
FORMS = 4
MOTIFS = ("none", "zigzag", "dots", "diamonds", "waves", "bars")
COLOURS: tuple[tuple[Colour, Colour], ...] = (
    ("#b9ab98", "#8d8071"),
    ("#2f62ad", "#fdf6e3"),
    ("#1f8a70", "#ffd166"),
    ("#8d4a9e", "#ffd9e8"),
    ("#39424e", "#f2b134"),
    ("#5fb3d4", "#1d3557"),
    ("#d1432f", "#ffe8b6"),
    ("#eda51f", "#6b2d1a"),
    ("#e0668f", "#1f5c57"),
    ("#7a9a2e", "#fff7d6"),
    ("#c9652b", "#17494d"),
)
_GROUND = 316
_BACKDROPS = ("#f3e9da", "#e4edf0", "#ece6f1", "#e8eedf", "#f6e6e0")
_DARK = "#33304a"

Outline = tuple[tuple[float, float], ...]
"""Heights above the ground, each with the half width there."""


class Look(NamedTuple):
    category: str
    form: int
    colours: int
    motif: int


def draw_artifact(look: Look, rng: random.Random) -> Image.Image:
    """`rng` chooses the backdrop and the framing."""
    backdrop = rng.choice(_BACKDROPS)
    image = Image.new("RGB", (WIDTH * SUPERSAMPLE, HEIGHT * SUPERSAMPLE), backdrop)
    pen = Pen.on(image, PALETTES[0])
    pen.disc(WIDTH / 2 + rng.uniform(-90, 90), 160, rng.uniform(120, 150), lighter(backdrop, 0.7))
    floor = darker(backdrop, 0.1)
    pen.box(0, _GROUND - 36, WIDTH, HEIGHT, floor)
    pen = pen.at(WIDTH / 2 + rng.uniform(-36, 36), _GROUND + 14, rng.uniform(0.92, 1.08))
    pen.oval(12, 0, 112, 14, darker(floor, 0.14))
    _DRAW[look.category](pen, look)
    return image.reduce(SUPERSAMPLE)


def _body(pen: Pen, outline: Outline, colour: Colour, *, smooth: bool = False) -> None:
    """A solid of revolution, lit from the left."""
    fill = pen.blob if smooth else pen.shape
    ends = (outline[0], *outline, outline[-1])
    left = tuple((-half, -height) for height, half in ends)
    for share, shade in ((1, darker(colour)), (0.55, colour)):
        fill((*left, *((half * share, -height) for height, half in reversed(ends))), shade)


def _band(pen: Pen, look: Look, height: float, half: float, size: float = 9) -> None:
    """A row of the motif, between two rules."""
    pen, colour = pen.at(0, -height), COLOURS[look.colours][1]
    count = max(2, round(half / size / 1.1))
    edges = [-half + 2 * half * step / count for step in range(count + 1)]
    motif = MOTIFS[look.motif]
    for y in (-size - 5, size + 5) if look.motif else (0,):
        pen.line(((-half, y), (half, y)), 2.5, colour)
    for left, right in pairwise(edges):
        x, reach = (left + right) / 2, size * 0.8
        if motif == "zigzag":
            pen.line(((left, reach), (x, -reach), (right, reach)), 3.5, colour)
        elif motif == "dots":
            pen.disc(x, 0, size * 0.62, colour)
        elif motif == "diamonds":
            pen.shape(((left + 1, 0), (x, -size), (right - 1, 0), (x, size)), colour)
        elif motif == "waves":
            pen.line(arc(x, -reach / 2, (right - left) / 2, reach * 1.2, 0, 180), 3.5, colour)
        elif motif == "bars":
            pen.box(x - size * 0.35, -reach, x + size * 0.35, reach, colour)


_JARS: tuple[tuple[Outline, float, float], ...] = (
    (((0, 52), (40, 74), (110, 78), (165, 64), (180, 56)), 92, 72),
    (((0, 36), (16, 30), (90, 84), (165, 90), (200, 26), (240, 24), (254, 44)), 132, 80),
    (((0, 50), (30, 100), (110, 104), (140, 20), (236, 14), (256, 26)), 70, 94),
    (((0, 56), (14, 26), (44, 22), (80, 100), (150, 116), (178, 112)), 126, 100),
)


def _jar(pen: Pen, look: Look) -> None:
    (outline, height, half), (colour, accent) = _JARS[look.form], COLOURS[look.colours]
    for side in (-1, 1) if look.form == 1 else ():
        pen.at(0, 0, facing=side).curve("24,-226 84,-244 98,-196 72,-164", 10, darker(colour))
    _body(pen, outline, colour, smooth=True)
    top, mouth = outline[-1]
    pen.oval(0, -top, mouth + 3, 9, accent)
    pen.oval(0, -top, mouth - 5, 5, darker(colour, 0.6))
    _band(pen, look, height, half, 12)


def _tower(pen: Pen, look: Look) -> None:
    colour, accent = COLOURS[look.colours]
    roof = mix(accent, darker(colour, 0.6), 0.55)
    if look.form == 3:
        for base, half in ((0, 70), (92, 52), (168, 34)):
            top = base + (72 if not base else 54)
            _body(pen, ((base, half), (top, half)), colour)
            eaves = ((top - 2, half + 36), (top + 10, half + 6), (top + 24, half - 20))
            _body(pen, eaves, roof)
        pen.line("0,-244 0,-274", 5, roof)
        _band(pen, look, 118, 48)
    else:
        _body(pen, ((0, 62), (176, 50)), colour)
        _band(pen, look, 146, 49)
        pen.box(-10, -116, 10, -84, _DARK, r=9)
        if look.form == 0:
            _body(pen, ((176, 58), (188, 58)), darker(colour))
        elif look.form == 1:
            _body(pen, ((176, 72), (204, 34), (268, 0)), roof)
        else:
            dome = ((176, 40), (196, 72), (232, 56), (250, 8), (280, 0))
            _body(pen, dome, roof, smooth=True)
            _body(pen, ((172, 58), (182, 58)), darker(colour))
    pen.box(-19, -54, 19, -12, _DARK, r=18)
    pen.box(-19, -30, 19, 0, _DARK)


_HATS: tuple[tuple[Outline, float, float], ...] = (
    (((0, 78), (56, 78), (92, 44), (94, 0)), 104, 72),
    (((0, 132), (52, 70), (138, 0)), 0, 74),
    (((0, 62), (146, 76)), 92, 62),
    (((0, 70), (70, 64), (108, 50), (112, 0)), 158, 64),
)


def _hat(pen: Pen, look: Look) -> None:
    (crown, brim, half), (colour, accent) = _HATS[look.form], COLOURS[look.colours]
    wood = pen.palette.wood
    pen.oval(0, -4, 52, 10, darker(wood))
    pen.box(-8, -104, 8, -4, wood)
    pen = pen.at(0, -100, turn=-5)
    if look.form == 2:
        pen.blob("52,-40 84,-120 128,-168 124,-104 84,-52", mix(accent, colour, 0.35))
    pen.oval(0, 0, brim or crown[0][1], 20 if brim else 14, darker(colour, 0.3))
    _body(pen, crown, colour, smooth=look.form in (0, 3))
    _band(pen, look, 28, half, 11)


def _cake(pen: Pen, look: Look) -> None:
    colour, accent = COLOURS[look.colours]
    pen.oval(0, -6, 132, 16, "#ffffff")
    tiers = (
        ((96, 84),),
        ((104, 70), (72, 58), (42, 50)),
        ((66, 176),),
        ((112, 66), (56, 86)),
    )[look.form]
    base = 6.0
    for half, height in tiers:
        _body(pen, ((base, half), (base + height, half)), colour)
        _band(pen, look, base + height * 0.42, half - 3, 8)
        base += height
        icing = lighter(colour, 0.72)
        pen.box(-half - 2, -base - 4, half + 2, -base + 6, icing, r=5)
        drops = round(half / 9)
        for step in range(drops):
            pen.disc(-half + (step + 0.5) * 2 * half / drops, -base + 5, half / drops, icing)
    if look.form:
        star = ((30 - 17 * (at % 2), at * pi / 5) for at in range(10))
        points = tuple((reach * sin(turn), -reach * cos(turn)) for reach, turn in star)
        pen.at(0, -base - 26).shape(points, mix(accent, colour, 0.4))


_DRAW: dict[str, Callable[[Pen, Look], None]] = {
    "jar": _jar,
    "tower": _tower,
    "hat": _hat,
    "cake": _cake,
}
