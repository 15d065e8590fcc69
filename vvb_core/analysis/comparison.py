"""Two evaluations side by side, on the samples that both resolved."""

from collections import Counter
from dataclasses import dataclass

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS, STATES, Dimension, state_of
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.errors import InputError
from vvb_core.stats.scores import Counts, score_change
from vvb_core.store.evaluations import find_evaluation, paired_decisions
from vvb_core.store.workspace import Workspace
from vvb_core.wording import signed


@dataclass(frozen=True)
class DimensionComparison:
    method: Method
    dimension: str
    samples: int
    same_state: int
    only_first: int
    """Decisions, two a sample, that are "supported" in the first evaluation alone."""
    only_second: int
    first_score: float | None
    second_score: float | None
    change: float | None


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    dimensions: list[DimensionComparison]

    def sentence(self) -> str:
        return (
            f"First: {self.first}. Second: {self.second}. "
            "Scores pool all systems and conditions, on the samples that both resolved."
        )

    def table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Method", "Dimension", "Samples", "Same state", "Yes in first only"]
        return [*header, "Yes in second only", "First score", "Second score", "Change"], [
            [
                *(each.method.upper(), DIMENSION_BY_CODE[each.dimension].name),
                *(f"{each.samples:,}", f"{each.same_state / each.samples:.1%}"),
                *(f"{each.only_first:,}", f"{each.only_second:,}"),
                *map(signed, (each.first_score, each.second_score, each.change)),
            ]
            for each in self.dimensions
        ]


def compare_evaluations(workspace: Workspace, first: str, second: str) -> Comparison:
    with workspace.results.read() as connection:
        one, other = find_evaluation(connection, first), find_evaluation(connection, second)
        pairs = {method: paired_decisions(connection, one, other, method) for method in METHODS}
    if not any(pairs.values()):
        raise InputError(
            f"{one.label} and {other.label} have resolved no sample in common under one method. "
            "Evaluate the same images with both."
        )
    rows = [
        _compared(method, dimension, pairs[method])
        for method in METHODS
        if pairs[method]
        for dimension in DIMENSIONS
    ]
    return Comparison(one.label, other.label, rows)


def _compared(
    method: Method, dimension: Dimension, pairs: list[tuple[int, int, int]]
) -> DimensionComparison:
    ends: Counter[tuple[int, int]] = Counter()
    shift = dimension.first.index
    for first, second, samples in pairs:
        ends[first >> shift & 3, second >> shift & 3] += samples

    def counts(side: int) -> Counts:
        states: Counter[str] = Counter()
        for bits, samples in ends.items():
            states[state_of(bool(bits[side] & 1), bool(bits[side] & 2))] += samples
        return Counts(*(states[state] for state in STATES))

    return DimensionComparison(
        method,
        dimension.code,
        ends.total(),
        sum(samples for (one, other), samples in ends.items() if one == other),
        sum(samples * (one & ~other).bit_count() for (one, other), samples in ends.items()),
        sum(samples * (other & ~one).bit_count() for (one, other), samples in ends.items()),
        counts(0).score,
        counts(1).score,
        score_change(counts(0), counts(1)),
    )
