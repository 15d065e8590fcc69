"""What a prompt-rewriting step changes: the scores, and how far a contrast moves them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vvb_core.analysis.estimates import Estimates, Scores
from vvb_core.analysis.rows import Interaction, Refinement
from vvb_core.analysis.scorer import Scorer
from vvb_core.benchmark.conditions import NO_CUE, Condition
from vvb_core.benchmark.contrasts import Contrast, contrasts_among, headlines
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.judges import Judge


class _Pair(NamedTuple):
    """Two systems under one judge, on the scenarios where both have every shared condition."""

    bare: str
    refined: str
    judge: Judge
    shared: tuple[Condition, ...]

    def sizes(self, scorer: Scorer) -> list[int]:
        cohort = scorer.cohort((self.bare, self.refined), self.judge, self.shared)
        return list(map(int, cohort.sum(axis=1)))

    def scores(self, scorer: Scorer, conditions: Sequence[Condition]) -> tuple[Scores, Scores]:
        cohort = scorer.cohort((self.bare, self.refined), self.judge, self.shared)
        return (
            scorer.scores(self.bare, self.judge, conditions, cohort),
            scorer.scores(self.refined, self.judge, conditions, cohort),
        )


class Refiner:
    def __init__(
        self,
        scorer: Scorer,
        shared: Mapping[tuple[str, str], tuple[Condition, ...]],
        judges: Sequence[Judge],
        cue_order: Sequence[str],
    ) -> None:
        """`shared` has the conditions that each bare and refined system have in common."""
        self._scorer = scorer
        self._cue_order = cue_order
        self._pairs = [
            _Pair(bare=bare, refined=refined, judge=judge, shared=conditions)
            for (bare, refined), conditions in shared.items()
            for judge in judges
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
            for pair, cells in self._scorer.uncertainties(changes, lambda pair: pair.judge).items():
                (bare, refined), sizes = sides[pair], pair.sizes(self._scorer)
                for at, dimension in enumerate(DIMENSIONS):
                    yield Refinement(
                        system=pair.refined,
                        judge=pair.judge,
                        dimension=dimension.code,
                        pairs=sizes[at],
                        baseline=bare.counts[at],
                        target=refined.counts[at],
                        change=changes[pair].values[at],
                        uncertainty=cells[at],
                        bare=pair.bare,
                        conditions=pooled[pair],
                        pooled=setting is None,
                    )

    def interactions(self) -> Iterator[Interaction]:
        tested = {
            pair: _interaction_contrasts(pair.shared, self._cue_order) for pair in self._pairs
        }
        for contrast in dict.fromkeys(each for own in tested.values() for each in own):
            moves = {
                pair: self._moves(pair, contrast) for pair in tested if contrast in tested[pair]
            }
            excess = {pair: refined.less(bare) for pair, (bare, refined) in moves.items()}
            for pair, cells in self._scorer.uncertainties(excess, lambda pair: pair.judge).items():
                (bare, refined), sizes = moves[pair], pair.sizes(self._scorer)
                for at, dimension in enumerate(DIMENSIONS):
                    yield Interaction(
                        system=pair.refined,
                        judge=pair.judge,
                        dimension=dimension.code,
                        bare=pair.bare,
                        contrast=contrast,
                        pairs=sizes[at],
                        bare_change=bare.values[at],
                        refined_change=refined.values[at],
                        change=excess[pair].values[at],
                        uncertainty=cells[at],
                    )

    def _moves(self, pair: _Pair, contrast: Contrast) -> list[Estimates]:
        before = pair.scores(self._scorer, [contrast.baseline])
        after = pair.scores(self._scorer, [contrast.target])
        return [Estimates.of_change(*sides) for sides in zip(before, after, strict=True)]


def _interaction_contrasts(conditions: Sequence[Condition], cues: Sequence[str]) -> list[Contrast]:
    """As in the paper: languages without a cue, and one cue against another; else what there is."""
    contrasts = headlines(contrasts_among(conditions, cues), cues)
    if any(each.factor == "language" and each.fixed == NO_CUE for each in contrasts):
        return [each for each in contrasts if each.factor == "cue" or each.fixed == NO_CUE]
    return contrasts
