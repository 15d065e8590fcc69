"""What charts, pages and findings ask of the published results and of any judges alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Literal

from vvb_core.analysis.rows import Distance, Profile, Refinement, Shift
from vvb_core.benchmark.conditions import Condition, cue_name, in_chosen_order, language_name
from vvb_core.benchmark.contrasts import Contrast, in_order, is_tabulated
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.systems import PAPER_SYSTEMS, System
from vvb_core.errors import InputError, some_of
from vvb_core.wording import counted

Pool = dict[str, tuple[Condition, ...]]
"""The systems that are compared, each with the conditions whose samples make its profile."""


@dataclass(frozen=True, kw_only=True)
class Source:
    kind: Literal["real", "published", "simulated"]
    """Simulated if any of its judges is."""
    label: str
    judges: tuple[str, ...] = ()
    evaluation: str | None = None
    """Set if all its judges are methods of this one evaluation."""

    @classmethod
    def of_judges(cls, judges: Sequence[Judge]) -> "Source":
        labels = (
            f"{'Simulated' if each.simulated else 'Real'} "
            f"{'votes' if each.evaluation else 'decisions'}, {each.source_title}"
            for each in judges
        )
        evaluations = {each.evaluation for each in judges}
        return cls(
            kind="simulated" if any(each.simulated for each in judges) else "real",
            label=". ".join(dict.fromkeys(labels)),
            judges=tuple(each.name for each in judges),
            evaluation=evaluations.pop() if len(evaluations) == 1 else None,
        )

    @property
    def query(self) -> dict[str, tuple[str, ...]]:
        """The parameters of a URL that show this source, whatever is imported later."""
        if self.kind == "published":
            return {"published": ("1",)}
        if self.evaluation and len(self.judges) != 1:
            return {"evaluation": (self.evaluation,)}
        return {"judge": self.judges}


class Analysis(ABC):
    source: Source
    systems: dict[str, System]
    """By id, in table order."""
    neighbours: list[str]
    """Every system of the workspace, judged here or not, so that colours hold."""
    judges: tuple[Judge, ...]
    """No two have one title."""
    caveats: list[str]
    """What a reader of any of its numbers should know."""
    cue_order: tuple[str, ...] = ()
    """As the user chose it. The first is the baseline."""
    grid_query: dict[str, str] | None = None
    """What a link must carry for the grid to count the same images. None if there are none."""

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
    def shifts_with_noise(self, contrast: Contrast) -> list[Shift]:
        """The same, each with how large it would be if the two conditions made no difference."""

    @abstractmethod
    def refinements(self) -> list[Refinement]:
        """What prompt rewriting changes, for each refined system whose bare one is here too."""

    @abstractmethod
    def _distances(
        self, pool: Pool, judge: Judge, pairs: Sequence[tuple[str, str]]
    ) -> list[Distance]: ...

    @property
    def leading_judges(self) -> list[Judge]:
        """One for each source. Of an evaluation it is IAE, the paper's primary method, if run."""
        return list({each.source: each for each in self.judges}.values())

    @property
    def names(self) -> dict[str, str]:
        return {system: self.name_of(system) for system in self.systems}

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

    def distances(self, pool: Pool | None = None, only: Judge | None = None) -> list[Distance]:
        """Between each two systems that pool the same conditions; by default under each judge."""
        pool = self.pool() if pool is None else pool
        pairs = list(combinations(pool, 2))
        judges = [only] if only else self.judges
        return [row for judge in judges for row in self._distances(pool, judge, pairs)]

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
        return describe_conditions(conditions, self.cue_order)

    def describe_images(self) -> str:
        """A sentence on which images each judge is scored on, if that is not plain."""
        return ""

    def _known(self, systems: Iterable[str] | None) -> list[str]:
        asked = set(self.systems if systems is None else systems)
        if unknown := sorted(asked - set(self.systems)):
            raise InputError(
                f"There is no system {some_of(unknown)} here. "
                f"Choose among: {some_of(self.systems, 20)}."
            )
        return [each for each in self.systems if each in asked]


def describe_conditions(pooled: Sequence[Condition], cues: Sequence[str] = ()) -> str:
    pooled = in_chosen_order(pooled, cues)
    return f"Profiles pool {counted(len(pooled), 'condition')}: {_listed(pooled) or 'none'}."


def _listed(conditions: Iterable[Condition]) -> str:
    """`English (no cue, US); Chinese (no cue)`."""
    return "; ".join(
        f"{language_name(language)} ({', '.join(cue_name(each.cue) for each in own)})"
        for language, own in groupby(conditions, lambda each: each.language)
    )
