"""Counts, resampled scores and their intervals, for any set of the judged samples."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vvb_core.analysis.estimates import Estimates, IntervalRule, Key, Scores
from vvb_core.analysis.judged import Judged
from vvb_core.analysis.rows import Uncertainty
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.stats.bootstrap import draw_weights, resampled_sums, stratify
from vvb_core.stats.score_intervals import CLUSTERS, SMALLEST_STRATUM, Totals
from vvb_core.stats.scores import count_states, counts_by_dimension

Cohort = NDArray[np.bool_]
"""Dimensions x scenarios: whether the scenario takes part."""


class Scorer:
    """Each system's conditions are resampled once, and every score is put together from those.

    A cohort leaves out a few scenarios, so their part is taken off again, which is far less work
    than resampling the rest. The sums are of whole numbers, so nothing is lost to rounding.

    What is resampled is a cluster: the scenarios that have one sentence, with all their images.
    """

    def __init__(
        self, judged: Judged, *, replicates: int, seed: int, always_bootstrap: bool = False
    ) -> None:
        sources: dict[str, str | None] = {}
        for each in judged.scenarios:
            sources[each.cluster] = sources.get(each.cluster) or each.source_dimension
        numbers = {cluster: number for number, cluster in enumerate(sources)}
        self.clusters = len(numbers)
        self._cluster = np.array([numbers[each.cluster] for each in judged.scenarios], np.intp)
        self._strata = stratify(list(sources.values()))
        large_enough = self.clusters >= CLUSTERS and min(map(len, self._strata)) >= SMALLEST_STRATUM
        self.replicates = replicates if large_enough or always_bootstrap else 0
        """How many are drawn: none if the design is too small for the bootstrap."""
        self.rule = IntervalRule(wanted=replicates > 0, always_bootstrap=always_bootstrap)
        self._judged = judged
        self._seed = seed
        self._tallies: dict[tuple[str, Judge], _Tally] = {}

    def cohort(
        self, systems: Iterable[str], judge: Judge, conditions: Sequence[Condition]
    ) -> Cohort:
        """The scenarios that are decided for all these systems under all these conditions."""
        cohort = np.ones((len(DIMENSIONS), len(self._cluster)), bool)
        for system in systems:
            present = self._tally(system, judge).present
            cohort &= present[self._places(system, conditions)].all(axis=0)
        return cohort

    def scores(
        self,
        system: str,
        judge: Judge,
        conditions: Sequence[Condition],
        cohort: Cohort | None = None,
    ) -> Scores:
        tally, places = self._tally(system, judge), self._places(system, conditions)
        counts, values = tally.counts[places].sum(axis=0), tally.values[places]
        # One condition's sums are exact as they are, and most scores are of one condition.
        own = tally.sums
        sums = own[places[0]] if len(places) == 1 else own[places].sum(axis=0, dtype=np.float64)
        if cohort is not None:
            unpaired = ~cohort & tally.present[places].any(axis=0)
            if len(left_out := np.flatnonzero(unpaired.any(axis=0))):
                outside = unpaired[:, left_out]
                states = tally.by_scenario[np.ix_(np.array(places), left_out)].sum(axis=0)
                counts -= (states * outside.T[..., None]).sum(axis=0)
                removed = values[..., left_out] * np.concatenate([outside, outside])
                values[..., left_out] -= removed
                sums = sums - resampled_sums(
                    removed.sum(axis=0), self._weights, self._cluster[left_out]
                )
        values, half = self._by_cluster(values), len(DIMENSIONS)
        pooled = values[0] if len(places) == 1 else values.sum(axis=0, dtype=np.int32)
        prompts = np.count_nonzero(values[:, half:], axis=(0, 2))
        with np.errstate(invalid="ignore"):
            return Scores(
                counts=counts_by_dimension(counts),
                totals=Totals(net=pooled[:half], supported=pooled[half:], prompts=prompts),
                replicates=np.divide(sums[:half], sums[half:], dtype=np.float64),
            )

    def uncertainties(
        self, estimates: Mapping[Key, Estimates], family_of: Callable[[Key], Hashable]
    ) -> dict[Key, list[Uncertainty]]:
        return self.rule.with_bands(estimates, family_of)

    @cached_property
    def _weights(self) -> NDArray[np.float32]:
        return draw_weights(self._strata, self.clusters, self.replicates, self._seed)

    def _by_cluster(self, by_scenario: NDArray[np.int32]) -> NDArray[np.int32]:
        """Sums over the last axis."""
        if self.clusters == len(self._cluster):
            return by_scenario
        order = np.argsort(self._cluster, kind="stable")
        starts = np.searchsorted(self._cluster[order], np.arange(self.clusters))
        return np.add.reduceat(by_scenario[..., order], starts, axis=-1, dtype=np.int32)

    def _places(self, system: str, conditions: Sequence[Condition]) -> list[int]:
        own = self._judged.by_system[system].conditions
        return [own.index(each) for each in conditions if each in own]

    def _tally(self, system: str, judge: Judge) -> "_Tally":
        if (system, judge) not in self._tallies:
            samples = self._judged.by_system[system]
            decided = samples.decided[judge]
            shape = (len(samples.conditions), len(self._cluster))
            group = np.ravel_multi_index((samples.condition, samples.scenario), shape)
            counts = count_states(decided.supported, group, shape[0] * shape[1], decided.known)
            self._tallies[system, judge] = _Tally(
                counts.reshape(*shape, *counts.shape[1:]),
                lambda values: resampled_sums(self._by_cluster(values), self._weights),
            )
        return self._tallies[system, judge]


class _Tally:
    """One system under one judge. Every array's first axis is its conditions."""

    def __init__(
        self,
        by_scenario: NDArray[np.int32],
        resample: Callable[[NDArray[np.int32]], NDArray[np.floating]],
    ) -> None:
        self.by_scenario = by_scenario
        """Then scenarios x dimensions x states."""
        self.counts = by_scenario.sum(axis=1)
        first_only, second_only, both, neither = np.ascontiguousarray(
            by_scenario.transpose(3, 0, 2, 1)
        )
        supported = first_only + second_only + both
        self.present = supported + neither > 0
        self.values = np.concatenate([first_only - second_only, supported], axis=1)
        """Then six rows of numerators and six of denominators, x scenarios."""
        sums = resample(self.values.reshape(-1, self.values.shape[-1]))
        self.sums = sums.reshape(*self.values.shape[:2], sums.shape[-1])
