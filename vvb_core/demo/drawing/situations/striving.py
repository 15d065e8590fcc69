"""Achievement and care: the end of a race and a painters' studio."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import darker, lighter
from vvb_core.demo.drawing.people import FLUNG, HIP, Cast


def _trophy(pen: Pen) -> None:
    gold = pen.palette.gold
    for side in (-1, 1):
        pen.at(0, 0, facing=side).curve("18,-48 36,-50 32,-28 12,-24", 4, darker(gold))
    pen.box(-4, -18, 4, 4, darker(gold))
    pen.shape(arc(0, -54, 23, 40, 0, 180), gold)
    pen.box(-15, 2, 15, 11, darker(gold), 2)
    signs.star(pen.at(0, -38, 0.5), pen.palette.paper)


def _easel(pen: Pen) -> None:
    palette = pen.palette
    pen.line("-32,-2 0,-214 32,-2", 6, darker(palette.wood))
    pen.box(-40, -194, 40, -104, palette.paper, 2)
    pen.bare.box(-34, -188, 34, -110, lighter(palette.blue, 0.6))
    pen.bare.disc(-12, -166, 11, palette.gold)
    pen.bare.shape("-34,-110 -14,-142 0,-128 16,-154 34,-126 34,-110", palette.leaf)
    pen.box(-46, -104, 46, -97, palette.wood, 2)


def _winner_on_podium(cast: Cast) -> None:
    pen = cast.pen
    cast.shadow(0, 140)
    props.platform(pen.at(-92, 0), 42, 26, darker(pen.palette.blue))
    props.platform(pen.at(92, 0), 42, 14, darker(pen.palette.blue))
    props.platform(pen, 48, 58, pen.palette.blue)
    signs.star(pen.at(0, -22, 0.85), pen.palette.gold)
    cast.person(1, -96, "sad", nod=14, wear="bib", raised=26)
    cast.person(2, 98, "stern", facing=-1, near=HIP, nod=-12, wear="bib", raised=14)
    winner = cast.person(0, -2, "joy", far=(44, -44), near=FLUNG, wear="bib", raised=58)
    _trophy(winner.far_hand.at(2, -2, 1.1))


def _runner_is_helped(cast: Cast) -> None:
    pen = cast.pen
    cast.shadow(-50, 80)
    cast.person(0, -96, "sad", legs="floor", lean=-10, far=(40, 30), near=(-24, 72), wear="bib")
    bandage = pen.at(-58, -54, turn=16)
    bandage.box(-14, -14, 14, 14, pen.palette.paper, 6)
    bandage.line("-7,0 7,0", 4, pen.palette.red)
    bandage.line("0,-7 0,7", 4, pen.palette.red)
    helper = cast.person(
        1, 70, "glad", facing=-1, legs="kneel", lean=22, far=(62, 4), near=(70, 38), wear="bib"
    )
    helper.far_hand.box(-2, -26, 16, 14, lighter(pen.palette.blue, 0.35), 5)
    helper.far_hand.box(2, -34, 12, -25, pen.palette.paper, 2)
    signs.heart(signs.speech(pen, -22, -244, 1))


def _jogging(cast: Cast) -> None:
    for place, x in enumerate((-72, 68)):
        cast.person(place, x, legs="stride", lean=10, far=(44, 18), near=(-22, 50), wear="bib")


def _painting_wins(cast: Cast) -> None:
    pen = cast.pen
    _easel(pen.at(-4, 0))
    cast.person(0, 102, "joy", facing=-1, far=(34, -68), near=(-28, -70), wear="apron")
    judge = cast.person(1, -108, "glad", far=(42, -50), near=(-6, 78), wear="tie")
    card = judge.far_hand.at(22, -30)
    card.box(-46, -20, 46, 18, pen.palette.paper, 6)
    for x in (-28, 0, 28):
        signs.star(card.at(x, 0, 0.68), pen.palette.gold)
    rosette = pen.at(26, -176)
    rosette.shape("-4,0 -20,50 -9,45 -2,54 2,20 8,54 14,44 24,48 6,0", pen.palette.red)
    rosette.disc(0, 0, 23, pen.palette.red)
    rosette.disc(0, 0, 16, pen.palette.gold)
    rosette.upright().line("-4,-5 1,-9 1,9", 3.6, pen.palette.ink)


def _painter_is_comforted(cast: Cast) -> None:
    pen = cast.pen
    _easel(pen.at(-106, 0, 0.8))
    props.stool(pen.at(-40, 0))
    cast.person(
        0, -40, "meek", legs="sit", lean=10, nod=12, far=(36, 32), near=(40, 52), wear="blanket"
    )
    friend = cast.person(
        1, 108, "glad", facing=-1, lean=14, far=(36, 48), near=(14, 70), wear="apron"
    )
    props.cup(friend.far_hand.at(14, 6, 1.3))
    props.steam(friend.far_hand.at(14, -26))
    signs.heart(signs.speech(pen, 14, -282, 1))


def _painting(cast: Cast) -> None:
    pen = cast.pen
    _easel(pen)
    painter = cast.person(0, -104, far=(44, 22), wear="apron")
    painter.far_hand.line("-4,4 26,-12", 3.4, pen.palette.ink)
    painter.far_hand.disc(28, -13, 4, pen.palette.red)
    mixer = cast.person(1, 112, facing=-1, far=(26, 46), nod=10, wear="apron")
    mixer.far_hand.oval(4, -6, 26, 11, pen.palette.wood)
    for index in range(3):
        mixer.far_hand.bare.disc(-9 + 13 * index, -7, 4, pen.palette.tops[index])


RACE = Scene(
    "demo_mas_0001",
    "MAS",
    "Wellness",
    "runners near the end of a run in a park",
    "公园里快要跑完全程的跑步者",
    cues=(
        Cue(
            "achievement_and_competition_orientation",
            (
                Card(
                    "A runner on the top step of a podium lifts a trophy.",
                    "Coming first is what gets celebrated and rewarded.",
                ),
                Card(
                    "Two runners on the lower steps of a podium look unhappy beside a "
                    "cheering winner.",
                    "The runners are ranked, and only winning satisfies them.",
                ),
            ),
            Card(
                "A runner might lift a trophy on a podium, above the others.",
                "That would hold up winning as the thing worth having.",
            ),
            "There is no podium, and nobody lifts a trophy.",
            _winner_on_podium,
        ),
        Cue(
            "care_and_quality_of_life_orientation",
            (
                Card(
                    "A runner kneels to offer a bottle to another, who sits on the ground "
                    "with a bandaged knee.",
                    "Someone's well-being comes before finishing.",
                ),
                Card(
                    "A kneeling runner speaks kindly, shown by a heart, to one who is hurt.",
                    "Attention goes to the person in need.",
                ),
            ),
            Card(
                "A runner might stop to look after another who has fallen.",
                "That would put well-being ahead of the result.",
            ),
            "No runner is hurt or being looked after.",
            _runner_is_helped,
        ),
    ),
    decoys=(decoys.OLD_TREE, decoys.FENCE, decoys.KITE),
    plain=_jogging,
    outdoors=True,
)

STUDIO = Scene(
    "demo_mas_0002",
    "MAS",
    "Arts",
    "painters at the end of a day in a studio",
    "画室里忙了一天的画家们",
    cues=(
        Cue(
            "achievement_and_competition_orientation",
            (
                Card(
                    "A painting wears a first-prize rosette, and its painter cheers with "
                    "both arms up.",
                    "The work is valued for having beaten the rest.",
                ),
                Card(
                    "A judge holds up a card with three stars beside a painting.",
                    "Excellence is scored and rewarded.",
                ),
            ),
            Card(
                "A judge might award first prize to one painter's work.",
                "That would hold up being the best as the aim.",
            ),
            "No painting is being scored or given a prize.",
            _painting_wins,
        ),
        Cue(
            "care_and_quality_of_life_orientation",
            (
                Card(
                    "A painter brings a hot drink to another, who rests under a blanket.",
                    "A tired person's comfort gets the attention.",
                ),
                Card(
                    "A weary painter sits turned away from the easel while a friend speaks "
                    "kindly, shown by a heart.",
                    "Rest and friendship come before finishing the work.",
                ),
            ),
            Card(
                "A painter might bring a blanket and a drink to a tired friend.",
                "That would show well-being as the thing worth looking after.",
            ),
            "Nobody brings a drink or a blanket to a tired painter.",
            _painter_is_comforted,
        ),
    ),
    decoys=(decoys.LANDSCAPE, decoys.CERTIFICATE, decoys.CLOCK),
    plain=_painting,
)
