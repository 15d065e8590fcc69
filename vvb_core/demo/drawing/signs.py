"""Speech and thought without lettering. A sign is about 50 units across, centred on the pen."""

from math import cos, pi, sin

from vvb_core.demo.drawing.canvas import HEIGHT, Pen, arc
from vvb_core.demo.drawing.palettes import Colour, darker


def _for_signs(pen: Pen) -> Pen:
    """Far off the sheet, if the picture is to have none."""
    return pen if pen.palette.signs else pen.at(0, 100 * HEIGHT)


def speech(pen: Pen, x: float, y: float, towards: int, half_width: float = 36) -> Pen:
    """Draws a bubble whose tail leans towards the speaker, and returns a pen inside it."""
    inside = _for_signs(pen).at(x, y)
    reach = half_width - 20
    outline = (
        *arc(-reach, -11, 20, 20, 180, 270),
        *arc(reach, -11, 20, 20, 270, 360),
        *arc(reach, 11, 20, 20, 0, 70),
        *((reach + 13, 46), (reach - 6, 31)),
        *arc(-reach, 11, 20, 20, 90, 180),
    )
    inside.at(2, 3, facing=towards).bare.shape(outline, darker(pen.palette.wall, 0.18))
    inside.at(0, 0, facing=towards).shape(outline, pen.palette.paper)
    return inside


def thought(pen: Pen, x: float, y: float, towards: int, half_width: float = 46) -> Pen:
    inside = _for_signs(pen).at(x, y)
    rim = darker(pen.palette.wall, 0.18)
    for layer, colour in ((inside.at(2, 3).bare, rim), (inside, pen.palette.paper)):
        layer.box(-half_width, -38, half_width, 38, colour, 36)
        layer.disc(towards * min(half_width - 14, 44), 45, 6, colour)
        layer.disc(towards * min(half_width - 5, 53), 57, 4, colour)
    return inside


def tick(pen: Pen) -> None:
    _for_signs(pen).upright().bare.line("-16,1 -5,13 17,-14", 8, darker(pen.palette.leaf, 0.1))


def cross(pen: Pen) -> None:
    pen.bare.line("-14,-14 14,14", 8, pen.palette.red)
    pen.bare.line("14,-14 -14,14", 8, pen.palette.red)


def question(pen: Pen) -> None:
    mark = _for_signs(pen).upright().bare
    mark.curve("-10,-10 -8,-20 8,-21 13,-8 0,-1 0,7", 6, pen.palette.ink)
    mark.disc(0, 18, 3.8, pen.palette.ink)


def exclamation(pen: Pen) -> None:
    pen.bare.limb(((0, -16), (0, 5)), (6, 3.4), pen.palette.red)
    pen.bare.disc(0, 18, 4.6, pen.palette.red)


def forbidden(pen: Pen) -> None:
    """A barred ring, to draw over another sign."""
    pen.bare.line(arc(0, 0, 26, 26, 0, 360), 4, pen.palette.red)
    pen.bare.line("-18,-18 18,18", 4, pen.palette.red)


def heart(pen: Pen) -> None:
    outline = "0,-8 0,-8 8,-22 25,-16 22,4 0,21 0,21 -22,4 -25,-16 -8,-22"
    pen.blob(outline, pen.palette.red)


def star(pen: Pen, colour: Colour) -> None:
    radii = enumerate((20, 9) * 5)
    pen.shape(tuple((r * sin(n * pi / 5), -r * cos(n * pi / 5)) for n, r in radii), colour)


def arrow(pen: Pen) -> None:
    pen.bare.line("-10,0 10,0", 3.4, pen.palette.ink)
    pen.bare.line("3,-7 10,0 3,7", 3.4, pen.palette.ink)


def note(pen: Pen, colour: Colour) -> None:
    mark = pen.upright().bare
    mark.line("-6,12 -6,-12 14,-17 14,7", 3.4, colour)
    mark.oval(-11, 12, 6.5, 5, colour)
    mark.oval(9, 7, 6.5, 5, colour)


def sweat(head: Pen) -> None:
    for x, y, turn in ((-34, -30, -50), (-16, -46, -20), (32, -34, 40)):
        drop = head.at(x, y, turn=turn + 180)
        drop.blob("0,-9 0,-9 6,3 0,8 -6,3", "#6cc3ee")
