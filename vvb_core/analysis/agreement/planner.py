"""How many images a study needs, from a pilot or from assumptions."""

from dataclasses import dataclass

import numpy as np

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.errors import InputError
from vvb_core.stats.agreement import planning
from vvb_core.stats.agreement.planning import Pilot
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import counted

USUAL_DIFFERENCE = 0.05
USUAL_HALF_WIDTH = 0.05
FEWEST_CHARTED = 10
_FEWEST_PLANNED = 20
"""Below this the formulas promise more than the exact test and the bootstrap deliver."""
_CURVE_POINTS = 80


@dataclass(frozen=True)
class Assumptions:
    """The defaults are assumed rates, not measurements of SAE or IAE."""

    difference_sd: float = 0.22
    """Over images, of the difference between the two judges' agreement."""
    accuracy: float = 0.83
    correlation: float = 0.14
    """Between two items of one image, in whether the judge gets them right."""
    items_per_image: float = len(ORIENTATIONS)
    pilot_images: int | None = None


@dataclass(frozen=True)
class Plan:
    assumptions: Assumptions
    difference: float
    half_width: float
    images_for_difference: int
    images_for_width: int
    plausible_images: tuple[int, int] | None
    """`images_for_difference`, at either end of what the pilot allows its SD to be."""

    @property
    def difference_sentence(self) -> str:
        found = (
            f"Finding a true difference of {100 * self.difference:g} points with 80% power takes "
            f"{_roughly(self.images_for_difference)}"
        )
        if not (self.plausible_images and (done := self.assumptions.pilot_images)):
            return f"{found}."
        fewest, most = self.plausible_images
        more = self.images_for_difference - done
        beyond = f"{more:,} more than this study's {done:,}" if more > 0 else "which this study has"
        span = f" (plausibly {fewest:,} to {most:,})" if most > fewest else ""
        return f"{found}{span}, {beyond}."

    @property
    def width_sentence(self) -> str:
        return (
            f"Knowing one method's agreement to within {100 * self.half_width:g} points takes "
            f"{_roughly(self.images_for_width)}."
        )

    def reach_sentence(self, images: int) -> str:
        power = min(self.power(images), 0.99)
        return (
            f"With {counted(images, 'image')} the power is about {power:.0%}, "
            f"and it reaches 80% for a difference of {100 * self.detectable(images):.1f} points."
        )

    def detectable(self, images: int) -> float:
        return planning.detectable_difference(images, self.assumptions.difference_sd)

    def power(self, images: int) -> float:
        return planning.power(images, self.difference, self.assumptions.difference_sd)

    @property
    def curve(self) -> list[int]:
        """Numbers of images that span the rise of the power."""
        needed = self.images_for_difference
        steps = np.linspace(FEWEST_CHARTED, 2 * needed, _CURVE_POINTS)
        return sorted({*steps.round().astype(int).tolist(), needed})


def _roughly(images: int) -> str:
    return f"{'about' if images > _FEWEST_PLANNED else 'no more than'} {counted(images, 'image')}"


def assumptions_from(pilot: Pilot | None) -> Assumptions | Undefined:
    if pilot is None:
        return Undefined("it has no image yet on which both methods and a majority decided")
    if isinstance(pilot.difference_sd, Undefined):
        return pilot.difference_sd
    if isinstance(pilot.correlation, Undefined):
        return pilot.correlation
    # A negative estimate is noise, and would promise more than independent items can give.
    correlation = max(pilot.correlation, 0.0)
    return Assumptions(
        pilot.difference_sd, pilot.accuracy, correlation, pilot.items_per_cluster, pilot.clusters
    )


def plan_study(
    assumptions: Assumptions | None = None,
    *,
    difference: float = USUAL_DIFFERENCE,
    half_width: float = USUAL_HALF_WIDTH,
) -> Plan:
    """Shares are fractions: a difference of 5 points is 0.05."""
    given = assumptions or Assumptions()
    shares = {
        "difference": difference,
        "half-width": half_width,
        "SD of the difference": given.difference_sd / 2,  # Differences span -1 to 1.
        "agreement": given.accuracy,
    }
    for name, share in shares.items():
        if not 0 < share < 1:
            raise InputError(f"The {name} must be a fraction above 0 and below 1, such as 0.05.")
    if not (0 <= given.correlation <= 1 and given.items_per_image >= 1):
        raise InputError("The correlation must be 0 to 1, and an image must have an item.")

    def images(difference_sd: float) -> int:
        needed = planning.images_for_difference(difference, difference_sd)
        return max(needed, _FEWEST_PLANNED)

    plausible = None
    if given.pilot_images:
        low, high = planning.plausible_sds(given.difference_sd, given.pilot_images)
        plausible = images(low), images(high)
    for_width = planning.images_for_width(
        half_width,
        accuracy=given.accuracy,
        items_per_image=given.items_per_image,
        correlation=given.correlation,
    )
    for_width = max(for_width, _FEWEST_PLANNED)
    return Plan(given, difference, half_width, images(given.difference_sd), for_width, plausible)
