"""What a study that was run says about its own power, and about the next study."""

import math
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.stats.agreement import power
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.undefined import Floats, Mask, Statistic, Undefined
from vvb_core.wording import counted

USUAL_GAP = 0.05
USUAL_LEAD_CORRELATION = 0.1
"""An assumption, for where no pilot can tell."""
_PAIRS_FOR_THE_USUAL = 50
"""The weight of that assumption. An estimate from n pairs has an SD of about 1 / sqrt(n)."""
_CLUSTERS_FOR_STEADY_RATES = 60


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
    lead_correlation: Statistic
    """Between two such items of one cluster, in which of the judges is right."""

    @property
    def disagreements(self) -> power.Disagreements:
        return power.Disagreements(
            clusters_by_count=np.array(self.clusters_by_differing_items, float),
            share=self.differing_share,
            correlation=self._steadied_lead_correlation(),
        )

    def _steadied_lead_correlation(self) -> float:
        """From a few pairs of items the estimate is noise, so it is drawn to the usual value."""
        if isinstance(self.lead_correlation, Undefined):
            return USUAL_LEAD_CORRELATION
        by_count = enumerate(self.clusters_by_differing_items)
        pairs = sum(clusters * math.comb(count, 2) for count, clusters in by_count)
        steadied = fmean(
            (self.lead_correlation, USUAL_LEAD_CORRELATION), (pairs, _PAIRS_FOR_THE_USUAL)
        )
        return min(max(steadied, 0.0), 1.0)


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
        clusters_by_differing_items=np.bincount(counts.astype(np.int64)).tolist(),
        lead_correlation=power.within_cluster_correlation(sums(differing & second_right), counts),
    )


def _spread(gaps: Floats) -> Statistic:
    if len(gaps) < 2:
        return Undefined("a pilot needs at least two clusters")
    spread = float(np.std(gaps, ddof=1))
    return spread if spread > 1e-12 else Undefined("the judges differ alike in every cluster")


def outlook_sentence(
    found: Pilot | None, gap: float = USUAL_GAP, *, unit: str = "scenario"
) -> str | None:
    """The exact test's power on the pilot's own clusters, and how many more it would take."""
    if found is None:
        return None
    caution = "These figures take the rates seen here as the true ones"
    if found.clusters < _CLUSTERS_FOR_STEADY_RATES:
        caution += f", so from so few {unit}s they are only a rough guide"
    return f"{_power_sentences(found, gap, unit)} {caution}."


def _power_sentences(found: Pilot, gap: float, unit: str) -> str:
    disagreements, own = found.disagreements, counted(found.clusters, unit)
    room = 1 - found.weaker_accuracy
    if gap > (largest := min(room, found.differing_share)) + 1e-9:
        why = (
            f"the weaker judge already agrees on {found.weaker_accuracy:.1%} of items"
            if room < found.differing_share
            else f"the judges differ on only {found.differing_share:.1%} of items"
        )
        impossible = f"At these rates neither judge can lead by {points(gap)}, because {why}."
        if not largest:
            return impossible
        chance = percent(power.power(disagreements, found.clusters, largest))
        return (
            f"{impossible} With these {own}, the exact test would find the largest possible "
            f"gap, {points(largest)}, in {chance} of studies."
        )
    chance_now = power.power(disagreements, found.clusters, gap)
    sentence = (
        f"With these {own}, the exact test would find a true gap of {points(gap)} in "
        f"{percent(chance_now)} of studies."
    )
    if chance_now >= power.WANTED_POWER:
        return sentence
    if (needed := power.clusters_for_power(disagreements, gap)) is None:
        return sentence
    needed = max(needed, found.clusters + 1)
    return f"{sentence} Reaching 80% takes about {counted(needed, unit)} like them."


def points(share: float) -> str:
    number = f"{round(100 * share, 1):g}"
    return f"{number} point{'s' * (number != '1')}"


def percent(chance: float) -> str:
    """A simulated chance, which is never called certain or impossible."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"about {chance:.0%}"
