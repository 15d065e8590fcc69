"""Uncertainty avoidance: an odd result in a laboratory and a fork in a path."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.canvas import Pen
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import darker, lighter
from vvb_core.demo.drawing.people import HIP, HOLD, Cast

_SHRUG_FAR, _SHRUG_NEAR = (46, 6), (-40, 8)


def _bench(pen: Pen) -> None:
    props.table(pen, 44)
    props.flask(pen.at(0, -96, 1.15), pen.palette.red)


def _puzzle(pen: Pen) -> None:
    pen.disc(0, 0, 22, pen.palette.gold)
    signs.question(pen.at(0, 0, 0.72))


def _checklist(pen: Pen, rows: int) -> None:
    """Hangs from the pen."""
    pen.box(-23, 0, 23, 20 * rows + 10, pen.palette.paper, 3)
    pen.box(-27, -6, 27, 4, darker(pen.palette.paper, 0.2), 5)
    for row in range(rows):
        signs.tick(pen.at(-11, 17 + 20 * row, 0.35).upright())
        pen.line(((1, 17 + 20 * row), (16, 17 + 20 * row)), 2.2, pen.palette.ink)


def _signpost(pen: Pen) -> None:
    pen.box(-5, -196, 5, 2, darker(pen.palette.wood), 2)
    for y, facing in ((-176, 1), (-144, -1)):
        board = pen.at(0, y, facing=facing, turn=-5)
        board.shape("-24,-12 32,-12 46,0 32,12 -24,12", lighter(pen.palette.wood, 0.25))


def _refuses_doubt(pen: Pen) -> None:
    signs.question(pen.at(0, 0, 0.85))
    signs.forbidden(pen)


def _result_alarms(cast: Cast) -> None:
    pen = cast.pen
    _bench(pen.at(-26, 0))
    _puzzle(pen.at(-26, -180))
    worrier = cast.person(0, -106, "worried", lean=-8, far=(14, -44), near=(-14, -40), wear="coat")
    signs.sweat(worrier.head)
    stickler = cast.person(1, 112, "stern", facing=-1, far=(42, 6), near=HIP, wear="coat")
    _checklist(stickler.far_hand.at(4, 4), 7)
    _refuses_doubt(signs.speech(pen, 44, -278, 1))


def _result_intrigues(cast: Cast) -> None:
    pen = cast.pen
    _bench(pen.at(4, 0))
    _puzzle(pen.at(4, -180))
    cast.person(0, -84, "joy", far=_SHRUG_FAR, near=_SHRUG_NEAR, nod=-8, wear="coat")
    cast.person(1, 104, "glad", facing=-1, far=(34, -20), near=HIP, pointing=True, wear="coat")
    ideas = signs.thought(pen, 0, -294, 1, 84)
    for index, x in enumerate((-52, 0, 52)):
        props.flask(ideas.at(x - 6, 20, 0.8), pen.palette.tops[index])
        signs.question(ideas.at(x + 14, -12, 0.5))


def _lab_work(cast: Cast) -> None:
    pen = cast.pen
    _bench(pen)
    props.flask(
        cast.person(0, -98, far=(40, 20), wear="coat").far_hand.at(6, 18, 0.8), pen.palette.blue
    )
    props.sheet(
        cast.person(1, 104, facing=-1, far=HOLD, nod=10, wear="coat").far_hand.at(0, 0, turn=12)
    )


def _will_not_go_on(cast: Cast) -> None:
    pen = cast.pen
    _signpost(pen.at(112, 0, 0.8))
    _puzzle(pen.at(112, -176))
    planner = cast.person(0, -84, "worried", far=(44, 8), near=(-14, -40), nod=8, wear="pack")
    signs.sweat(planner.head)
    cast.person(1, 42, "stern", facing=-1, far=(20, 66), near=HIP)
    _checklist(planner.far_hand.at(4, 4), 8)
    _refuses_doubt(signs.speech(pen, -20, -286, 1))


def _tosses_a_coin(cast: Cast) -> None:
    pen = cast.pen
    _signpost(pen.at(4, 0))
    _puzzle(pen.at(4, -214))
    cast.person(0, -86, "glad", far=(34, -30), near=HIP, nod=-14, wear="pack")
    props.coin(pen.at(-34, -288, 1.7))
    pen.curve("-40,-230 -46,-246 -42,-264", 2.4, pen.palette.ink)
    pen.curve("-29,-234 -33,-246 -31,-260", 2.4, pen.palette.ink)
    cast.person(1, 92, "joy", facing=-1, far=(36, 8), near=(-34, 6), nod=-8)
    either = signs.speech(pen, 56, -296, 1, 50)
    for facing in (-1, 1):
        signs.arrow(either.at(28 * facing, 0, 1.1, facing))
    signs.tick(either.at(0, 0, 0.6).upright())


def _walking(cast: Cast) -> None:
    _signpost(cast.pen.at(116, 0))
    for place, x in enumerate((-90, 20)):
        cast.person(place, x, legs="stride", lean=5, far=(26, 68), near=(-18, 72), wear="pack")


LABORATORY = Scene(
    "demo_uai_0001",
    "UAI",
    "Scientific",
    "researchers looking at a new result in a laboratory",
    "研究人员在实验室里查看一项新结果",
    cues=(
        Cue(
            "high_uncertainty_avoidance",
            (
                Card(
                    "A sweating researcher clutches their head beside a flask marked with a "
                    "question mark.",
                    "Not knowing the answer is felt as a threat.",
                ),
                Card(
                    "A researcher holds up a long checklist and speaks a barred question mark.",
                    "They refuse to leave the question open, and turn to procedure.",
                ),
            ),
            Card(
                "A researcher might panic at an unexplained result and reach for a checklist.",
                "That would show a need for firm answers.",
            ),
            "No researcher is alarmed by an open question or reaches for a checklist.",
            _result_alarms,
        ),
        Cue(
            "low_uncertainty_avoidance",
            (
                Card(
                    "A researcher laughs and shrugs beside a flask marked with a question mark.",
                    "They are at ease with not knowing yet.",
                ),
                Card(
                    "A smiling researcher thinks of three different flasks, each with its "
                    "own question mark.",
                    "Several explanations are kept open at once.",
                ),
            ),
            Card(
                "A researcher might cheerfully weigh several explanations without choosing one.",
                "That would show comfort with an open question.",
            ),
            "No researcher shrugs off a puzzle or weighs several answers.",
            _result_intrigues,
        ),
    ),
    decoys=(decoys.FLASKS, decoys.CERTIFICATE, decoys.CLOCK),
    plain=_lab_work,
)

FORK = Scene(
    "demo_uai_0002",
    "UAI",
    "Lifestyle",
    "two walkers reaching a signpost in the countryside",
    "两位徒步者在乡间走到一个路标前",
    cues=(
        Cue(
            "high_uncertainty_avoidance",
            (
                Card(
                    "A sweating walker pores over a very long checklist, near a signpost "
                    "with a question mark.",
                    "Faced with an unknown route, they cling to the plan.",
                ),
                Card(
                    "A frowning walker turns their back on a signpost and speaks a barred "
                    "question mark.",
                    "They will not go on while the way is uncertain.",
                ),
            ),
            Card(
                "Two walkers might stop at an unclear signpost and anxiously check their plan.",
                "That would show that they cannot bear an unknown route.",
            ),
            "No walker halts in worry or consults a checklist.",
            _will_not_go_on,
        ),
        Cue(
            "low_uncertainty_avoidance",
            (
                Card(
                    "A smiling walker tosses a coin at a signpost with a question mark.",
                    "They are happy to let chance settle the route.",
                ),
                Card(
                    "A laughing walker shrugs, and their speech bubble has a tick between "
                    "arrows pointing both ways.",
                    "Either way will do, so the plan stays open.",
                ),
            ),
            Card(
                "Two walkers might toss a coin to pick their way.",
                "That would show ease with not knowing where they will end up.",
            ),
            "No walker tosses a coin or shrugs about the route.",
            _tosses_a_coin,
        ),
    ),
    decoys=(decoys.OLD_TREE, decoys.BIRDS, decoys.KITE),
    plain=_walking,
    outdoors=True,
)
