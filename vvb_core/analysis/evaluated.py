"""The paper's analysis, for any judges of a workspace."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vvb_core.analysis import caveats
from vvb_core.analysis.base import Analysis, Pool, Source
from vvb_core.analysis.estimates import Estimates, Scores
from vvb_core.analysis.judged import Judged, SystemSamples, arrange
from vvb_core.analysis.refinement import Refiner
from vvb_core.analysis.refusals import refusal_sentences
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.analysis.rows import (
    Completeness,
    Distance,
    Interaction,
    Profile,
    Refinement,
    Shift,
    SourceSensitivity,
    Uncertainty,
)
from vvb_core.analysis.scorer import Scorer
from vvb_core.analysis.verifiers import Panel, VerifierChecks
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast, contrasts_among
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.judges import Judge, titles_of
from vvb_core.benchmark.resampling import REPLICATES, SEED
from vvb_core.benchmark.systems import System
from vvb_core.errors import InputError
from vvb_core.judges import choose_judges, read_decisions
from vvb_core.limits import MAX_REPLICATES
from vvb_core.stats.distances import profile_distance
from vvb_core.stats.noise_floor import draw_swaps, noise_by_swapping
from vvb_core.stats.scores import count_states, counts_by_dimension
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.generations import read_coverage
from vvb_core.store.languages import read_cue_order
from vvb_core.store.placements import read_placements
from vvb_core.store.results import Connection
from vvb_core.store.systems import list_systems
from vvb_core.store.votes import read_votes
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_FEW_REPLICATES = 1000
_POOLS_KEPT = 8


def analyze(
    workspace: Workspace,
    evaluation: str | None = None,
    *,
    judges: Iterable[str] = (),
    include_retired: bool = False,
    hidden: Set[str] = frozenset(),
    same_images: bool = False,
    replicates: int = REPLICATES,
    seed: int = SEED,
    always_bootstrap: bool = False,
) -> "JudgedAnalysis":
    """The analysis of the evaluation and judges named, or else of the default source.

    Tables are made when asked for, without the `hidden` samples. With `replicates=0` there
    are no intervals.
    """
    if not 0 <= replicates <= MAX_REPLICATES or seed < 0:
        raise InputError(
            f"The bootstrap takes 0 to {MAX_REPLICATES:,} replicates and a seed of 0 or more, "
            f"not {replicates:,} and {seed}."
        )
    with workspace.results.snapshot(), workspace.results.read() as connection:
        chosen = choose_judges(workspace, judges, evaluation)
        for each in chosen:
            if each.why_no_scores:
                raise InputError(f"{each.title} has no profile or shifts: {each.why_no_scores}.")
        titles = titles_of(chosen)
        decisions = {
            replace(each, title=titles[each.name]): read_decisions(workspace, each)
            for each in chosen
        }
        panels = {each: _panel(connection, each) for each in decisions if each.evaluation}
        placements, systems = read_placements(connection), list_systems(connection)
        coverage, cue_order = read_coverage(connection), read_cue_order(connection)
        retired = frozenset() if include_retired else retired_scenarios(workspace)
    judged = arrange(placements, decisions, retired=retired, hidden=hidden, same_images=same_images)
    if same_images and not judged.by_system:
        raise InputError(f"{' and '.join(titles.values())} have no image in common.")
    analysis = JudgedAnalysis(
        judged,
        systems,
        panels=panels,
        cue_order=cue_order,
        replicates=replicates,
        seed=seed,
        always_bootstrap=always_bootstrap,
    )
    analysis.caveats += refusal_sentences(coverage, analysis.names)
    analysis.same_images = same_images
    if not same_images:  # The grid would count all of a judge's images.
        analysis.grid_query = {"retired": "1"} if include_retired else {}
    return analysis


def _panel(connection: Connection, judge: Judge) -> Panel:
    evaluation = find_evaluation(connection, judge.evaluation)
    yes = read_votes(connection, evaluation, judge.method)
    return Panel(verifiers=evaluation.verifiers, yes=yes)


class JudgedAnalysis(Analysis):
    same_images = False
    """Whether samples that not every judge was given were left out."""

    def __init__(
        self,
        judged: Judged,
        systems: Sequence[System],
        *,
        panels: Mapping[Judge, Panel] | None = None,
        cue_order: Sequence[str] = (),
        replicates: int = REPLICATES,
        seed: int = SEED,
        always_bootstrap: bool = False,
    ) -> None:
        self.judges = tuple(judged.given)
        _require_a_score(judged)
        self.judged = judged
        self.panels = dict(panels or {})
        """For the judges that are a majority of verifiers."""
        self.cue_order = tuple(cue_order)
        self.replicates = replicates
        self.seed = seed
        self.always_bootstrap = always_bootstrap
        self.source = Source.of_judges(self.judges)
        self.neighbours = [each.id for each in systems]
        self.systems = {each.id: each for each in systems if each.id in judged.by_system}
        self._scorer = Scorer(
            judged, replicates=replicates, seed=seed, always_bootstrap=always_bootstrap
        )
        self._conditions = {key: self._scored_under(own) for key, own in judged.by_system.items()}
        self._contrasts = {
            system: contrasts_among(own, cue_order) for system, own in self._conditions.items()
        }
        self._recent_profiles: dict[object, list[Profile]] = {}
        self._shifts: dict[Contrast, list[Shift]] = {}
        self._shifts_with_noise: dict[Contrast, list[Shift]] = {}
        self._refinements: list[Refinement] | None = None
        self.caveats = list(self._find_caveats())

    def conditions_of(self, system: str) -> tuple[Condition, ...]:
        return self._conditions[system]

    def contrasts_of(self, system: str) -> list[Contrast]:
        return list(self._contrasts[system])

    def describe(self, pool: Pool) -> str:
        return " ".join(filter(None, [super().describe(pool), self.describe_images()]))

    def describe_images(self) -> str:
        if self.same_images:
            images = counted(self.judged.given[self.judges[0]], "image")
            return f"Every judge is scored on the {images} that all were given."
        return caveats.unequal_samples_sentence(self.judged, self.judges) or ""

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
                for judge in self.judges:
                    scores = self._scorer.scores(system, judge, [condition])
                    cells = self._scorer.rule.pointwise(Estimates.of_scores(scores))
                    rows += _profile_rows(system, judge, (condition,), scores, cells)
        return rows

    def shifts(self, contrast: Contrast) -> list[Shift]:
        if contrast not in self._shifts:
            self._shifts[contrast] = list(self._find_shifts(contrast))
        return list(self._shifts[contrast])

    def shifts_with_noise(self, contrast: Contrast) -> list[Shift]:
        if contrast not in self._shifts_with_noise:
            noises = (
                noise
                for _, baseline, target in self._paired(contrast).values()
                for noise in noise_by_swapping(baseline.totals, target.totals, self._swaps)
            )
            self._shifts_with_noise[contrast] = [
                row if row.change is None else replace(row, noise=noise)
                for row, noise in zip(self.shifts(contrast), noises, strict=True)
            ]
        return list(self._shifts_with_noise[contrast])

    def refinements(self) -> list[Refinement]:
        if self._refinements is None:
            self._refinements = list(self._refiner().direct())
        return list(self._refinements)

    def interactions(self) -> list[Interaction]:
        """Whether a contrast moves a refined system more, or less, than its bare one."""
        return list(self._refiner().interactions())

    def verifier_checks(self, pool: Pool | None = None) -> VerifierChecks:
        return VerifierChecks(self.judged, self.panels, self.pool() if pool is None else pool)

    def by_source(self, pool: Pool | None = None) -> list[SourceSensitivity]:
        """Each score from the scenarios written for its dimension, and from all the others."""
        numbers: dict[str | None, int] = {each.code: each.index for each in DIMENSIONS}
        unknown = len(DIMENSIONS)
        sources = np.array(
            [numbers.get(e.source_dimension, unknown) for e in self.judged.scenarios]
        )
        rows = []
        for system, conditions in (self.pool() if pool is None else pool).items():
            own = self.judged.by_system[system]
            pooled = own.among(conditions)
            source = sources[own.scenario[pooled]]
            for judge, (supported, known) in own.decided.items():
                counts = count_states(supported[pooled], source, unknown + 1, known[pooled])
                for dimension in DIMENSIONS:
                    written = counts[dimension.index, dimension.index]
                    sides = np.array([written, counts[:, dimension.index].sum(axis=0) - written])
                    rows += [
                        SourceSensitivity(
                            system=system,
                            judge=judge,
                            dimension=dimension.code,
                            subset="other" if is_other else "source",
                            counts=each,
                        )
                        for is_other, each in enumerate(counts_by_dimension(sides))
                    ]
        return rows

    def completeness(self) -> list[Completeness]:
        scenarios, rows = len(self.judged.scenarios), []
        everyone = self.judged.by_system.values()
        scoring = [j for j in self.judges if any(own.scored_by(j).any() for own in everyone)]
        for system in self.systems:
            own = self.judged.by_system[system]
            complete = np.all([own.scored_by(judge) for judge in scoring], axis=0)
            for place, condition in enumerate(own.conditions):
                found = own.scenario[complete & (own.condition == place)]
                row = Completeness(
                    system=system,
                    condition=condition,
                    scenarios=scenarios,
                    complete_samples=len(found),
                    missing_scenarios=scenarios - int(np.count_nonzero(np.bincount(found))),
                )
                rows.append(row)
        return rows

    @cached_property
    def _swaps(self) -> NDArray[np.float32]:
        return draw_swaps(self._scorer.clusters, self.seed)

    def _scored_under(self, own: SystemSamples) -> tuple[Condition, ...]:
        """The conditions that every source with a score for this system has; else all of them."""
        by_source: dict[str, set[int]] = {}
        for judge in self.judges:
            if places := np.flatnonzero(np.bincount(own.condition[own.scored_by(judge)])).tolist():
                by_source.setdefault(judge.source, set()).update(places)
        found = list(by_source.values()) or [set()]
        shared = set.intersection(*found) or set.union(*found)
        return tuple(sorted(own.conditions[at] for at in shared))

    def _family(self, profile: tuple[str, Judge]) -> tuple[Judge, bool]:
        system, judge = profile
        return judge, self.systems[system].is_control

    def _refiner(self) -> Refiner:
        shared = {
            pair: tuple(sorted(set(self._conditions[pair[0]]) & set(self._conditions[pair[1]])))
            for pair in self.refinement_pairs
        }
        return Refiner(self._scorer, shared, self.judges, self.cue_order)

    def _find_profiles(self, pool: Pool) -> list[Profile]:
        scores = {
            (system, judge): self._scorer.scores(system, judge, conditions)
            for system, conditions in pool.items()
            for judge in self.judges
        }
        estimates = {key: Estimates.of_scores(each) for key, each in scores.items()}
        cells = self._scorer.uncertainties(estimates, self._family)
        return [
            row
            for (system, judge), each in scores.items()
            for row in _profile_rows(system, judge, pool[system], each, cells[system, judge])
        ]

    def _paired(
        self, contrast: Contrast
    ) -> dict[tuple[str, Judge], tuple[list[int], Scores, Scores]]:
        """On each dimension the number of scenarios that both conditions have, and their scores."""
        ends, found = (contrast.baseline, contrast.target), {}
        for system in (each for each in self.systems if set(ends) <= set(self._conditions[each])):
            for judge in self.judges:
                cohort = self._scorer.cohort([system], judge, ends)
                baseline, target = (self._scorer.scores(system, judge, [e], cohort) for e in ends)
                found[system, judge] = cohort.sum(axis=1).tolist(), baseline, target
        return found

    def _find_shifts(self, contrast: Contrast) -> Iterator[Shift]:
        paired = self._paired(contrast)
        changes = {key: Estimates.of_change(one, other) for key, (_, one, other) in paired.items()}
        cells = self._scorer.uncertainties(changes, self._family)
        for (system, judge), (pairs, baseline, target) in paired.items():
            for at, dimension in enumerate(DIMENSIONS):
                yield Shift(
                    system=system,
                    judge=judge,
                    dimension=dimension.code,
                    pairs=pairs[at],
                    baseline=baseline.counts[at],
                    target=target.counts[at],
                    change=changes[system, judge].values[at],
                    uncertainty=cells[system, judge][at],
                    contrast=contrast,
                )

    def _distances(
        self, pool: Pool, judge: Judge, pairs: Sequence[tuple[str, str]]
    ) -> list[Distance]:
        scores = {each: self._scorer.scores(each, judge, pool[each]) for each in pool}
        samples = caveats.decided_samples(self.judged, judge)
        decided = [each for each in DIMENSIONS if samples[each.code]] or DIMENSIONS
        rows = []
        for system, other in pairs:
            gaps = Estimates.of_change(scores[system], scores[other])
            gaps = gaps.only([each.index for each in decided])
            distance = profile_distance(gaps.values) if pool[system] == pool[other] else None
            interval, kind = (
                (None, None) if distance is None else self._scorer.rule.of_distance(gaps)
            )
            row = Distance(
                system=system,
                other=other,
                judge=judge,
                dimensions=tuple(each.code for each in decided),
                distance=distance,
                interval=interval,
                interval_kind=kind,
            )
            rows.append(row)
        return rows

    def _find_caveats(self) -> Iterator[str]:
        yield from caveats.undecided_sentences(self.judged, self.judges)
        yield from caveats.left_out_sentences(self.judged)
        if self.replicates:
            yield from caveats.cluster_sentences(self.judged)
        if 0 < self._scorer.replicates < _FEW_REPLICATES:
            yield f"With {counted(self.replicates, 'replicate')}, the ends of intervals are rough."


def _require_a_score(judged: Judged) -> None:
    if any(
        own.scored_by(judge).any() for own in judged.by_system.values() for judge in own.decided
    ):
        return
    titles = " or ".join(each.title for each in judged.given)
    if judged.hidden:
        raise InputError(
            f"The images that {titles} decided are in an open study, so an audience is shown no "
            "score of them. Close the study first."
        )
    if judged.left_out:
        raise InputError(
            f"Every image that {titles} decided is of a removed or replaced scenario. To score "
            "them anyway, pass --include-retired, or add retired=1 to the page's address."
        )
    raise InputError(
        f"A score needs a decision on both ends of a dimension, such as high_power_distance and "
        f"low_power_distance, and no image in the workspace has that from {titles}. Import the "
        "other end too, or choose another judge."
    )


def _profile_rows(
    system: str,
    judge: Judge,
    conditions: tuple[Condition, ...],
    scores: Scores,
    cells: Sequence[Uncertainty],
) -> list[Profile]:
    return [
        Profile(
            system=system,
            judge=judge,
            dimension=dimension.code,
            conditions=conditions,
            counts=counts,
            uncertainty=uncertainty,
        )
        for dimension, counts, uncertainty in zip(DIMENSIONS, scores.counts, cells, strict=True)
    ]
