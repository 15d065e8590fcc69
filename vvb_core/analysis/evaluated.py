"""The paper's analysis of one evaluation in a workspace."""

from collections.abc import Iterator, Sequence

import numpy as np

from vvb_core.analysis.base import Analysis, Pool, Scores, Source
from vvb_core.analysis.estimates import Estimates, uncertainties
from vvb_core.analysis.refinement import Refiner
from vvb_core.analysis.refusals import refusal_sentences
from vvb_core.analysis.retired import logged_changes, retired_scenarios, retired_sentences
from vvb_core.analysis.rows import (
    Completeness,
    Interaction,
    Profile,
    Refinement,
    Shift,
    Uncertainty,
)
from vvb_core.analysis.scorer import Scorer
from vvb_core.analysis.verifiers import VerifierChecks
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast, contrasts_among
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.benchmark.resampling import REPLICATES, SEED
from vvb_core.benchmark.systems import System
from vvb_core.errors import InputError
from vvb_core.limits import MAX_REPLICATES
from vvb_core.stats.intervals import percentile_intervals
from vvb_core.store.evaluations import Evaluation, find_evaluation
from vvb_core.store.generations import read_coverage
from vvb_core.store.scenarios import has_versions
from vvb_core.store.systems import list_systems
from vvb_core.store.votes import Votes, read_votes
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_SMALL_STRATUM = 10
_FEW_REPLICATES = 1000
_POOLS_KEPT = 8


def analyze(
    workspace: Workspace,
    evaluation: str | None = None,
    *,
    replicates: int = REPLICATES,
    seed: int = SEED,
) -> "EvaluationAnalysis":
    """The analysis of the named evaluation, or else the newest. Tables are made when asked for.

    With `replicates=0` there is no bootstrap, and so no interval.
    """
    if not 0 <= replicates <= MAX_REPLICATES or seed < 0:
        raise InputError(
            f"The bootstrap takes 0 to {MAX_REPLICATES:,} replicates and a seed of 0 or more, "
            f"not {replicates:,} and {seed}."
        )
    with workspace.results.read() as connection:
        found = find_evaluation(connection, evaluation)
        votes, systems = read_votes(connection, found), list_systems(connection)
        coverage, edited = read_coverage(connection), has_versions(connection)
    analysis = EvaluationAnalysis(found, votes, systems, replicates, seed)
    analysis.caveats += refusal_sentences(coverage, analysis.systems)
    if edited or logged_changes(workspace):
        analysis.caveats += retired_sentences(votes, retired_scenarios(workspace))
    return analysis


