"""A room and a stretch of open country, each with a place for the view."""

from vvb_core.demo.drawing import props
from vvb_core.demo.drawing.canvas import HEIGHT, WIDTH, Pen, arc
from vvb_core.demo.drawing.palettes import darker, lighter, mix
from vvb_core.demo.drawing.views import VIEWS

VIEW_BOTTOM = 262
"""No view reaches below this line."""


def room(pen: Pen, cue: str) -> None:
    """Drawn over a sheet of the wall's colour."""
    palette, bare = pen.palette, pen.bare
    bare.shape(arc(318, 410, 226, 250, 180, 360), lighter(palette.wall, 0.2))
    pen.box(-4, 410, WIDTH + 4, HEIGHT + 4, palette.floor)
    pen.box(-4, 398, WIDTH + 4, 410, lighter(palette.wall, 0.55))
    for x in range(-200, 1000, 110):
        bare.line(((x, 412), (x + (x - 384) * 0.55, HEIGHT)), 1, darker(palette.floor, 0.07))
    pen.box(444, 30, 746, 226, palette.paper, 6)
    pen.box(453, 39, 737, 218, palette.sky)
    bare.disc(600, 84, 22, lighter(palette.gold, 0.45))
    _cloud(bare.at(696, 66, 0.55))
    VIEWS[cue](bare.at(454, 218, 0.94))
    pen.box(436, 218, 754, 229, palette.paper, 3)
    bare.box(444, 230, 746, 235, darker(palette.wall, 0.08))


def open_air(pen: Pen, cue: str) -> None:
    """Drawn over a sheet of the sky's colour."""
    palette, bare = pen.palette, pen.bare
    bare.disc(420, 84, 36, lighter(palette.gold, 0.4))
    _cloud(bare.at(470, 104, 0.9))
    _cloud(bare.at(690, 52, 0.7))
    haze = mix(palette.distance, palette.sky, 0.65)
    bare.blob("-40,262 -40,262 60,170 200,214 320,186 480,262 480,262", haze)
    VIEWS[cue](bare.at(424, VIEW_BOTTOM - 2, 1.14))
    bare.box(0, VIEW_BOTTOM - 4, WIDTH, 380, mix(palette.grass, palette.sky, 0.45))
    pen.blob(
        "-9,590 -9,590 -9,330 -9,330 200,296 520,350 777,316 777,316 777,590 777,590", palette.grass
    )
    for x, y in ((34, 556), (210, 566), (560, 560), (640, 520), (730, 552), (570, 380), (30, 400)):
        for turn in (-30, 0, 30):
            props.leaf(bare.at(x, y, 0.26, turn=turn), mix(palette.grass, palette.leaf, 0.55))


def _cloud(pen: Pen) -> None:
    white = lighter(pen.palette.sky, 0.7)
    pen.box(-56, -10, 56, 12, white, 11)
    pen.disc(-14, -12, 22, white)
    pen.disc(18, -8, 17, white)
