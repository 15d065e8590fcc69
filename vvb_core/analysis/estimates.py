"""Giving estimates their intervals, and each family of them its simultaneous band."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from vvb_core.analysis.base import Scores
from vvb_core.analysis.rows import Uncertainty
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.stats.intervals import Replicates, percentile_intervals, simultaneous_bands

Key = TypeVar("Key", bound=Hashable)


class Estimates(NamedTuple):
    """One quantity on the six dimensions."""

    values: Sequence[float | None]
    replicates: Replicates

    @classmethod
    def of_scores(cls, scores: Scores) -> "Estimates":
        return cls([each.score for each in scores.counts], scores.replicates)

    @classmethod
    def of_change(cls, baseline: Scores, target: Scores) -> "Estimates":
        return cls(baseline.changes_to(target), target.replicates - baseline.replicates)

    def less(self, other: "Estimates") -> "Estimates":
        values = [
            None if ours is None or theirs is None else ours - theirs
            for ours, theirs in zip(self.values, other.values, strict=True)
        ]
        return Estimates(values, self.replicates - other.replicates)


def uncertainties(
    estimates: Mapping[Key, Estimates], family_of: Callable[[Key], Hashable]
) -> dict[Key, list[Uncertainty]]:
    families: dict[Hashable, list[Key]] = {}
    for key in estimates:
        families.setdefault(family_of(key), []).append(key)
    found = {}
    for keys in families.values():
        values = [value for key in keys for value in estimates[key].values]
        replicates = np.concatenate([estimates[key].replicates for key in keys])
        critical, bands = simultaneous_bands(values, replicates)
        cells = (
            Uncertainty(interval, band, len(values), critical)
            for interval, band in zip(percentile_intervals(replicates), bands, strict=True)
        )
        for key in keys:
            found[key] = [next(cells) for _ in DIMENSIONS]
    return found
