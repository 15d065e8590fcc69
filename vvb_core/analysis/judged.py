"""Some judges' decisions, arranged by system, condition and scenario."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.judges import Judge
from vvb_core.stats.scores import known_dimensions
from vvb_core.store.decisions import Decided, Decisions
from vvb_core.store.placements import PlacedScenario, Placements


@dataclass(frozen=True, kw_only=True)
class SystemSamples:
    """Those that any of the judges was given, whether or not it decided."""

    rows: NDArray[np.intp]
    """Each sample's place among all the workspace's."""
    conditions: list[Condition]
    condition: NDArray[np.int32]
    """Each sample's place in `conditions`."""
    scenario: NDArray[np.int32]
    """Each sample's place in `Judged.scenarios`."""
    decided: dict[Judge, Decided]

    def among(self, conditions: Collection[Condition]) -> NDArray[np.bool_]:
        return np.array([each in conditions for each in self.conditions])[self.condition]

    def scored_by(self, judge: Judge) -> NDArray[np.bool_]:
        """Whether the judge knows both ends of some dimension, for each sample."""
        return np.asarray(known_dimensions(self.decided[judge].known) != 0)


@dataclass(frozen=True, kw_only=True)
class Judged:
    scenarios: list[PlacedScenario]
    by_system: dict[str, SystemSamples]
    given: dict[Judge, int]
    """How many of these samples each judge was given."""
    left_out: dict[str, int]
    """For each retired scenario, how many samples the judges were given."""
    hidden: int
    """How many were left out so that an audience learns no verdict on them."""


def arrange(
    placements: Placements,
    decisions: Mapping[Judge, Decisions],
    *,
    retired: Set[str] = frozenset(),
    hidden: Set[str] = frozenset(),
    same_images: bool = False,
) -> Judged:
    """Leaves out `retired` scenarios, `hidden` samples, and those no longer in the workspace.

    `same_images` keeps only the samples that every judge was given.
    """
    ids = placements.sample_ids
    places = {judge: own.places(ids) for judge, own in decisions.items()}
    given = (np.all if same_images else np.any)([each >= 0 for each in places.values()], axis=0)
    withheld = given & np.array([each in hidden for each in ids.tolist()] if hidden else False)
    given &= ~withheld
    unwanted = np.array([each.id in retired for each in placements.scenarios], bool)
    dropped = given & unwanted[placements.scenario]
    rows = np.flatnonzero(given & ~dropped)
    rows = rows[np.argsort(placements.arm[rows], kind="stable")]

    scenarios, scenario = _renumbered(placements.scenario[rows])
    arms, arm = _renumbered(placements.arm[rows])
    conditions: dict[str, list[Condition]] = {}
    for system, condition in (placements.arms[at] for at in arms):
        conditions.setdefault(system, []).append(condition)
    masks = {judge: _at(own, places[judge][rows]) for judge, own in decisions.items()}

    by_system, first = {}, 0
    for system, own_conditions in conditions.items():
        part = slice(*np.searchsorted(arm, [first, first + len(own_conditions)]))
        by_system[system] = SystemSamples(
            rows=rows[part],
            conditions=own_conditions,
            condition=arm[part] - first,
            scenario=scenario[part],
            decided={
                judge: Decided(supported=each.supported[part], known=each.known[part])
                for judge, each in masks.items()
            },
        )
        first += len(own_conditions)
    left_out = np.bincount(placements.scenario[dropped]).tolist()
    return Judged(
        scenarios=[placements.scenarios[at] for at in scenarios],
        by_system=by_system,
        given={judge: int(np.count_nonzero(each[rows] >= 0)) for judge, each in places.items()},
        left_out={placements.scenarios[at].id: n for at, n in enumerate(left_out) if n},
        hidden=int(withheld.sum()),
    )


def _renumbered(numbers: NDArray[np.int32]) -> tuple[list[int], NDArray[np.int32]]:
    """The numbers that occur, and each one's place among them."""
    occurs = np.bincount(numbers) > 0
    return np.flatnonzero(occurs).tolist(), (np.cumsum(occurs, dtype=np.int32) - 1)[numbers]


def _at(decisions: Decisions, places: NDArray[np.intp]) -> Decided:
    # Place -1 picks the zero that is put at the end.
    return Decided(
        supported=np.append(decisions.supported, np.int16(0))[places],
        known=np.append(decisions.known, np.int16(0))[places],
    )
