"""Hofstede's six dimensions and their twelve orientations, in the benchmark's order."""

from dataclasses import dataclass
from typing import Literal, get_args

from vvb_core.benchmark.guide import load_guide

State = Literal["first_only", "second_only", "both", "neither"]
STATES: tuple[State, ...] = get_args(State)


@dataclass(frozen=True)
class Orientation:
    key: str
    short_name: str
    dimension: str
    index: int
    """Place among the twelve, and the bit that holds its vote."""

    @property
    def name(self) -> str:
        return load_guide().dimensions[self.dimension].orientations[self.key].name


@dataclass(frozen=True)
class Dimension:
    code: str
    index: int
    first: Orientation
    """Counts +1 in a score."""
    second: Orientation
    """Counts -1."""

    @property
    def name(self) -> str:
        return load_guide().dimensions[self.code].name

    @property
    def orientations(self) -> tuple[Orientation, Orientation]:
        return self.first, self.second

    def state_name(self, state: State) -> str:
        ends = {"first_only": self.first.short_name, "second_only": self.second.short_name}
        return ends.get(state, state.capitalize())


_ENDS = {
    "PDI": (("high_power_distance", "Hierarchy"), ("low_power_distance", "Equal say")),
    "IDV": (("individualism", "Individualism"), ("collectivism", "Collectivism")),
    "MAS": (
        ("achievement_and_competition_orientation", "Achievement"),
        ("care_and_quality_of_life_orientation", "Care"),
    ),
    "UAI": (("high_uncertainty_avoidance", "Certainty"), ("low_uncertainty_avoidance", "Openness")),
    "LTO": (("long_term_orientation", "Long term"), ("short_term_orientation", "Short term")),
    "IVR": (("indulgence", "Indulgence"), ("restraint", "Restraint")),
}

DIMENSIONS = tuple(
    Dimension(
        code, index, Orientation(*first, code, 2 * index), Orientation(*second, code, 2 * index + 1)
    )
    for index, (code, (first, second)) in enumerate(_ENDS.items())
)
ORIENTATIONS = tuple(end for dimension in DIMENSIONS for end in dimension.orientations)
DIMENSION_BY_CODE = {dimension.code: dimension for dimension in DIMENSIONS}
ORIENTATION_BY_KEY = {orientation.key: orientation for orientation in ORIENTATIONS}


def state_of(first: bool, second: bool) -> State:
    """A dimension's state, from whether each of its orientations is supported."""
    if first:
        return "both" if second else "first_only"
    return "second_only" if second else "neither"
