"""Indulgence and restraint: a cake at the office and an afternoon at home."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import Colour, darker, lighter
from vvb_core.demo.drawing.people import FLUNG, HIP, HOLD, Cast


def _cake(pen: Pen) -> None:
    icing = lighter(pen.palette.red, 0.45)
    for tier in (pen.at(0, -4), pen.at(0, -32, 0.66)):
        tier.box(-34, -28, 34, 0, icing, 5)
        tier.bare.box(-33, -12, 33, -7, pen.palette.red)
        tier.box(-35, -30, 35, -20, pen.palette.paper, 5)
    pen.disc(0, -57, 6, pen.palette.red)
    pen.line("-40,-2 40,-2", 4, pen.palette.paper)


def _slice(pen: Pen) -> None:
    pen.shape("-20,0 18,0 18,-26 -20,-14", lighter(pen.palette.red, 0.45))
    pen.line("-18,-6 16,-10", 3.4, pen.palette.red)
    pen.line("-19,-15 17,-26", 5, pen.palette.paper)
    pen.disc(9, -31, 4.5, pen.palette.red)


def _party_hat(head: Pen) -> None:
    hat = head.at(-4, -23, turn=-12)
    hat.shape("-15,0 0,-40 15,0", head.palette.gold)
    hat.line("-9,-10 6,-18", 4, head.palette.red)
    hat.disc(0, -41, 5, head.palette.red)


def _open_palm(hand: Pen, skin: Colour) -> None:
    for turn in (-36, -14, 8, 30):
        hand.at(0, 0, turn=turn).limb(((0, -4), (0, -18)), (3.2, 2.6), skin)


def _ball(pen: Pen) -> None:
    pen.disc(0, 0, 22, pen.palette.red)
    pen.bare.oval(0, 0, 13, 21, pen.palette.paper)
    pen.bare.oval(0, 0, 5, 21, pen.palette.blue)


def _cake_is_eaten(cast: Cast) -> None:
    pen = cast.pen
    for n in range(22):
        fleck = pen.at(n * 97 % 250 - 125, -200 - n * 53 % 125, turn=n * 47)
        fleck.bare.box(-4.5, -2, 4.5, 2, pen.palette.tops[n % 5])
    eater = cast.person(0, -96, "joy", far=(30, -14), near=HIP, lean=-4)
    _slice(eater.far_hand.at(-4, -4))
    dancer = cast.person(1, 100, "joy", facing=-1, legs="dance", far=(44, -58), near=FLUNG, lean=-6)
    _slice(dancer.far_hand.at(0, -5))
    for guest in (eater, dancer):
        _party_hat(guest.head)
    props.table(pen.at(-8, 0), 48)
    _cake(pen.at(-8, -96))


def _cake_is_refused(cast: Cast) -> None:
    pen = cast.pen
    host = cast.person(0, -108, "sad", far=(52, 38), near=(76, 32))
    _cake(host.far_hand.at(6, -6, 0.8))
    props.chair(pen.at(112, 0, facing=-1))
    worker = cast.person(
        1, 112, "stern", facing=-1, legs="sit", far=(62, -34), near=(62, 36), nod=-6
    )
    _open_palm(worker.far_hand, worker.skin)
    props.table(pen.at(28, 0), 56)
    props.books(pen.at(0, -96, 0.9), 3)
    props.sheet(pen.at(46, -96, 0.8))
    bubble = signs.speech(pen, 50, -262, 1, 62)
    _slice(bubble.at(-28, 13, 0.85))
    signs.forbidden(bubble.at(-28, 0, 0.95))
    props.books(bubble.at(28, 17, 0.9), 3)


def _box_arrives(cast: Cast) -> None:
    pen = cast.pen
    reader = cast.person(0, -100, far=HOLD, nod=8)
    props.sheet(reader.far_hand.at(2, 0, turn=12))
    props.cup(cast.person(1, 100, facing=-1, far=HOLD).far_hand.at(6, 6))
    props.table(pen, 56)
    pen.box(-32, -134, 32, -96, pen.palette.paper, 2)
    pen.box(-35, -140, 35, -128, lighter(pen.palette.red, 0.45), 2)


def _music_and_dancing(cast: Cast) -> None:
    pen = cast.pen
    player = cast.person(0, -76, "joy", legs="stride", lean=-8, far=(58, 14), near=(18, 50))
    props.guitar(pen.at(-70, -136, 1.05, turn=62))
    player.near_hand.disc(0, 0, 7.2, player.skin)
    cast.person(
        1, 74, "joy", facing=-1, legs="dance", far=(46, -62), near=FLUNG, lean=-8, child=True
    )
    _ball(pen.at(120, -22))
    for index, (x, y) in enumerate(((-10, -262), (44, -226), (92, -270))):
        signs.note(pen.at(x, y, 1.2), (pen.palette.red, pen.palette.ink)[index % 2])


def _ball_is_taken(cast: Cast) -> None:
    pen = cast.pen
    parent = cast.person(0, -80, "stern", far=(62, 48), near=(-36, -68), pointing=True, nod=8)
    _ball(parent.near_hand.at(-2, -26))
    props.chair(pen.at(112, 0, 0.7, -1))
    cast.person(1, 112, "sad", facing=-1, legs="sit", far=HOLD, near=(60, 36), nod=10, child=True)
    props.table(pen.at(42, 0), 48, 66)
    props.books(pen.at(26, -66), 4)
    bubble = signs.speech(pen, 4, -272, -1)
    _ball(bubble.at(0, 0, 0.75))
    signs.forbidden(bubble)


def _passing_through(cast: Cast) -> None:
    pen = cast.pen
    parent = cast.person(0, -70, far=(30, 52), near=(62, 56), nod=6)
    basket = parent.far_hand.at(4, 0)
    basket.shape(arc(0, -12, 30, 16, 180, 360), pen.palette.paper)
    basket.shape("-36,-12 36,-12 28,26 -28,26", pen.palette.wood)
    for y in (0, 12):
        basket.line(((-28, y), (28, y)), 2, darker(pen.palette.wood))
    props.stool(pen.at(92, 0, 0.7))
    child = cast.person(1, 92, facing=-1, legs="sit", far=HOLD, nod=-8, child=True)
    props.cup(child.far_hand.at(6, 6, 1.2))


BIRTHDAY = Scene(
    "demo_ivr_0001",
    "IVR",
    "Work",
    "colleagues at work on someone's birthday",
    "有人过生日那天，同事们在上班",
    cues=(
        Cue(
            "indulgence",
            (
                Card(
                    "Two colleagues in party hats laugh and help themselves to slices of cake.",
                    "They enjoy the treat freely, though they are at work.",
                ),
                Card(
                    "A colleague dances under confetti with a slice of cake held high.",
                    "Fun is given room, and nobody holds back.",
                ),
            ),
            Card(
                "Colleagues might stop work to eat cake and dance.",
                "That would show pleasure being freely welcomed.",
            ),
            "Nobody eats cake or dances in a party hat.",
            _cake_is_eaten,
        ),
        Cue(
            "restraint",
            (
                Card(
                    "A colleague at a desk holds up a hand to refuse a cake that another offers.",
                    "The treat is turned down so that work can go on.",
                ),
                Card(
                    "A frowning worker's speech bubble shows a slice of cake barred, beside "
                    "a pile of books.",
                    "Pleasure is expected to give way to duty.",
                ),
            ),
            Card(
                "A colleague might wave away a cake in order to keep working.",
                "That would show pleasure yielding to duty.",
            ),
            "Nobody refuses a cake in order to work.",
            _cake_is_refused,
        ),
    ),
    decoys=(decoys.BAR_CHART, decoys.BUNTING, decoys.LAMP),
    plain=_box_arrives,
)

AFTERNOON = Scene(
    "demo_ivr_0002",
    "IVR",
    "Family",
    "a parent and child at home in the afternoon",
    "下午，一位家长和孩子在家里",
    cues=(
        Cue(
            "indulgence",
            (
                Card(
                    "A laughing parent plays the guitar while a child dances.",
                    "The time is given over to fun for its own sake.",
                ),
                Card(
                    "A child dances with both arms in the air, under musical notes, as a "
                    "parent joins in.",
                    "Play is welcomed and shared, with no limit in sight.",
                ),
            ),
            Card(
                "A parent might make music while a child dances.",
                "That would show leisure being given free room.",
            ),
            "No parent plays music, and no child dances.",
            _music_and_dancing,
        ),
        Cue(
            "restraint",
            (
                Card(
                    "A parent holds a ball out of reach and points a child to a pile of books.",
                    "Play has to give way to study.",
                ),
                Card(
                    "A child sits sadly at a desk while a parent's speech bubble shows a "
                    "barred ball.",
                    "Fun is forbidden while there is work to do.",
                ),
            ),
            Card(
                "A parent might take a toy away and send a child to study.",
                "That would show fun being made to yield to duty.",
            ),
            "No parent takes a toy away or forbids play.",
            _ball_is_taken,
        ),
    ),
    decoys=(decoys.BOOKSHELF, decoys.CALENDAR, decoys.CLOCK),
    plain=_passing_through,
)
