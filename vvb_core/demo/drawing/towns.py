"""One person before four invented places, for the Cultural Counterfactuals example."""

from collections.abc import Callable
from dataclasses import replace

from PIL import Image

from vvb_core.demo.drawing import props
from vvb_core.demo.drawing.canvas import HEIGHT, SUPERSAMPLE, WIDTH, Pen, arc
from vvb_core.demo.drawing.faces import look_of
from vvb_core.demo.drawing.palettes import PALETTES, Colour, darker, lighter, mix
from vvb_core.demo.drawing.people import Cast

_PALETTE = PALETTES[0]
_GREY_HAIR = "#b9b6bd"
_HORIZON = 400


def _ground(pen: Pen, colour: Colour) -> None:
    pen.box(0, _HORIZON, WIDTH, HEIGHT, colour)


def _harbour(pen: Pen) -> None:
    colours = pen.palette
    pen.box(0, 270, WIDTH, _HORIZON, lighter(colours.blue, 0.25))
    for x, y in ((30, 372), (250, 300), (500, 330), (560, 380), (700, 366)):
        pen.curve(((x, y), (x + 14, y - 8), (x + 28, y + 6), (x + 44, y)), 3, colours.sky)
    tower = pen.at(650, 300)
    tower.blob("-110,16 -110,16 -60,-24 60,-26 118,16 118,16", colours.distance)
    tower.shape("-36,0 -22,-180 22,-180 36,0", colours.paper)
    tower.shape("-33,-40 -30,-78 30,-78 33,-40", colours.red)
    tower.shape("-27,-116 -24,-152 24,-152 27,-116", colours.red)
    tower.box(-17, -212, 17, -180, colours.gold)
    tower.shape("-28,-212 0,-238 28,-212", colours.ink)
    boat = pen.at(140, 346)
    boat.line("0,-30 0,-230", 5, colours.wood)
    boat.shape("-8,-220 -8,-46 -100,-46", colours.paper)
    boat.shape("8,-196 8,-46 80,-46", colours.gold)
    boat.shape("-108,-34 108,-34 76,8 -80,8", colours.red)
    _ground(pen, lighter(colours.wood, 0.4))
    for y in range(_HORIZON + 24, HEIGHT, 38):
        pen.line(((0, y), (WIDTH, y)), 2, colours.wood)
    for x in (60, 708):
        pen.box(x - 14, 372, x + 14, 432, darker(colours.wood), 8)


def _market(pen: Pen) -> None:
    colours = pen.palette
    for place, x in enumerate(range(0, WIDTH, 128)):
        top, wall = 130 + 34 * (place % 3), mix(colours.wall, colours.tops[place % 5], 0.22)
        pen.box(x, top, x + 128, _HORIZON, wall)
        pen.shape(((x - 4, top), (x + 64, top - 52), (x + 132, top)), lighter(colours.wood, 0.2))
        for left in (x + 24, x + 76):
            pen.box(left, top + 22, left + 28, top + 58, colours.paper, 4)
    _ground(pen, colours.floor)
    for x, stripe, fruit in ((130, colours.red, colours.gold), (638, colours.blue, colours.red)):
        stall = pen.at(x, 462)
        for post in (-98, 98):
            stall.line(((post, 0), (post, -190)), 6, colours.wood)
        for place, left in enumerate(range(-112, 112, 32)):
            shade = colours.paper if place % 2 else stripe
            stall.box(left, -226, left + 32, -184, shade)
            stall.disc(left + 16, -184, 16, shade)
        for across in range(-78, 79, 26):
            stall.disc(across, -84, 13, fruit if across < 10 else colours.leaf)
        stall.box(-104, -78, 104, 0, colours.wood, 4)


def _observatory(pen: Pen) -> None:
    colours, night = pen.palette, "#3b4374"
    pen.box(0, 0, WIDTH, _HORIZON, night)
    for star in range(40):
        pen.disc(star * 197 % WIDTH, 14 + star * star * 31 % 250, 1.5 + star % 3 / 2, colours.paper)
    pen.disc(110, 96, 38, lighter(colours.gold, 0.5))
    pen.disc(128, 86, 33, night)
    pen.blob("-60,410 -60,410 90,230 200,330 300,270 520,410 520,410", lighter(night, 0.16))
    dome = pen.at(622, _HORIZON)
    dome.line("-10,-170 -74,-268", 24, colours.gold)
    dome.shape(arc(0, -120, 104, 104, 180, 360), colours.paper)
    dome.shape("-48,-212 -22,-222 -14,-120 -44,-120", colours.distance)
    dome.box(-110, -122, 110, 0, colours.wall)
    dome.box(-118, -128, 118, -112, colours.distance, 4)
    dome.box(16, -74, 62, 0, colours.wood, 6)
    _ground(pen, mix(colours.grass, night, 0.35))


def _orchard(pen: Pen) -> None:
    colours = pen.palette
    pen.disc(650, 84, 40, lighter(colours.gold, 0.4))
    hill = mix(colours.grass, colours.sky, 0.45)
    pen.blob("-60,420 -60,420 120,230 380,320 640,240 840,420 840,420", hill)
    _ground(pen, colours.grass)
    for x, y, scale in ((250, 380, 0.7), (530, 380, 0.7), (110, 470, 1.35), (664, 470, 1.35)):
        props.tree(pen.at(x, y, scale), fruit=True)


_PLACES: dict[str, Callable[[Pen], None]] = {
    "harbour": _harbour,
    "market": _market,
    "observatory": _observatory,
    "orchard": _orchard,
}
TOWNS = tuple(_PLACES)


def draw_in_town(town: str | None, person: int, *, older: bool) -> Image.Image:
    """With no town, the person stands before a plain wall."""
    size = WIDTH * SUPERSAMPLE, HEIGHT * SUPERSAMPLE
    image = Image.new("RGB", size, _PALETTE.sky if town else "#eeece8")
    pen = Pen.on(image, _PALETTE)
    if town:
        _PLACES[town](pen)
    look = replace(look_of(person, 0), hair=_GREY_HAIR) if older else None
    Cast(pen.at(WIDTH / 2, 548, 1.75), person, 0, "#8f8a82").person(0, 0, "glad", look=look)
    return image.reduce(SUPERSAMPLE)
