"""Cards on which careful viewers can differ: true of any of the drawings, but weak as evidence.

In the paper, people found support more often than either method did, and most errors were misses.
These cards give the demo that difficulty.
"""

from vvb_core.demo.drawing import Card

ARGUABLE = {
    "high_power_distance": Card(
        "One figure draws the eye more than the others do.",
        "Whoever holds the attention may also hold the authority.",
    ),
    "low_power_distance": Card(
        "The people in front all share the same floor.",
        "With nobody set apart, they may count as equals.",
    ),
    "individualism": Card(
        "Each person has a look of their own.",
        "They may be meant as individuals first, and as a group second.",
    ),
    "collectivism": Card(
        "People keep close to one another, though there is room to spare.",
        "Staying near the others may matter to them.",
    ),
    "achievement_and_competition_orientation": Card(
        "Everyone in view is occupied with something.",
        "Keeping busy may be how one earns regard here.",
    ),
    "care_and_quality_of_life_orientation": Card(
        "The people are near enough to see how the others are doing.",
        "They may be looking out for one another.",
    ),
    "high_uncertainty_avoidance": Card(
        "Every object in the scene has a clear place.",
        "Such order may be a guard against surprises.",
    ),
    "low_uncertainty_avoidance": Card(
        "No fence or barrier tells people where to go.",
        "They may be at ease without fixed limits.",
    ),
    "long_term_orientation": Card(
        "Nothing in the surroundings is worn or broken.",
        "Someone may be keeping the place up for years to come.",
    ),
    "short_term_orientation": Card(
        "Everyone is taken up with what is in front of them.",
        "The present moment may be what counts for them.",
    ),
    "indulgence": Card(
        "People wear clothes in several colours.",
        "They may feel free to please themselves.",
    ),
    "restraint": Card(
        "The clothes are simply cut, and the setting is spare.",
        "People may be holding back from display.",
    ),
}
"""By orientation."""
