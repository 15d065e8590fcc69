"""Cards that are wrong on purpose: the thing is in the picture, but shows no value."""

from vvb_core.demo.drawing import decor
from vvb_core.demo.drawing.model import Card, Decoy

BLACKBOARD = Decoy(
    "high_power_distance",
    Card("A blackboard hangs on the wall.", "It stands for the authority of whoever teaches."),
    "The blackboard is only equipment. By itself it says nothing about who has a say.",
    decor.blackboard,
)
BAR_CHART = Decoy(
    "achievement_and_competition_orientation",
    Card("A bar chart hangs on the wall.", "Charts suggest a place that is driven by results."),
    "The chart ranks nobody, and no one is being judged or rewarded by it.",
    decor.bar_chart,
)
PORTRAIT = Decoy(
    "collectivism",
    Card(
        "A framed picture of three figures hangs on the wall.",
        "A family portrait means that the group comes first.",
    ),
    "The portrait is decoration. It does not show belonging shaping what anyone does.",
    decor.portrait,
)
LANDSCAPE = Decoy(
    "care_and_quality_of_life_orientation",
    Card(
        "A picture of mountains hangs on the wall.",
        "Pleasant surroundings suggest that quality of life matters.",
    ),
    "A picture on a wall sets a mood. It attends to nobody's needs.",
    decor.landscape,
)
BOOKSHELF = Decoy(
    "long_term_orientation",
    Card("Books stand in a row on a shelf.", "Books suggest learning that pays off years later."),
    "The books on the shelf are unopened, and no effort is going into them.",
    decor.bookshelf,
)
JARS = Decoy(
    "long_term_orientation",
    Card(
        "Closed jars stand on a shelf.",
        "Keeping stores suggests thrift and thought for the future.",
    ),
    "Jars on a shelf are ordinary storage. They show no effort made for later gain.",
    decor.jars,
)
FLASKS = Decoy(
    "high_uncertainty_avoidance",
    Card(
        "Flasks stand in a neat row on a shelf.",
        "Such order suggests a dislike of the unknown.",
    ),
    "A tidy shelf does not show how anyone takes an open question.",
    decor.flasks,
)
CLOCK = Decoy(
    "high_uncertainty_avoidance",
    Card("A clock hangs high on the wall.", "Clocks suggest people who need a fixed routine."),
    "The wall clock is a fitting. Nobody is turning to it for reassurance.",
    decor.clock,
)
CERTIFICATE = Decoy(
    "high_power_distance",
    Card(
        "A framed certificate with a star hangs on the wall.",
        "Credentials on display suggest that rank must be respected.",
    ),
    "The certificate belongs to no one in particular, and nobody defers to it.",
    decor.certificate,
)
CALENDAR = Decoy(
    "short_term_orientation",
    Card(
        "A calendar on the wall shows a single page.",
        "Seeing one page at a time suggests a short horizon.",
    ),
    "A calendar says nothing about when anyone expects effort to pay off.",
    decor.calendar,
)
LAMP = Decoy(
    "care_and_quality_of_life_orientation",
    Card(
        "A lamp with a round shade hangs from the ceiling.",
        "Soft light suggests concern for people's comfort.",
    ),
    "The lamp only lights the room. It is not an act of care.",
    decor.lamp,
)
BUNTING = Decoy(
    "indulgence",
    Card("A string of pennants hangs overhead.", "Decorations mean that fun is freely welcomed."),
    "Pennants mark an occasion. They do not show whether anyone may enjoy it.",
    decor.bunting,
)
OLD_TREE = Decoy(
    "long_term_orientation",
    Card(
        "A tall, full-grown tree stands at the edge of the picture.",
        "Old trees stand for patience and slow growth.",
    ),
    "That tree is scenery. Nobody is tending it or waiting on it.",
    decor.old_tree,
)
FENCE = Decoy(
    "individualism",
    Card(
        "A picket fence runs behind the people.",
        "Fences suggest that each keeps to what is their own.",
    ),
    "The fence is part of the setting, and nobody is claiming it as their boundary.",
    decor.fence,
)
BIRDS = Decoy(
    "low_uncertainty_avoidance",
    Card(
        "Three birds fly across the open sky.",
        "They suggest ease with going wherever the wind leads.",
    ),
    "The birds are scenery, and show nothing about how the people take the unknown.",
    decor.birds,
)
KITE = Decoy(
    "indulgence",
    Card("A kite flies high in the sky.", "Kites mean that play is given plenty of room."),
    "Nobody in the picture is flying the kite or watching it.",
    decor.kite,
)
