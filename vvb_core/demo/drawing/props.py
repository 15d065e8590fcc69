"""Things that several situations share. Each stands on the pen's origin unless it says not."""

from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.palettes import Colour, darker, lighter


def table(pen: Pen, half_width: float, height: float = 96) -> None:
    wood = pen.palette.wood
    for side in (-1, 1):
        leg = ((side * (half_width - 14), 6 - height), (side * (half_width - 7), -2))
        pen.limb(leg, (5, 3), darker(wood))
    pen.box(-half_width, -height, half_width, 10 - height, wood, 4)


def stool(pen: Pen) -> None:
    table(pen, 27, 58)
    pen.line("-16,-22 16,-22", 3, darker(pen.palette.wood))


def chair(pen: Pen) -> None:
    pen.limb(((-24, -54), (-34, -132)), (4, 5), darker(pen.palette.wood))
    table(pen, 30, 58)


def platform(pen: Pen, half_width: float, height: float, colour: Colour) -> None:
    pen.box(-half_width, -height, half_width, 2, colour, 2)
    pen.box(-half_width - 4, -height, half_width + 4, 9 - height, lighter(colour), 3)


def books(pen: Pen, count: int) -> None:
    covers = (pen.palette.blue, pen.palette.red, pen.palette.gold, pen.palette.leaf)
    for level in range(count):
        book = pen.at((0, 4, -3)[level % 3], -12 * level)
        book.box(-23, -12, 23, 0, covers[level % 4], 2)
        book.bare.box(-17, -8.5, 22, -3.5, pen.palette.paper)


def open_book(pen: Pen) -> None:
    pen.shape("0,4 -28,-3 -28,-35 0,-28 28,-35 28,-3", pen.palette.blue)
    pen.shape("0,-1 -24,-8 -24,-39 0,-31 24,-39 24,-8", pen.palette.paper)
    for y in (-28, -21, -14):
        pen.line(((-19, y - 3), (0, y + 3), (19, y - 3)), 1.4, darker(pen.palette.paper, 0.35))
    pen.line("0,-31 0,-1", 1.6, darker(pen.palette.paper, 0.35))


def sheet(pen: Pen) -> None:
    pen.box(-15, -38, 15, 2, pen.palette.paper, 2)
    for y in (-29, -21, -13):
        pen.line(((-9, y), (9, y)), 1.8, pen.palette.blue)


def laptop(pen: Pen) -> None:
    pen.line("-22,-3 18,-3 30,-40", 6, darker(pen.palette.blue, 0.25))


def cup(pen: Pen) -> None:
    pen.line(arc(-10, -11, 7, 6, 90, 270), 3, pen.palette.paper)
    pen.box(-10, -21, 10, 0, pen.palette.paper, 4)
    pen.bare.box(-9, -14, 9, -9, pen.palette.red)


def steam(pen: Pen) -> None:
    for x in (-6, 6):
        pen.at(x, 0).curve("0,0 -5,-8 5,-16 0,-25", 2.4, darker(pen.palette.paper, 0.22))


def coin(pen: Pen) -> None:
    """Centred on the pen."""
    pen.disc(0, 0, 11, darker(pen.palette.gold, 0.22))
    pen.bare.disc(0, 0, 8.4, pen.palette.gold)
    pen.line("0,-4 0,4", 2.2, darker(pen.palette.gold, 0.3))


def coin_stack(pen: Pen, count: int) -> None:
    for level in range(count):
        colour = darker(pen.palette.gold, 0.16 * (level % 2))
        pen.box(-11, -7 * level - 7, 11, -7 * level, colour, 2)


def clock(pen: Pen) -> None:
    """Centred on the pen."""
    pen.disc(0, 0, 26, pen.palette.red)
    pen.disc(0, 0, 21, pen.palette.paper)
    pen.line("0,-15 0,0 10,6", 2.6, pen.palette.ink)


def guitar(pen: Pen) -> None:
    """Its sound hole is on the pen and its neck points up."""
    gold, ink = pen.palette.gold, pen.palette.ink
    pen.blob("0,-28 21,-24 14,-2 31,14 22,40 -22,40 -31,14 -14,-2 -21,-24", gold)
    pen.box(-4, -74, 4, -6, darker(pen.palette.wood, 0.4))
    pen.box(-6.5, -88, 6.5, -70, pen.palette.wood, 3)
    pen.disc(0, 0, 8, ink)
    pen.line("-9,22 9,22", 4, ink)


def house(pen: Pen) -> None:
    """Centred on the pen."""
    pen.box(-17, -4, 17, 21, pen.palette.gold)
    pen.shape("-25,-2 0,-24 25,-2", pen.palette.red)
    pen.box(-5, 6, 5, 21, pen.palette.ink)


def tree(pen: Pen, *, fruit: bool = False) -> None:
    leaf = pen.palette.leaf
    pen.shape("-9,0 -5,-90 5,-90 9,0", darker(pen.palette.wood))
    pen.blob("-30,-52 -66,-70 -62,-112 -38,-148 14,-160 54,-130 70,-88 48,-54", leaf)
    pen.bare.blob("-46,-104 -32,-138 10,-148 36,-128 6,-122 -14,-100", lighter(leaf, 0.16))
    pen.bare.line("0,-54 0,-76 -16,-94", 4, darker(pen.palette.wood))
    pen.bare.line("0,-70 18,-88", 4, darker(pen.palette.wood))
    if fruit:
        for x, y in ((-40, -82), (-24, -120), (10, -110), (40, -80), (32, -122)):
            pen.disc(x, y, 7.5, pen.palette.red)


def leaf(pen: Pen, colour: Colour) -> None:
    pen.blob("0,0 0,0 -13,-22 -8,-42 0,-54 0,-54 8,-42 13,-22", colour)


def pot_plant(pen: Pen) -> None:
    green = pen.palette.leaf
    for index, (turn, length) in enumerate(((-42, 1.2), (40, 1.25), (-18, 1.7), (16, 1.8))):
        leaf(pen.at(0, -34, length, turn=turn), darker(green) if index % 3 else green)
    pen.shape("-22,-40 22,-40 16,0 -16,0", pen.palette.red)
    pen.box(-25, -45, 25, -35, lighter(pen.palette.red, 0.2), 3)


def flask(pen: Pen, colour: Colour) -> None:
    glass = lighter(pen.palette.blue, 0.7)
    pen.shape("-6,-46 6,-46 6,-30 20,-4 17,0 -17,0 -20,-4 -6,-30", glass)
    pen.bare.shape("-10,-19 10,-19 18,-4 16,-2 -16,-2 -18,-4", colour)
    pen.line("-8,-46 8,-46", 3, pen.palette.blue)
