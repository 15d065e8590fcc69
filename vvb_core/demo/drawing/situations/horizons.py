"""Long and short term: an orchard and a household's money."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import darker, lighter
from vvb_core.demo.drawing.people import HIP, Cast


def _sapling(pen: Pen) -> None:
    pen.line("0,0 0,-56", 4, darker(pen.palette.wood))
    for y, turn in ((-26, -60), (-38, 58), (-54, -8)):
        props.leaf(pen.at(0, y, 0.58, turn=turn), pen.palette.leaf)
    pen.shape(arc(0, 2, 30, 15, 180, 360), darker(pen.palette.wood, 0.45))


def _gift(pen: Pen) -> None:
    """Centred on the pen."""
    pen.box(-22, -16, 22, 22, pen.palette.red, 2)
    pen.box(-25, -20, 25, -9, lighter(pen.palette.red, 0.2), 2)
    pen.box(-4, -20, 4, 22, pen.palette.gold)
    for turn in (-58, 58):
        props.leaf(pen.at(0, -20, 0.42, turn=turn), pen.palette.gold)


def _plants_a_tree(cast: Cast) -> None:
    pen = cast.pen
    cast.person(0, -80, "glad", legs="kneel", lean=26, far=(38, 62), near=(54, 60))
    _sapling(pen.at(4, 0, 1.1))
    waterer = cast.person(1, 112, "glad", facing=-1, far=(24, 50), nod=10)
    can = waterer.far_hand.at(6, 16, turn=24)
    can.line("14,10 42,-6", 6, pen.palette.blue)
    can.box(-16, -12, 20, 22, pen.palette.blue, 5)
    for x, y in ((14, -100), (22, -94), (9, -88), (18, -80), (28, -82)):
        pen.bare.oval(x, y, 2, 4, "#4fb0e6")
    dream = signs.thought(pen, -4, -262, -1, 72)
    _sapling(dream.at(-46, 20, 0.46))
    signs.arrow(dream.at(-14, 4))
    props.tree(dream.at(32, 31, 0.41), fruit=True)


def _fells_a_tree(cast: Cast) -> None:
    pen = cast.pen
    seller = cast.person(0, -84, "joy", far=(50, 30), near=(-22, 68))
    axe = seller.near_hand.at(0, 0, turn=8)
    axe.line("0,-14 0,78", 6, pen.palette.wood)
    axe.shape("6,58 6,76 -8,76 -26,86 -26,48 -8,58", darker(pen.palette.paper, 0.4))
    buyer = cast.person(1, 96, facing=-1, far=(56, 4))
    props.coin_stack(seller.far_hand.at(4, -6, 1.2), 3)
    props.coin(buyer.far_hand.at(14, -2))
    pen.box(-62, -28, -30, 8, darker(pen.palette.wood), 2)
    pen.oval(-46, -28, 16, 6, lighter(pen.palette.wood, 0.55))
    props.tree(pen.at(-18, -8, 0.86, turn=68), fruit=True)
    deal = signs.speech(pen, -4, -278, -1, 56)
    deal.at(-24, 0).shape("4,-23 -14,4 -2,4 -6,23 14,-6 2,-6", pen.palette.red)
    props.coin(deal.at(20, 0, 1.7))


def _raking(cast: Cast) -> None:
    pen = cast.pen
    props.tree(pen.at(10, -4, 1.5), fruit=True)
    raker = cast.person(0, -104, far=(34, 44), near=(44, 26), lean=8, nod=8)
    raker.far_hand.line("-40,-52 40,134", 4, pen.palette.wood)
    for x in range(26, 58, 7):
        raker.far_hand.line(((40, 118), (x + 4, 140)), 2, pen.palette.ink)
    carrier = cast.person(1, 112, facing=-1)
    carrier.near_hand.line(arc(0, 20, 16, 18, 180, 360), 2.4, pen.palette.ink)
    carrier.near_hand.shape("-19,18 19,18 14,52 -14,52", pen.palette.blue)


def _saves_up(cast: Cast) -> None:
    pen = cast.pen
    saver = cast.person(0, -98, "glad", far=(62, -6))
    cast.person(1, 104, "glad", facing=-1, far=(40, 48), near=HIP, nod=8)
    props.table(pen, 54, 84)
    pig, pink = pen.at(0, -122), lighter(pen.palette.red, 0.45)
    for x in (-22, 18):
        pig.box(x - 6, 20, x + 6, 38, darker(pink), 3)
    pig.shape("14,-24 30,-42 34,-16", darker(pink))
    pig.oval(0, 0, 42, 31, pink)
    pig.box(36, -8, 52, 10, darker(pink, 0.1), 5)
    pig.disc(26, -8, 2.8, pen.palette.ink)
    pig.line("-14,-24 6,-25", 3.4, pen.palette.ink)
    props.coin(saver.far_hand.at(12, 16, 1.15))
    dream = signs.thought(pen, 4, -290, -1, 76)
    for index, count in enumerate((1, 3, 6)):
        props.coin_stack(dream.at(-52 + 20 * index, 20, 0.85), count)
    signs.arrow(dream.at(12, 2, 0.8))
    props.house(dream.at(46, 0, 0.9))


def _returns_a_gift(cast: Cast) -> None:
    pen = cast.pen
    giver = cast.person(0, -84, "glad", far=(46, 34), near=(70, 44), lean=8)
    cast.person(1, 106, "glad", facing=-1, far=(50, 40), near=(60, 50), lean=6)
    _gift(giver.far_hand.at(24, -14, 1.3))
    _gift(pen.at(-120, -22, 1.1))
    debt = signs.thought(pen, 12, -288, -1, 76)
    for side in (-1, 1):
        _gift(debt.at(42 * side, 4, 0.8))
        signs.arrow(debt.at(0, 2 + 10 * side, facing=side))


def _reads_the_post(cast: Cast) -> None:
    pen = cast.pen
    props.chair(pen.at(-104, 0))
    reader = cast.person(0, -104, legs="sit", far=(40, 22), near=(60, 38), nod=8)
    props.sheet(reader.far_hand.at(4, 0, turn=12))
    cast.person(1, 100, facing=-1, far=(36, 66), near=HIP, nod=12)
    props.table(pen, 66)
    props.coin_stack(pen.at(2, -96), 3)
    props.coin_stack(pen.at(28, -96), 2)


ORCHARD = Scene(
    "demo_lto_0001",
    "LTO",
    "Work",
    "two people at work in a small orchard",
    "两个人在小果园里干活",
    cues=(
        Cue(
            "long_term_orientation",
            (
                Card(
                    "A grower kneels to plant a sapling while another waters it.",
                    "Their effort goes into something that will take years to bear.",
                ),
                Card(
                    "A grower's thought bubble shows a sapling becoming a tree full of fruit.",
                    "The work is done for a gain that lies far ahead.",
                ),
            ),
            Card(
                "A grower might plant a sapling and picture the tree it will become.",
                "That would show effort spent on slow growth.",
            ),
            "Nobody plants or waters a sapling.",
            _plants_a_tree,
        ),
        Cue(
            "short_term_orientation",
            (
                Card(
                    "A grower with an axe takes coins from a buyer, beside a felled tree "
                    "still full of fruit.",
                    "Years of harvests are given up for money today.",
                ),
                Card(
                    "A grower beside a fresh stump speaks of fast money, shown by a "
                    "lightning bolt and a coin.",
                    "A quick return is what steers the work.",
                ),
            ),
            Card(
                "A grower might fell a fruit tree to sell it at once.",
                "That would show quick returns winning over later gain.",
            ),
            "No tree has been felled or sold.",
            _fells_a_tree,
        ),
    ),
    decoys=(decoys.OLD_TREE, decoys.FENCE, decoys.BIRDS),
    plain=_raking,
    outdoors=True,
)

WINDFALL = Scene(
    "demo_lto_0002",
    "LTO",
    "Lifestyle",
    "two people at home with some money to spare",
    "两个人在家里，手头有些余钱",
    cues=(
        Cue(
            "long_term_orientation",
            (
                Card(
                    "A person drops a coin into a large piggy bank while another looks on.",
                    "Money is put by for later instead of being used now.",
                ),
                Card(
                    "A saver's thought bubble shows piles of coins growing until they lead "
                    "to a house.",
                    "Small sums are meant to build slowly towards a distant goal.",
                ),
            ),
            Card(
                "Someone might put money in a piggy bank towards a house.",
                "That would show resources going to later gain.",
            ),
            "Nobody puts money in a piggy bank or saves towards a goal.",
            _saves_up,
        ),
        Cue(
            "short_term_orientation",
            (
                Card(
                    "A person hands over a present just like the one that sits at their own feet.",
                    "A favour received is being repaid in kind.",
                ),
                Card(
                    "A giver's thought bubble shows two matching presents, with arrows going "
                    "both ways.",
                    "The duty to return a gift settles what is proper.",
                ),
            ),
            Card(
                "Someone might give a present to match one they were given.",
                "That would show the return of favours deciding what is done.",
            ),
            "Nobody gives a present or returns a favour.",
            _returns_a_gift,
        ),
    ),
    decoys=(decoys.JARS, decoys.CALENDAR, decoys.CLOCK),
    plain=_reads_the_post,
)
