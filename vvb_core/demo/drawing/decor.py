"""What hangs on walls and stands about outdoors: always drawn, and never evidence.

All of it keeps to the top left, above people's heads, so that a decoy's object can be seen.
"""

from vvb_core.demo.drawing import props, signs
from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.palettes import Colour, darker, lighter


def _frame(pen: Pen, half_width: float, half_height: float, colour: Colour) -> None:
    w, h = half_width, half_height
    pen.bare.box(-w - 3, -h - 2, w + 9, h + 10, darker(pen.palette.wall, 0.08), 4)
    pen.box(-w - 6, -h - 6, w + 6, h + 6, pen.palette.wood, 4)
    pen.box(-w, -h, w, h, colour)


def blackboard(pen: Pen) -> None:
    board, chalk = pen.at(116, 106), pen.palette.paper
    _frame(board, 80, 56, darker(pen.palette.leaf, 0.55))
    board.line("-62,22 -14,22 -14,-32 -62,22", 2, chalk)
    board.line(arc(34, -14, 21, 21, 0, 360), 2, chalk)
    board.line("34,-14 52,-24", 2, chalk)
    board.curve("8,30 20,20 30,38 42,22 58,32", 2, chalk)


def bar_chart(pen: Pen) -> None:
    board = pen.at(108, 104)
    _frame(board, 70, 50, pen.palette.paper)
    for index, height in enumerate((44, 66, 34, 56)):
        board.box(-52 + 28 * index, 36 - height, -34 + 28 * index, 36, pen.palette.tops[index])


def portrait(pen: Pen) -> None:
    picture = pen.at(104, 104)
    _frame(picture, 62, 46, lighter(pen.palette.gold, 0.65))
    for index, (x, size) in enumerate(((-30, 1), (30, 1.05), (0, 0.7))):
        sitter = picture.at(x, 46, size)
        sitter.shape(arc(0, 0, 24, 42, 180, 360), pen.palette.tops[index])
        sitter.disc(0, -54, 14, pen.palette.wood)


def landscape(pen: Pen) -> None:
    picture = pen.at(104, 104)
    _frame(picture, 62, 46, pen.palette.sky)
    picture.disc(32, -20, 12, pen.palette.gold)
    picture.shape("-62,46 -22,-26 6,18 24,2 62,46", pen.palette.blue)


def _shelf(pen: Pen) -> Pen:
    pen.bare.box(38, 140, 192, 146, darker(pen.palette.wall, 0.08))
    pen.box(32, 132, 196, 140, pen.palette.wood, 3)
    return pen.at(32, 132)


def bookshelf(pen: Pen) -> None:
    shelf = _shelf(pen)
    for index, height in enumerate((54, 62, 48, 58, 52)):
        shelf.box(12 + 16 * index, -height, 26 + 16 * index, 0, pen.palette.tops[index], 2)
        shelf.line(((16 + 16 * index, -36), (22 + 16 * index, -36)), 2.4, pen.palette.paper)
    props.pot_plant(shelf.at(128, 0, 0.55))


def jars(pen: Pen) -> None:
    shelf = _shelf(pen)
    for index, height in enumerate((56, 42, 50, 36)):
        jar = shelf.at(26 + 37 * index, 0)
        jar.box(-15, -height, 15, 0, pen.palette.tops[index], 6)
        jar.box(-12, -height - 7, 12, -height, pen.palette.paper, 2)
        jar.box(-9, -26, 9, -12, pen.palette.paper, 2)


def flasks(pen: Pen) -> None:
    shelf = _shelf(pen)
    for index in range(3):
        props.flask(shelf.at(30 + 52 * index, 0, 1.15), pen.palette.tops[index])


def clock(pen: Pen) -> None:
    props.clock(pen.at(384, 62))


def certificate(pen: Pen) -> None:
    paper = pen.at(268, 62)
    _frame(paper, 30, 22, pen.palette.paper)
    paper.line("-19,-11 19,-11", 2.6, pen.palette.ink)
    paper.line("-19,-1 4,-1", 1.6, pen.palette.blue)
    signs.star(paper.at(15, 9, 0.45), pen.palette.gold)


def calendar(pen: Pen) -> None:
    page = pen.at(268, 60)
    page.box(-30, -30, 30, 30, pen.palette.paper, 3)
    page.box(-30, -30, 30, -15, pen.palette.red, 3)
    for day in range(12):
        page.bare.disc(-18 + 12 * (day % 4), -4 + 12 * (day // 4), 2.8, pen.palette.blue)


def lamp(pen: Pen) -> None:
    shade = pen.at(372, 84)
    shade.line("0,-84 0,-24", 2, pen.palette.ink)
    shade.disc(0, 2, 9, lighter(pen.palette.gold, 0.5))
    shade.shape(arc(0, 0, 28, 28, 180, 360), pen.palette.gold)


def bunting(pen: Pen) -> None:
    def sag(x: float) -> float:
        return 26 - 22 * ((x - 215) / 215) ** 2

    pen.line(tuple((x, sag(x)) for x in range(0, 440, 20)), 1.4, pen.palette.ink)
    for index, x in enumerate(range(14, 410, 36)):
        pennant = ((x, sag(x)), (x + 26, sag(x + 26)), (x + 13, sag(x + 13) + 25))
        pen.shape(pennant, pen.palette.tops[index % 5])


def old_tree(pen: Pen) -> None:
    props.tree(pen.at(74, 338, 1.55))


def fence(pen: Pen) -> None:
    paint = lighter(pen.palette.wood, 0.6)
    pen.bare.box(-4, 270, 772, 273, paint)
    for x in range(8, 768, 18):
        pen.at(x, 286, 0.55).bare.shape("-5,0 -5,-40 0,-47 5,-40 5,0", paint)


def birds(pen: Pen) -> None:
    for x, y, size in ((210, 52, 1), (250, 36, 0.8), (280, 62, 0.9)):
        pen.at(x, y, size).curve("-14,-2 -6,-8 0,2 0,2 6,-8 14,-2", 2, pen.palette.ink)


def kite(pen: Pen) -> None:
    sail = pen.at(166, 40, turn=24)
    sail.curve("0,30 -10,44 10,54 -4,72", 1.4, pen.palette.ink)
    sail.shape("0,-26 19,-4 0,30 -19,-4", pen.palette.red)
    sail.shape("0,-26 19,-4 0,-4", pen.palette.gold)
    sail.shape("0,30 -19,-4 0,-4", pen.palette.gold)
