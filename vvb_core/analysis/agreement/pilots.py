"""What a study that was run says about its own power, and about the next study."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.stats.agreement import power
from vvb_core.stats.agreement.power_range import likely_correlations, range_ends
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.undefined import Floats, Mask, Statistic, Undefined
from vvb_core.wording import counted

USUAL_GAP = 0.05
_RANGE_STEPS = 20
"""The ends of a range of power are rough, so they are rounded outwards to five points."""
_ROUGH_RUNS, _ROUGH_BY = 600, 1.12
"""From so few simulated studies, the clusters needed can be out by this factor."""
_FEWEST_FOR_A_RANGE = 8


@dataclass(frozen=True, kw_only=True)
class Pilot:
    """Of the first two judges, on the items that both and the reference decided."""

    clusters: int
    items_per_cluster: float
    difference_sd: Statistic
    """Over clusters, of the difference between the two judges' agreement."""
    accuracy: float
    """The second judge's, as is `correlation`."""
    correlation: Statistic
    weaker_accuracy: float
    differing_share: float
    """Of all items, those on which just one of the judges is right."""
    clusters_by_differing_items: list[int]
    """Entry n counts the clusters that hold n such items."""
    clusters_by_wins: tuple[list[int], list[int]]
    """For each judge, entry n counts the clusters in which it is right on n such items."""
    lead_correlation: Statistic
    """Between two such items of one cluster, in which of the judges is right."""

    @property
    def disagreements(self) -> power.Disagreements:
        return self._disagreements(self._correlations())

    def plausible_disagreements(self, gap: float) -> list[power.Disagreements]:
        """Those that were seen, then those at the ends of a 95% range of the power."""
        correlations = self._correlations()
        seen = self._disagreements(correlations)
        return [seen, *range_ends(seen, correlations, gap)]

    def _disagreements(self, correlations: Floats) -> power.Disagreements:
        return power.Disagreements(
            clusters_by_count=np.array(self.clusters_by_differing_items, float),
            share=self.differing_share,
            # From a few pairs of items `lead_correlation` is noise, and may be undefined.
            correlation=float(correlations.mean()),
        )

    def _correlations(self) -> Floats:
        return likely_correlations(self.clusters_by_differing_items, self.clusters_by_wins)


@dataclass(frozen=True)
class Ranged:
    """A figure at a pilot's own rates, with the 95% range that their uncertainty leaves."""

    value: float
    low: float
    high: float


def pilot(items: RatedItems) -> Pilot | None:
    """By the clusters that the test uses. None without two judges and an item that they share."""
    if len(items.judges) < 2:
        return None
    first, second = islice(items.judges.values(), 2)
    shared = (items.reference != MISSING) & (first != MISSING) & (second != MISSING)
    if not shared.any():
        return None
    _, cluster = np.unique(items.cluster[shared], return_inverse=True)
    # An item that was sure to be asked counts as one.
    weights = items.weights[shared] / items.weights[shared].min()
    first_right, second_right = ((each == items.reference)[shared] for each in (first, second))
    differing = first_right != second_right

    def sums(values: Floats | Mask) -> Floats:
        return np.bincount(cluster, values).astype(float)

    def clusters_by(found: Mask) -> list[int]:
        return list(np.bincount(sums(found).astype(np.int64)).tolist())

    sizes, asked, counts = sums(weights), sums(np.ones_like(weights)), sums(differing)
    first_rate, second_rate = (sums(weights * each) / sizes for each in (first_right, second_right))
    return Pilot(
        clusters=len(sizes),
        items_per_cluster=float(sizes.mean()),
        difference_sd=_spread(first_rate - second_rate),
        accuracy=float(weights @ second_right / weights.sum()),
        correlation=power.within_cluster_correlation(second_rate * asked, asked),
        weaker_accuracy=float(min(weights @ first_right, weights @ second_right) / weights.sum()),
        differing_share=float(weights @ differing / weights.sum()),
        clusters_by_differing_items=clusters_by(differing),
        clusters_by_wins=(
            clusters_by(differing & first_right),
            clusters_by(differing & second_right),
        ),
        lead_correlation=power.within_cluster_correlation(sums(differing & second_right), counts),
    )


def _spread(gaps: Floats) -> Statistic:
    if len(gaps) < 2:
        return Undefined("a pilot needs at least two clusters")
    spread = float(np.std(gaps, ddof=1))
    return spread if spread > 1e-12 else Undefined("the judges differ alike in every cluster")


def own_power(found: Pilot, gap: float) -> Ranged:
    """Of the exact test on as many clusters as the pilot has. The gap must be a possible one."""
    rates = found.plausible_disagreements(gap)
    chances = [power.power(each, found.clusters, gap) for each in rates]
    low, high = math.floor(min(chances) * _RANGE_STEPS), math.ceil(max(chances) * _RANGE_STEPS)
    return Ranged(chances[0], low / _RANGE_STEPS, high / _RANGE_STEPS)


def clusters_needed(found: Pilot, gap: float) -> Ranged | None:
    """For 80% power. None if a million might not do."""
    # Any further rates matter only among too few clusters to reach that power.
    seen, hardest, easiest, *_ = found.plausible_disagreements(gap)
    likely = power.clusters_for_power(seen, gap)
    most, fewest = (power.clusters_for_power(each, gap, _ROUGH_RUNS) for each in (hardest, easiest))
    if likely and most and fewest:
        low, high = min(fewest, likely), max(most, likely)
        return Ranged(likely, math.floor(low / _ROUGH_BY), math.ceil(high * _ROUGH_BY))
    return None


def outlook_sentence(
    found: Pilot | None, gap: float = USUAL_GAP, *, unit: str = "scenario"
) -> str | None:
    """The exact test's power on the pilot's own clusters, and how many more it would take."""
    if found is None:
        return None
    own, room = counted(found.clusters, unit), 1 - found.weaker_accuracy
    if gap > (largest := min(room, found.differing_share)) + 1e-9:
        why = (
            f"the weaker judge already agrees on {found.weaker_accuracy:.1%} of items"
            if room < found.differing_share
            else f"the judges differ on only {found.differing_share:.1%} of items"
        )
        impossible = f"At these rates neither judge can lead by {points(gap)}, because {why}."
        if not largest or found.clusters < _FEWEST_FOR_A_RANGE:
            return impossible
        return (
            f"{impossible} With these {own}, the exact test would find the largest possible "
            f"gap, {points(largest)}, in {_of_studies(own_power(found, largest))}."
        )
    if found.clusters < _FEWEST_FOR_A_RANGE:
        return (
            f"With only {own}, the exact test has little or no power: it finds a gap only if one "
            "judge leads in at least six."
        )
    chance = own_power(found, gap)
    sentence = (
        f"With these {own}, the exact test would find a true gap of {points(gap)} in "
        f"{_of_studies(chance)}."
    )
    if chance.value >= power.WANTED_POWER or not (needed := clusters_needed(found, gap)):
        return sentence
    likely = max(int(needed.value), found.clusters + 1)
    return (
        f"{sentence} Reaching 80% takes about {counted(likely, unit)} like them (95% range "
        f"{needed.low:,} to {max(needed.high, likely):,})."
    )


def _of_studies(chance: Ranged) -> str:
    within = f" (95% range {100 * chance.low:.0f} to {chance.high:.0%})"
    return f"{percent(chance.value)} of studies" + within * (chance.low < chance.high)


def points(share: float) -> str:
    number = f"{round(100 * share, 1):g}"
    return f"{number} point{'s' * (number != '1')}"


def percent(chance: float) -> str:
    """A simulated chance, which is never called certain or impossible."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"about {chance:.0%}"
