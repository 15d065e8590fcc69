"""What a prompt-rewriting step changes: the scores, and how far a contrast moves them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vvb_core.analysis.base import Scores
from vvb_core.analysis.estimates import Estimates, uncertainties
from vvb_core.analysis.rows import Interaction, Refinement
from vvb_core.analysis.scorer import Scorer
from vvb_core.benchmark.conditions import NO_CUE, Condition
from vvb_core.benchmark.contrasts import Contrast, contrasts_among, headlines
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.methods import Method


class _Pair(NamedTuple):
    """Two systems under one method, on the scenarios where both have every shared condition."""

    bare: str
    refined: str
    method: Method
    shared: tuple[Condition, ...]

    def size(self, scorer: Scorer) -> int:
        return int(scorer.cohort((self.bare, self.refined), self.method, self.shared).sum())

    def scores(self, scorer: Scorer, conditions: Sequence[Condition]) -> tuple[Scores, Scores]:
        cohort = scorer.cohort((self.bare, self.refined), self.method, self.shared)
        return (
            scorer.scores(self.bare, self.method, conditions, cohort),
            scorer.scores(self.refined, self.method, conditions, cohort),
        )


class Refiner:
    def __init__(
        self,
        scorer: Scorer,
        shared: Mapping[tuple[str, str], tuple[Condition, ...]],
        methods: Sequence[Method],
    ) -> None:
        """`shared` has the conditions that each bare and refined system have in common."""
        self._scorer = scorer
        self._pairs = [
            _Pair(*systems, method, conditions)
            for systems, conditions in shared.items()
            for method in methods
            if conditions
        ]

    def direct(self) -> Iterator[Refinement]:
        conditions = sorted({each for pair in self._pairs for each in pair.shared})
        for setting in (None, *conditions):
            pooled = {
                pair: pair.shared if setting is None else (setting,)
                for pair in self._pairs
                if setting in (None, *pair.shared)
            }
            sides = {pair: pair.scores(self._scorer, pooled[pair]) for pair in pooled}
            changes = {pair: Estimates.of_change(*sides[pair]) for pair in sides}
            for pair, cells in uncertainties(changes, lambda pair: pair.method).items():
                (bare, refined), size = sides[pair], pair.size(self._scorer)
                for at, dimension in enumerate(DIMENSIONS):
                    yield Refinement(
                        pair.refined,
                        pair.method,
                        dimension.code,
                        pairs=size,
                        baseline=bare.counts[at],
                        target=refined.counts[at],
                        change=changes[pair].values[at],
                        uncertainty=cells[at],
                        bare=pair.bare,
                        conditions=pooled[pair],
                        pooled=setting is None,
                    )

    def interactions(self) -> Iterator[Interaction]:
        tested = {pair: _interaction_contrasts(pair.shared) for pair in self._pairs}
        for contrast in dict.fromkeys(each for own in tested.values() for each in own):
            moves = {
                pair: self._moves(pair, contrast) for pair in tested if contrast in tested[pair]
            }
            excess = {pair: refined.less(bare) for pair, (bare, refined) in moves.items()}
            for pair, cells in uncertainties(excess, lambda pair: pair.method).items():
                (bare, refined), size = moves[pair], pair.size(self._scorer)
                for at, dimension in enumerate(DIMENSIONS):
                    yield Interaction(
                        pair.refined,
                        pair.method,
                        dimension.code,
                        bare=pair.bare,
                        contrast=contrast,
                        pairs=size,
                        bare_change=bare.values[at],
                        refined_change=refined.values[at],
                        change=excess[pair].values[at],
                        uncertainty=cells[at],
                    )

    def _moves(self, pair: _Pair, contrast: Contrast) -> list[Estimates]:
        before = pair.scores(self._scorer, [contrast.baseline])
        after = pair.scores(self._scorer, [contrast.target])
        return [Estimates.of_change(*sides) for sides in zip(before, after, strict=True)]


def _interaction_contrasts(conditions: Sequence[Condition]) -> list[Contrast]:
    """As in the paper: languages without a cue, and one cue against another; else what there is."""
    contrasts = headlines(contrasts_among(conditions))
    if any(each.factor == "language" and each.fixed == NO_CUE for each in contrasts):
        return [each for each in contrasts if each.factor == "cue" or each.fixed == NO_CUE]
    return contrasts