class EvaluationAnalysis(Analysis):
    def __init__(
        self,
        evaluation: Evaluation,
        votes: Votes,
        systems: Sequence[System],
        replicates: int,
        seed: int,
    ) -> None:
        self.evaluation = evaluation
        self.replicates = replicates
        self.seed = seed
        self.scenarios = len(votes.scenario_ids)
        self.source = Source.of(evaluation)
        self.neighbours = [each.id for each in systems]
        self.systems = {each.id: each for each in systems if each.id in votes.by_system}
        self.samples = sum(len(each.yes) for each in votes.by_system.values())
        self.resolved_samples = {
            method: sum(int(each.resolved[:, index].sum()) for each in votes.by_system.values())
            for index, method in enumerate(METHODS)
        }
        self.methods = tuple(method for method in METHODS if self.resolved_samples[method])
        if not self.methods:
            raise InputError(
                f"Evaluation {evaluation.title} has no sample that all its verifiers answered, so "
                "nothing can be scored. Finish or retry its run, and import it again."
            )
        self._votes = votes
        self._scorer = Scorer(votes, replicates, seed)
        self._conditions = {
            system: tuple(
                sorted(own.conditions[at] for at in np.unique(own.condition[own.resolved.any(1)]))
            )
            for system, own in votes.by_system.items()
        }
        self._contrasts = {system: contrasts_among(own) for system, own in self._conditions.items()}
        self._recent_profiles: dict[object, list[Profile]] = {}
        self._shifts: dict[Contrast, list[Shift]] = {}
        self._refinements: list[Refinement] | None = None
        self._smallest_stratum = min(map(len, self._scorer.strata), default=0)
        self.few_scenarios = 0 < self._smallest_stratum < _SMALL_STRATUM
        self.caveats = list(self._find_caveats())

    def conditions_of(self, system: str) -> tuple[Condition, ...]:
        return self._conditions[system]

    def contrasts_of(self, system: str) -> list[Contrast]:
        return list(self._contrasts[system])

    def profiles(self, pool: Pool | None = None) -> list[Profile]:
        pool = self.pool() if pool is None else pool
        # A page asks for the same profiles for its chart and then for its findings.
        key = tuple(pool.items())
        rows = self._recent_profiles.get(key) or self._find_profiles(pool)
        self._recent_profiles = dict([*self._recent_profiles.items(), (key, rows)][-_POOLS_KEPT:])
        return list(rows)

    def condition_profiles(self) -> list[Profile]:
        """Each system under each of its conditions alone, with intervals but no bands."""
        rows = []
        for system in self.systems:
            for condition in self.conditions_of(system):
                for method in self.methods:
                    scores = self._scorer.scores(system, method, [condition])
                    intervals = percentile_intervals(scores.replicates)
                    rows += [
                        Profile(
                            system, method, dimension.code, (condition,), counts, Uncertainty(ci)
                        )
                        for dimension, counts, ci in zip(
                            DIMENSIONS, scores.counts, intervals, strict=True
                        )
                    ]
        return rows

    def shifts(self, contrast: Contrast) -> list[Shift]:
        if contrast not in self._shifts:
            self._shifts[contrast] = list(self._find_shifts(contrast))
        return list(self._shifts[contrast])

    def refinements(self) -> list[Refinement]:
        if self._refinements is None:
            self._refinements = list(self._refiner().direct())
        return list(self._refinements)

    def interactions(self) -> list[Interaction]:
        """Whether a contrast moves a refined system more, or less, than its bare one."""
        return list(self._refiner().interactions())

    def verifier_checks(self, pool: Pool | None = None) -> VerifierChecks:
        pool = self.pool() if pool is None else pool
        return VerifierChecks(self._votes, self.evaluation.verifiers, self.methods, pool)

    def completeness(self) -> list[Completeness]:
        run = [METHODS.index(method) for method in self.methods]
        rows = []
        for system in self.systems:
            own = self._votes.by_system[system]
            complete = np.all(own.resolved[:, run], axis=1)
            for place, condition in enumerate(own.conditions):
                scenarios = own.scenario[complete & (own.condition == place)]
                missing = self.scenarios - int(np.count_nonzero(np.bincount(scenarios)))
                rows.append(
                    Completeness(system, condition, self.scenarios, len(scenarios), missing)
                )
        return rows

    def _pooled_scores(
        self, system: str, method: Method, conditions: Sequence[Condition]
    ) -> Scores:
        return self._scorer.scores(system, method, conditions)

    def _family(self, profile: tuple[str, Method]) -> tuple[Method, bool]:
        system, method = profile
        return method, self.systems[system].is_control

    def _refiner(self) -> Refiner:
        shared = {
            pair: tuple(sorted(set(self._conditions[pair[0]]) & set(self._conditions[pair[1]])))
            for pair in self.refinement_pairs
        }
        return Refiner(self._scorer, shared, self.methods)

    def _find_profiles(self, pool: Pool) -> list[Profile]:
        scores = {
            (system, method): self._scorer.scores(system, method, conditions)
            for system, conditions in pool.items()
            for method in self.methods
        }
        estimates = {key: Estimates.of_scores(each) for key, each in scores.items()}
        cells = uncertainties(estimates, self._family)
        return [
            Profile(*key, dimension.code, pool[key[0]], scores[key].counts[at], cells[key][at])
            for key in scores
            for at, dimension in enumerate(DIMENSIONS)
        ]

    def _find_shifts(self, contrast: Contrast) -> Iterator[Shift]:
        ends = (contrast.baseline, contrast.target)
        cohorts = {
            (system, method): self._scorer.cohort([system], method, ends)
            for system in self.systems
            if set(ends) <= set(self.conditions_of(system))
            for method in self.methods
        }
        sides = {
            key: [self._scorer.scores(*key, [end], cohort) for end in ends]
            for key, cohort in cohorts.items()
        }
        changes = {key: Estimates.of_change(*sides[key]) for key in sides}
        cells = uncertainties(changes, self._family)
        for key, (baseline, target) in sides.items():
            pairs = int(cohorts[key].sum())
            for at, dimension in enumerate(DIMENSIONS):
                yield Shift(
                    *key,
                    dimension.code,
                    pairs=pairs,
                    baseline=baseline.counts[at],
                    target=target.counts[at],
                    change=changes[key].values[at],
                    uncertainty=cells[key][at],
                    contrast=contrast,
                )

    def _find_caveats(self) -> Iterator[str]:
        for method in self.methods:
            if unresolved := self.samples - self.resolved_samples[method]:
                yield (
                    f"{method.upper()} leaves out {counted(unresolved, 'sample')} of "
                    f"{self.samples:,}, which not every verifier answered."
                )
        if not self.replicates:
            return
        smallest = self._smallest_stratum
        if not smallest:
            yield "With one scenario there is nothing to resample, so there are no intervals."
        elif self.few_scenarios:
            yield (
                "Intervals and bands are likely too narrow: scenarios are redrawn within their "
                f"source dimension, from as few as {smallest}. Aim for {_SMALL_STRATUM} or more."
            )
        if self.replicates < _FEW_REPLICATES:
            yield f"With {counted(self.replicates, 'replicate')}, the ends of intervals are rough."
