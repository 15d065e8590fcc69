"""What charts, pages and findings ask of the published results and of an evaluation alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Literal

import numpy as np

from vvb_core.analysis.rows import Distance, Profile, Refinement, Shift
from vvb_core.benchmark.conditions import Condition, cue_name, language_name
from vvb_core.benchmark.contrasts import Contrast, in_order, is_tabulated
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.systems import PAPER_SYSTEMS, System
from vvb_core.errors import InputError, some_of
from vvb_core.stats.distances import distance_interval, profile_distance
from vvb_core.stats.intervals import Replicates
from vvb_core.stats.scores import Counts, score_change
from vvb_core.store.evaluations import Evaluation
from vvb_core.wording import counted

Pool = dict[str, tuple[Condition, ...]]
"""The systems that are compared, each with the conditions whose samples make its profile."""


@dataclass(frozen=True)
class Source:
    kind: Literal["real", "published", "simulated"]
    evaluation: str | None = None
    title: str | None = None
    """The evaluation's name as people are shown it."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Source":
        kind: Literal["real", "simulated"] = "simulated" if evaluation.simulated else "real"
        return cls(kind, evaluation.name, evaluation.title)

    @property
    def label(self) -> str:
        if self.kind == "published":
            return "Published results (Lyu et al. 2026, CC BY 4.0)"
        return f"{self.kind.capitalize()} votes, evaluation {self.title or self.evaluation}"


@dataclass(frozen=True)
class Scores:
    """One set of samples under one method, on the six dimensions."""

    counts: list[Counts]
    replicates: Replicates
    """Dimensions x replicates of the score."""

    def changes_to(self, target: "Scores") -> list[float | None]:
        return [score_change(*pair) for pair in zip(self.counts, target.counts, strict=True)]


NO_REPLICATES = np.empty((len(DIMENSIONS), 0))


class Analysis(ABC):
    source: Source
    systems: dict[str, System]
    """By id, in table order."""
    neighbours: list[str]
    """Every system of the workspace, in this evaluation or not, so that colours hold."""
    methods: tuple[Method, ...]
    caveats: list[str]
    """What a reader of any of its numbers should know."""
    few_scenarios = False
    """Whether the bootstrap had so few to redraw that its intervals are likely too narrow."""

    @abstractmethod
    def conditions_of(self, system: str) -> tuple[Condition, ...]:
        """Those that its profile can pool."""

    @abstractmethod
    def contrasts_of(self, system: str) -> list[Contrast]: ...

    @abstractmethod
    def profiles(self, pool: Pool | None = None) -> list[Profile]:
        """Scores with intervals and bands. By default all systems, on the conditions they share."""

    @abstractmethod
    def shifts(self, contrast: Contrast) -> list[Shift]:
        """The change of every system that has both conditions."""

    @abstractmethod
    def refinements(self) -> list[Refinement]:
        """What prompt rewriting changes, for each refined system whose bare one is here too."""

    @abstractmethod
    def _pooled_scores(
        self, system: str, method: Method, conditions: Sequence[Condition]
    ) -> Scores: ...

    @property
    def main_systems(self) -> list[str]:
        return [each.id for each in self.systems.values() if not each.is_control]

    @property
    def refinement_pairs(self) -> list[tuple[str, str]]:
        """Bare, then refined."""
        systems = self.systems.values()
        return [(each.refines, each.id) for each in systems if each.refines in self.systems]

    def name_of(self, system: str) -> str:
        """Invented votes must never pass for a real product's, even in a cropped figure."""
        invented = self.source.kind == "simulated" and system in PAPER_SYSTEMS
        return self.systems[system].name + (" (simulated)" if invented else "")

    def shared_conditions(self, systems: Iterable[str] | None = None) -> tuple[Condition, ...]:
        """A system with nothing resolved has no profile, so it does not narrow the others'."""
        own = [set(self.conditions_of(each)) for each in self._known(systems)]
        own = [conditions for conditions in own if conditions]
        return tuple(sorted(set.intersection(*own))) if own else ()

    def pool(
        self, systems: Iterable[str] | None = None, conditions: Iterable[Condition] = ()
    ) -> Pool:
        """These systems on these conditions, else on all they share, else each on its own."""
        chosen = self._known(systems)
        shared, asked = self.shared_conditions(chosen), tuple(sorted(set(conditions)))
        if lacking := [each.key for each in asked if each not in shared]:
            raise InputError(
                f"Not every chosen system can be scored on {some_of(lacking)}. "
                f"Choose among: {some_of((each.key for each in shared), 14) or 'none'}."
            )
        return {each: asked or shared or self.conditions_of(each) for each in chosen}

    def distances(self, pool: Pool | None = None, only: Method | None = None) -> list[Distance]:
        """Between each two systems that pool the same conditions; by default under each method."""
        pool = self.pool() if pool is None else pool
        rows = []
        for method in [only] if only else self.methods:
            scores = {each: self._pooled_scores(each, method, pool[each]) for each in pool}
            for system, other in combinations(pool, 2):
                distance = interval = None
                if pool[system] == pool[other]:
                    gaps = scores[system].changes_to(scores[other])
                    resampled = scores[other].replicates - scores[system].replicates
                    distance, interval = profile_distance(gaps), distance_interval(gaps, resampled)
                rows.append(Distance(system, other, method, distance, interval))
        return rows

    def contrasts(self, systems: Iterable[str] | None = None) -> list[Contrast]:
        """Those that any of these systems has."""
        return in_order(each for one in self._known(systems) for each in self.contrasts_of(one))

    def tabulated_contrasts(self) -> list[Contrast]:
        """Those of the release's tables and of the findings."""
        shared = self.shared_conditions()
        return [each for each in self.contrasts() if is_tabulated(each, shared)]

    def describe(self, pool: Pool) -> str:
        """Which conditions the profiles pool, as a sentence."""
        pooled = {conditions for conditions in pool.values() if conditions}
        if len(pooled) > 1:
            return (
                "These systems share no condition, so each profile pools its own: a difference "
                "between them may come from the prompts."
            )
        conditions = next(iter(pooled), ())
        listed = _listed(conditions) or "none"
        return f"Profiles pool {counted(len(conditions), 'condition')}: {listed}."

    def _known(self, systems: Iterable[str] | None) -> list[str]:
        asked = set(self.systems if systems is None else systems)
        if unknown := sorted(asked - set(self.systems)):
            raise InputError(
                f"There is no system {some_of(unknown)} here. "
                f"Choose among: {some_of(self.systems, 20)}."
            )
        return [each for each in self.systems if each in asked]


def _listed(conditions: Iterable[Condition]) -> str:
    """`English (no cue, US); Chinese (no cue)`."""
    return "; ".join(
        f"{language_name(language)} ({', '.join(cue_name(each.cue) for each in own)})"
        for language, own in groupby(conditions, lambda each: each.language)
    )
