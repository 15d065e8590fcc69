"""Giving estimates their intervals, and each family of them its simultaneous band."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from vvb_core.analysis.rows import IntervalKind, Uncertainty
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.stats.distances import distance_interval, distance_interval_from_gaps
from vvb_core.stats.intervals import (
    LEVEL,
    Interval,
    Replicates,
    percentile_intervals,
    simultaneous_bands,
)
from vvb_core.stats.score_intervals import Term, Totals, korn_graubard_intervals, suits_bootstrap
from vvb_core.stats.scores import Counts, score_change
from vvb_core.stats.undefined import Mask

Key = TypeVar("Key", bound=Hashable)

_TOO_FEW = "fewer than two scenarios show either end"
_UNDEFINED_TOO_OFTEN = "too many of the bootstrap's replicates are undefined"
_NOT_ASKED = "no intervals were asked for"


class Scores(NamedTuple):
    """One set of samples under one judge, on the six dimensions."""

    counts: list[Counts]
    totals: Totals
    replicates: Replicates
    """Dimensions x replicates of the score. No replicates where the bootstrap is not used."""


@dataclass(frozen=True)
class Estimates:
    """One quantity on the six dimensions."""

    values: Sequence[float | None]
    terms: Sequence[Term]
    replicates: Replicates

    @classmethod
    def of_scores(cls, scores: Scores) -> "Estimates":
        values = [each.score for each in scores.counts]
        return cls(values, [Term(1, scores.totals)], scores.replicates)

    @classmethod
    def of_change(cls, baseline: Scores, target: Scores) -> "Estimates":
        return cls(
            list(map(score_change, baseline.counts, target.counts)),
            [Term(1, target.totals), Term(-1, baseline.totals)],
            target.replicates - baseline.replicates,
        )

    def less(self, other: "Estimates") -> "Estimates":
        values = [
            None if ours is None or theirs is None else ours - theirs
            for ours, theirs in zip(self.values, other.values, strict=True)
        ]
        negated = [Term(-1 if term.sign > 0 else 1, term.totals) for term in other.terms]
        return Estimates(values, [*self.terms, *negated], self.replicates - other.replicates)

    def only(self, dimensions: list[int]) -> "Estimates":
        terms = [
            Term(
                sign,
                Totals(
                    net=net[dimensions],
                    supported=supported[dimensions],
                    prompts=prompts[dimensions],
                ),
            )
            for sign, (net, supported, prompts) in self.terms
        ]
        return Estimates([self.values[at] for at in dimensions], terms, self.replicates[dimensions])

    @cached_property
    def needs_other_intervals(self) -> Mask:
        """The defined values that have too little evidence for the bootstrap."""
        defined = np.array([each is not None for each in self.values])
        return defined & ~suits_bootstrap(self.terms) if self.replicates.size else defined


class _Found(NamedTuple):
    interval: Interval | None = None
    kind: IntervalKind | None = None
    why_none: str | None = None


@dataclass(frozen=True, kw_only=True)
class IntervalRule:
    """The authors' bootstrap where it covers, and Korn and Graubard's interval elsewhere."""

    wanted: bool = True
    always_bootstrap: bool = False
    """To replay the authors' script."""

    def pointwise(self, estimates: Estimates) -> list[Uncertainty]:
        return [
            Uncertainty(interval=interval, interval_kind=kind, no_interval_because=why_none)
            for interval, kind, why_none in self._intervals(estimates)
        ]

    def with_bands(
        self, estimates: Mapping[Key, Estimates], family_of: Callable[[Key], Hashable]
    ) -> dict[Key, list[Uncertainty]]:
        families: dict[Hashable, list[Key]] = {}
        for key in estimates:
            families.setdefault(family_of(key), []).append(key)
        found = {}
        for keys in families.values():
            critical, bands, band_kind = self._bands([estimates[key] for key in keys])
            for at, key in enumerate(keys):
                own = bands[at * len(DIMENSIONS) : (at + 1) * len(DIMENSIONS)]
                found[key] = [
                    Uncertainty(
                        interval=each.interval,
                        band=band,
                        family_size=len(bands),
                        critical=critical,
                        interval_kind=each.kind,
                        band_kind=band_kind if band else None,
                        no_interval_because=each.why_none,
                    )
                    for each, band in zip(self._intervals(estimates[key]), own, strict=True)
                ]
        return found

    def of_distance(self, gaps: Estimates) -> tuple[Interval | None, IntervalKind | None]:
        if not self.wanted:
            return None, None
        if self.always_bootstrap or not gaps.needs_other_intervals.any():
            interval = distance_interval(gaps.values, gaps.replicates)
            return interval, "bootstrap" if interval else None
        interval = distance_interval_from_gaps(gaps.values, korn_graubard_intervals(gaps.terms))
        return interval, "korn-graubard" if interval else None

    def _intervals(self, estimates: Estimates) -> list[_Found]:
        if not self.wanted:
            return [_Found(why_none=_NOT_ASKED)] * len(DIMENSIONS)
        found = [
            _Found(each, "bootstrap") if each else _Found(why_none=_UNDEFINED_TOO_OFTEN)
            for each in percentile_intervals(estimates.replicates)
        ]
        if not self.always_bootstrap and estimates.needs_other_intervals.any():
            intervals = korn_graubard_intervals(estimates.terms)
            for at in np.flatnonzero(estimates.needs_other_intervals).tolist():
                each = intervals[at]
                found[at] = _Found(each, "korn-graubard") if each else _Found(why_none=_TOO_FEW)
        pairs = zip(estimates.values, found, strict=True)
        return [_Found() if value is None else each for value, each in pairs]

    def _bands(
        self, family: Sequence[Estimates]
    ) -> tuple[float | None, list[Interval | None], IntervalKind]:
        values = [value for each in family for value in each.values]
        if not self.wanted:
            return None, [None] * len(values), "bootstrap"
        if self.always_bootstrap or not any(each.needs_other_intervals.any() for each in family):
            bands = simultaneous_bands(values, np.concatenate([e.replicates for e in family]))
            return bands.critical, bands.intervals, "bootstrap"
        # Bonferroni's correction, over the figures that exist.
        level = 1 - (1 - LEVEL) / max(1, sum(each is not None for each in values))
        found = [band for each in family for band in korn_graubard_intervals(each.terms, level)]
        return None, found, "korn-graubard"
