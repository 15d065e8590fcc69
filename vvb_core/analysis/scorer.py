"""Counts and resampled scores for any set of an evaluation's samples."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vvb_core.analysis.base import Scores
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.methods import METHODS, Method, votes_needed
from vvb_core.stats.bootstrap import draw_weights, resampled_sums, stratify
from vvb_core.stats.scores import count_states, counts_by_dimension, supported_masks
from vvb_core.store.votes import Votes

Cohort = NDArray[np.bool_]
"""For each scenario, whether it takes part."""


class Scorer:
    """Each system's conditions are resampled once, and every score is put together from those.

    A cohort leaves out a few scenarios, so their part is taken off again, which is far less work
    than resampling the rest. The sums are of whole numbers, so nothing is lost to rounding.
    """

    def __init__(self, votes: Votes, replicates: int, seed: int) -> None:
        self.strata = stratify(votes.source_dimensions)
        self._votes = votes
        self._scenarios = len(votes.scenario_ids)
        self._replicates = replicates
        self._seed = seed
        self._tallies: dict[tuple[str, Method], _Tally] = {}

    def cohort(
        self, systems: Iterable[str], method: Method, conditions: Sequence[Condition]
    ) -> Cohort:
        """The scenarios that are resolved for all these systems under all these conditions."""
        cohort = np.ones(self._scenarios, bool)
        for system in systems:
            present = self._tally(system, method).present
            cohort &= present[self._places(system, conditions)].all(axis=0)
        return cohort

    def scores(
        self,
        system: str,
        method: Method,
        conditions: Sequence[Condition],
        cohort: Cohort | None = None,
    ) -> Scores:
        tally, places = self._tally(system, method), self._places(system, conditions)
        counts = tally.counts[places].sum(axis=0)
        # One condition's sums are exact as they are, and most scores are of one condition.
        own = tally.sums
        sums = own[places[0]] if len(places) == 1 else own[places].sum(axis=0, dtype=np.float64)
        if cohort is not None:
            left_out = np.flatnonzero(~cohort & tally.present[places].any(axis=0))
            if len(left_out):
                unpaired = tally.by_scenario[np.ix_(np.array(places), left_out)].sum(axis=0)
                counts -= unpaired.sum(axis=0)
                sums = sums - resampled_sums(_net_and_supported(unpaired), self._weights, left_out)
        net, supported = sums[: len(DIMENSIONS)], sums[len(DIMENSIONS) :]
        with np.errstate(invalid="ignore"):
            return Scores(counts_by_dimension(counts), np.divide(net, supported, dtype=np.float64))

    @cached_property
    def _weights(self) -> NDArray[np.float32]:
        return draw_weights(self.strata, self._scenarios, self._replicates, self._seed)

    def _places(self, system: str, conditions: Sequence[Condition]) -> list[int]:
        own = self._votes.by_system[system].conditions
        return [own.index(each) for each in conditions if each in own]

    def _tally(self, system: str, method: Method) -> "_Tally":
        if (system, method) not in self._tallies:
            votes, index = self._votes.by_system[system], METHODS.index(method)
            resolved = votes.resolved[:, index]
            yes = votes.yes[resolved, index]
            supported = supported_masks(yes, votes_needed("majority", yes.shape[1]))
            shape = (len(votes.conditions), self._scenarios)
            group = np.ravel_multi_index((votes.condition, votes.scenario), shape)[resolved]
            counts = count_states(supported, group, shape[0] * shape[1])
            by_scenario = counts.reshape(*shape, *counts.shape[1:])
            self._tallies[system, method] = _Tally(by_scenario, self._weights)
        return self._tallies[system, method]


class _Tally:
    """One system under one method. Every array's first axis is its conditions."""

    def __init__(self, by_scenario: NDArray[np.int32], weights: NDArray[np.float32]) -> None:
        self.by_scenario = by_scenario
        self.counts = by_scenario.sum(axis=1)
        self.present = np.any(by_scenario[:, :, 0], axis=-1)
        values = np.concatenate([_net_and_supported(each) for each in by_scenario])
        shape = (len(by_scenario), 2 * len(DIMENSIONS), weights.shape[1])
        self.sums = resampled_sums(values, weights).reshape(shape)


def _net_and_supported(counts: NDArray[np.int32]) -> NDArray[np.int32]:
    """From scenarios x dimensions x states: six rows of numerators, then six of denominators."""
    first_only, second_only, both, _ = counts.T
    return np.concatenate([first_only - second_only, first_only + second_only + both])
