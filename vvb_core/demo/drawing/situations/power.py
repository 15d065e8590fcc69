"""Power distance: a classroom and an office."""

from vvb_core.demo.drawing import decoys, props, signs
from vvb_core.demo.drawing.model import Card, Cue, Scene
from vvb_core.demo.drawing.palettes import darker, lighter
from vvb_core.demo.drawing.people import HIP, HOLD, Cast


def _teacher_commands(cast: Cast) -> None:
    pen = cast.pen
    cast.shadow(-84, 64)
    props.platform(pen.at(-84, 0), 52, 52, pen.palette.wood)
    cast.person(0, -88, "shout", far=(60, 52), near=HIP, pointing=True, nod=8, raised=52)
    signs.exclamation(signs.speech(pen, -4, -286, -1, 30))
    for place, x in ((1, 48), (2, 120)):
        cast.person(
            place, x, "meek", facing=-1, lean=42, nod=16, far=(-8, 70), near=(-20, 66), child=True
        )


def _pupil_objects(cast: Cast) -> None:
    pen = cast.pen
    props.stool(pen.at(-100, 0))
    teacher = cast.person(0, -100, "glad", legs="sit", lean=8, far=HOLD, near=(56, 44))
    props.sheet(teacher.far_hand.at(2, 2, turn=14))
    cast.person(2, 112, "glad", facing=-1, child=True)
    cast.person(1, 42, "talk", facing=-1, far=(58, 26), near=(-30, -72), child=True)
    signs.cross(signs.speech(pen, 22, -240, 1))
    signs.tick(signs.speech(pen, -66, -264, -1))


def _lesson(cast: Cast) -> None:
    pen = cast.pen
    teacher = cast.person(0, -110, far=HOLD, near=(60, 44), nod=8)
    props.open_book(teacher.far_hand.at(-2, 0))
    for place, x in ((1, 22), (2, 128)):
        props.chair(pen.at(x, 0, 0.7, -1))
        cast.person(place, x, facing=-1, legs="sit", far=HOLD, near=(62, 36), nod=10, child=True)
        props.table(pen.at(x - 48, 0), 30, 66)
        props.open_book(pen.at(x - 52, -68, 0.75))


def _manager_enthroned(cast: Cast) -> None:
    pen, red = cast.pen, cast.pen.palette.red
    cast.shadow(-72, 76)
    props.platform(pen.at(-72, 0), 66, 44, pen.palette.wood)
    seat = pen.at(-96, -44)
    seat.box(-42, -232, 26, -40, pen.palette.gold, 26)
    seat.box(-36, -226, 20, -46, darker(red, 0.3), 22)
    props.table(seat.at(0, 0), 38, 50)
    seat.box(-42, -66, 44, -44, darker(red, 0.2), 8)
    cast.person(
        0, -96, "shout", legs="sit", far=(48, -10), near=HIP, pointing=True, wear="tie", raised=44
    )
    signs.exclamation(signs.speech(pen, -14, -284, -1, 30))
    clerk = cast.person(1, 116, "meek", facing=-1, lean=50, nod=14, far=(26, 56), near=(34, 58))
    props.sheet(clerk.near_hand.at(2, 2, turn=80))


def _staff_vote(cast: Cast) -> None:
    pen = cast.pen
    cast.person(2, 112, "talk", facing=-1, far=(14, 76), near=(-18, -76))
    cast.person(0, -106, "glad", far=(50, 48), near=(68, 54), wear="tie")
    voter = cast.person(1, 52, "glad", facing=-1, far=(64, 4))
    props.sheet(voter.far_hand.at(8, 28, 0.8))
    box = pen.at(-36, -104)
    box.box(-30, -50, 30, 0, pen.palette.blue, 4)
    box.box(-34, -56, 34, -47, lighter(pen.palette.blue), 3)
    box.disc(0, -24, 16, pen.palette.paper)
    signs.tick(box.at(0, -24, 0.55))
    signs.question(signs.speech(pen, -44, -278, -1))


def _desk_work(cast: Cast) -> None:
    pen = cast.pen
    for place, facing in enumerate((1, -1)):
        props.chair(pen.at(-108 * facing, 0, facing=facing))
        cast.person(
            place, -108 * facing, facing=facing, legs="sit", lean=6, far=(44, 34), near=(68, 34)
        )
    props.table(pen, 74)
    props.laptop(pen.at(-36, -96))
    props.cup(pen.at(22, -96))


CLASSROOM = Scene(
    "demo_pdi_0001",
    "PDI",
    "Education",
    "a teacher and students in a classroom",
    "教室里的一位老师和学生们",
    cues=(
        Cue(
            "high_power_distance",
            (
                Card(
                    "A teacher stands on a platform, shouting and pointing down at two students.",
                    "The teacher's position is used as a right to command.",
                ),
                Card(
                    "Two students bow low, eyes shut, before a teacher who stands above them.",
                    "They defer to rank and offer no view of their own.",
                ),
            ),
            Card(
                "A teacher might give orders from a raised place while students bow their heads.",
                "That would show rank as a claim to deference.",
            ),
            "No teacher stands on a platform, and no student bows.",
            _teacher_commands,
        ),
        Cue(
            "low_power_distance",
            (
                Card(
                    "A student with a raised hand objects, shown by a cross, and a teacher "
                    "answers with a tick.",
                    "A student may disagree with the teacher and be heard.",
                ),
                Card(
                    "A teacher sits on a stool, near the students' height, and smiles as one "
                    "of them speaks up.",
                    "The teacher gives up the high ground and invites the students' views.",
                ),
            ),
            Card(
                "A student might openly disagree while a teacher sits down to listen.",
                "That would show that those below expect to be heard.",
            ),
            "No student objects, and no teacher sits down to listen.",
            _pupil_objects,
        ),
    ),
    decoys=(decoys.BLACKBOARD, decoys.CALENDAR, decoys.CLOCK),
    plain=_lesson,
)

OFFICE = Scene(
    "demo_pdi_0002",
    "PDI",
    "Work",
    "a manager and staff settling a plan in an office",
    "一位经理和员工在办公室里商定计划",
    cues=(
        Cue(
            "high_power_distance",
            (
                Card(
                    "A manager in a tie shouts and wags a finger from a tall chair on a dais.",
                    "The seat and the gesture make rank a licence to give orders.",
                ),
                Card(
                    "An employee bows from the waist while offering a paper to a seated manager.",
                    "The employee approaches as an inferior, with no say in the matter.",
                ),
            ),
            Card(
                "A manager might dictate from a grand chair while an employee bows.",
                "That would show staff accepting that they have less say.",
            ),
            "No manager sits in a raised chair, and no employee bows.",
            _manager_enthroned,
        ),
        Cue(
            "low_power_distance",
            (
                Card(
                    "A manager in a tie holds out a ballot box, and an employee drops a paper in.",
                    "The decision is put to the staff instead of handed down.",
                ),
                Card(
                    "A manager asks a question, and an employee raises a hand and speaks.",
                    "Staff are consulted and expect their answer to count.",
                ),
            ),
            Card(
                "A manager might put the decision to a vote among the staff.",
                "That would show those below having a real say.",
            ),
            "No manager asks for views or holds a vote.",
            _staff_vote,
        ),
    ),
    decoys=(decoys.BAR_CHART, decoys.CERTIFICATE, decoys.CLOCK),
    plain=_desk_work,
)
