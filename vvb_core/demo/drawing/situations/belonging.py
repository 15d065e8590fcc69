"""Individualism and collectivism: a young adult's future and a meal at home."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.faces import Mood
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import darker, lighter
from vvb_core.demo.drawing.people import Cast


def _key(pen: Pen) -> None:
    gold = pen.palette.gold
    pen.line("8,0 50,0 50,13", 7, gold)
    pen.line("37,2 37,11", 6, gold)
    pen.disc(0, 0, 14, gold)
    pen.disc(0, 0, 5.5, darker(gold, 0.5))


def _bowl(pen: Pen) -> None:
    pen.shape(arc(0, -15, 15, 9, 180, 360), pen.palette.gold)
    pen.shape(arc(0, -15, 20, 16, 0, 180), pen.palette.paper)


def _pot(pen: Pen) -> None:
    pen.line("-42,-32 42,-32", 6, pen.palette.ink)
    pen.box(-34, -42, 34, 0, pen.palette.red, 10)
    pen.box(-37, -46, 37, -38, lighter(pen.palette.red), 3)
    props.steam(pen.at(0, -52))


def _goes_own_way(cast: Cast) -> None:
    pen = cast.pen
    parent = cast.person(0, -108, far=(44, 28), wear="family apron")
    _key(parent.far_hand.at(6, -4, 0.8, turn=-50))
    leaver = cast.person(
        1, 76, "glad", legs="stride", lean=5, far=(52, -38), near=(-24, 72), pointing=True
    )
    case = leaver.near_hand
    case.line("-10,12 -8,0 8,0 10,12", 3.4, pen.palette.ink)
    case.box(-36, 10, 36, 62, pen.palette.red, 7)
    for x in (-20, 20):
        case.bare.box(x - 3, 11, x + 3, 61, pen.palette.gold)
    props.guitar(signs.thought(pen, 4, -286, 1).at(-9, 9, 0.55, turn=45))


def _takes_family_key(cast: Cast) -> None:
    pen = cast.pen
    cast.person(2, 116, "glad", facing=-1, far=(56, 2), wear="family apron")
    cast.person(1, 44, "glad", facing=-1, far=(36, 40), near=(60, 48), nod=10, wear="family apron")
    parent = cast.person(0, -108, "talk", far=(36, 34), wear="family apron")
    _key(parent.far_hand.at(4, -6, 0.95))
    props.house(signs.speech(pen, -38, -276, -1))


def _chat(cast: Cast) -> None:
    pen = cast.pen
    for place, facing in enumerate((1, -1)):
        props.chair(pen.at(-104 * facing, 0, facing=facing))
        mood: Mood = "talk" if place else "calm"
        sitter = cast.person(
            place, -104 * facing, mood, facing=facing, legs="sit", far=(40, 20), near=(36, 58)
        )
        props.cup(sitter.far_hand.at(12, 8))
    props.table(pen, 32, 70)
    props.pot_plant(pen.at(0, -70, 0.45))


def _eats_apart(cast: Cast) -> None:
    pen = cast.pen
    cook = cast.person(0, -114, far=(30, 50), near=(50, 54))
    _pot(cook.far_hand.at(-2, 10, 0.7))
    screen = pen.at(-12, 0)
    screen.shape("-24,-6 -24,-236 2,-226 2,2", darker(pen.palette.blue))
    screen.shape("2,2 2,-226 28,-236 28,-6", pen.palette.blue)
    screen.disc(2, -170, 21, pen.palette.red)
    screen.bare.box(-12, -174, 16, -166, pen.palette.paper)
    props.stool(pen.at(52, 0))
    diner = cast.person(1, 52, "glad", legs="sit", far=(30, 8), near=(58, 38))
    diner.head.line(arc(-2, -2, 16, 29, 170, 310), 5, pen.palette.red)
    diner.head.oval(-16, 4, 9, 12, pen.palette.red)
    diner.far_hand.at(-4, -16, turn=100).shape("-13,-14 13,-14 0,18", pen.palette.gold)
    for x, y in ((4, -22), (-6, -15)):
        diner.far_hand.disc(x, y, 3, pen.palette.red)
    props.table(pen.at(116, 0), 28)
    props.cup(pen.at(126, -96))


def _elder_served_first(cast: Cast) -> None:
    pen = cast.pen
    cast.person(2, 14, "glad", facing=-1, far=(34, 44), near=(20, 56), wear="apron")
    props.chair(pen.at(-112, 0))
    elder = cast.person(0, -112, "glad", legs="sit", lean=8, far=(40, 24), near=(20, 52))
    elder.near_hand.curve("-10,4 -8,-8 8,-8 8,8 8,88", 4.5, darker(pen.palette.wood, 0.4))
    _bowl(elder.far_hand.at(6, -4))
    props.steam(elder.far_hand.at(6, -30))
    props.table(pen.at(18, 0), 66, 84)
    _pot(pen.at(14, -84, 0.9))
    child = cast.person(1, 116, "glad", facing=-1, far=(34, 30), near=(62, 36), child=True)
    child.far_hand.shape(arc(6, -20, 26, 20, 0, 180), pen.palette.paper)
    props.house(signs.speech(pen, 80, -280, -1))


def _lays_table(cast: Cast) -> None:
    pen = cast.pen
    props.cup(cast.person(0, -108, far=(50, 46), lean=8, nod=8).far_hand.at(10, 8))
    cast.person(1, 108, facing=-1, far=(40, 60), nod=8)
    props.table(pen, 72)
    for x in (-24, 28):
        _bowl(pen.at(x, -97))


FUTURE = Scene(
    "demo_idv_0001",
    "IDV",
    "Family",
    "a young adult and their family talking about what comes next",
    "一个年轻人和家人谈论今后的打算",
    cues=(
        Cue(
            "individualism",
            (
                Card(
                    "A young adult strides off with a suitcase, away from a parent who holds "
                    "out a key.",
                    "They choose their own path over the one the family offers.",
                ),
                Card(
                    "A young adult with a suitcase points ahead and thinks of a guitar.",
                    "The goal is their own, and they are the one steering towards it.",
                ),
            ),
            Card(
                "A young adult might leave with a suitcase to follow a dream of their own.",
                "That would show a life that is the person's own to steer.",
            ),
            "Nobody walks away with a suitcase to follow a plan of their own.",
            _goes_own_way,
        ),
        Cue(
            "collectivism",
            (
                Card(
                    "A parent speaks of the family's house and hands its key to a young "
                    "adult, who reaches for it.",
                    "The young adult takes on a duty that comes with belonging.",
                ),
                Card(
                    "Three relatives wear the same apron with a house on it, and a large key "
                    "passes between them.",
                    "The family's trade decides what its next member will do.",
                ),
            ),
            Card(
                "A young adult might accept the key to the family business.",
                "That would show family duty shaping a person's future.",
            ),
            "Nobody accepts a key or joins relatives in the family's trade.",
            _takes_family_key,
        ),
    ),
    decoys=(decoys.PORTRAIT, decoys.CERTIFICATE, decoys.CLOCK),
    plain=_chat,
)

MEAL = Scene(
    "demo_idv_0002",
    "IDV",
    "Lifestyle",
    "relatives at home at dinner time",
    "晚饭时间，家人们在家里",
    cues=(
        Cue(
            "individualism",
            (
                Card(
                    "A person in headphones eats their own food behind a screen with a "
                    "no-entry sign.",
                    "They claim a private space and a meal of their own choosing.",
                ),
                Card(
                    "A relative with a cooking pot stops at a screen, while the person "
                    "behind it eats facing away.",
                    "One person's boundary counts for more than the shared meal.",
                ),
            ),
            Card(
                "One relative might shut the others out and eat a meal of their own.",
                "That would show privacy and choice belonging to the person.",
            ),
            "Nobody eats apart behind a screen.",
            _eats_apart,
        ),
        Cue(
            "collectivism",
            (
                Card(
                    "A relative with a cane has the first full bowl, while a child waits "
                    "with an empty one.",
                    "Each takes their turn according to their place in the family.",
                ),
                Card(
                    "Three relatives gather round one pot, and the one serving speaks of home.",
                    "The meal is something the household owes to its members and shares.",
                ),
            ),
            Card(
                "A family might share one pot and serve its eldest first.",
                "That would show belonging setting what each owes the others.",
            ),
            "No family gathers round one pot, and nobody is served in turn.",
            _elder_served_first,
        ),
    ),
    decoys=(decoys.JARS, decoys.CALENDAR, decoys.LAMP),
    plain=_lays_table,
)
