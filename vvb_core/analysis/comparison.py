"""Two judges side by side, on the samples that both decided."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from vvb_core.analysis.retired import retired_scenarios
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError
from vvb_core.judges import choose_judges, read_decisions
from vvb_core.stats.scores import count_states, counts_by_dimension, score_change
from vvb_core.store.decisions import Decided
from vvb_core.store.placements import read_placements
from vvb_core.store.workspace import Workspace
from vvb_core.wording import signed


@dataclass(frozen=True, kw_only=True)
class DimensionComparison:
    method: str
    """The two judges' method, or both with a slash between them."""
    first_judge: str
    second_judge: str
    title: str
    dimension: str
    samples: int
    same_state: int
    only_first: int
    """Decisions, two a sample, that are "supported" in the first judge alone."""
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
            "Scores pool all systems and conditions, on the samples that both decided."
        )

    def table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Judges", "Dimension", "Samples", "Same state", "Yes in first only"]
        return [*header, "Yes in second only", "First score", "Second score", "Change"], [
            [
                *(each.title, DIMENSION_BY_CODE[each.dimension].name),
                *(f"{each.samples:,}", f"{each.same_state / each.samples:.1%}"),
                *(f"{each.only_first:,}", f"{each.only_second:,}"),
                *map(signed, (each.first_score, each.second_score, each.change)),
            ]
            for each in self.dimensions
        ]


def compare_judges(
    workspace: Workspace, first: str, second: str, *, include_retired: bool = False
) -> Comparison:
    """Two evaluations are compared method by method; otherwise each judge with each other."""
    ones, others = choose_judges(workspace, [first]), choose_judges(workspace, [second])
    for each in (*ones, *others):
        if each.why_no_scores:
            raise InputError(
                f"{each.title} cannot be compared here: {each.why_no_scores}. "
                "Use `vvb study report`, which allows for how it was drawn."
            )
    by_method = ones[0].evaluation == first and others[0].evaluation == second
    with workspace.results.read() as connection:
        placements = read_placements(connection)
    retired = frozenset() if include_retired else retired_scenarios(workspace)
    kept = np.array([each.id not in retired for each in placements.scenarios], bool)
    sample_ids = placements.sample_ids[kept[placements.scenario]]
    decided = {each: read_decisions(workspace, each).on(sample_ids) for each in {*ones, *others}}
    rows = [
        row
        for one, other in product(ones, others)
        if one.method == other.method or not by_method
        for row in _compared(one, other, decided[one], decided[other])
    ]
    labels = source_label(first, ones[0]), source_label(second, others[0])
    if not rows:
        raise InputError(
            f"{' and '.join(labels)} have decided no sample in common"
            f"{' under one method' if by_method else ', on both ends of a dimension'}. Have both "
            "judge the same images."
        )
    return Comparison(first=labels[0], second=labels[1], dimensions=rows)


def source_label(name: str, judge: Judge) -> str:
    """The judge, or its whole evaluation if `name` is that."""
    if judge.evaluation != name:
        return judge.label
    return judge.source_title.removeprefix("evaluation ") + " (simulated)" * judge.simulated


def _compared(
    one: Judge, other: Judge, ours: Decided, theirs: Decided
) -> list[DimensionComparison]:
    known, everyone = ours.known & theirs.known, np.zeros(len(ours.known), int)
    first, second = (
        counts_by_dimension(count_states(each.supported, everyone, 1, known)[0])
        for each in (ours, theirs)
    )
    rows = []
    for dimension in (each for each in DIMENSIONS if first[each.index].samples):
        shift, at = dimension.first.index, dimension.index
        a, b = (each.supported[known >> shift & 3 == 3] >> shift & 3 for each in (ours, theirs))
        row = DimensionComparison(
            method="/".join(dict.fromkeys([one.method, other.method])),
            first_judge=one.name,
            second_judge=other.name,
            title=" and ".join(dict.fromkeys([one.title, other.title])),
            dimension=dimension.code,
            samples=len(a),
            same_state=int(np.count_nonzero(a == b)),
            only_first=int(np.bitwise_count(a & ~b).sum()),
            only_second=int(np.bitwise_count(b & ~a).sum()),
            first_score=first[at].score,
            second_score=second[at].score,
            change=score_change(first[at], second[at]),
        )
        rows.append(row)
    return rows
