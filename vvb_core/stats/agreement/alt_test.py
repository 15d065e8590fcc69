"""The Alternative Annotator Test (Calderon, Reichart and Dror, ACL 2025).

Could the judge replace a reviewer? Each reviewer is held out in turn, and competes with the judge
at matching the others.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from vvb_core.stats.agreement.multiplicity import benjamini_yekutieli_rejections
from vvb_core.stats.agreement.paired import SIGNIFICANCE
from vvb_core.stats.agreement.ratings import MISSING, Ratings
from vvb_core.stats.undefined import Floats, Integers, Statistic, Undefined

EPSILON = 0.15
FEWEST_ITEMS = 30
PASSING_RATE = 0.5
NOT_ENOUGH_DATA = Undefined(
    f"not enough data: no reviewer shares {FEWEST_ITEMS} items with the judge and another reviewer"
)


@dataclass(frozen=True)
class AltTest:
    epsilon: float
    winning_rate: Statistic
    advantage_probability: Statistic
    p_values: dict[str, float]
    passes: bool | Undefined
    clustered_winning_rate: Statistic
    """Ours: the published test takes items as independent; this one takes only clusters so."""

    @classmethod
    def withheld(cls, epsilon: float, why: Undefined) -> "AltTest":
        return cls(
            epsilon=epsilon,
            winning_rate=why,
            advantage_probability=why,
            p_values={},
            passes=why,
            clustered_winning_rate=why,
        )

    @property
    def passes_by_clusters(self) -> bool:
        rate = self.clustered_winning_rate
        return not isinstance(rate, Undefined) and rate >= PASSING_RATE


def alt_test(
    ratings: Ratings,
    judge: Integers,
    *,
    reviewers: Sequence[str],
    cluster: Integers,
    epsilon: float = EPSILON,
    values: Sequence[float] | None = None,
) -> AltTest:
    """With `values`, the numbers that labels stand for, closeness is negative RMSE."""
    usable = np.flatnonzero(((judge != MISSING) & (ratings.counts.sum(axis=1) >= 2))[ratings.item])
    usable = usable[np.argsort(ratings.reviewer[usable], kind="stable")]
    item = ratings.item[usable]
    closeness = _closeness(ratings.others, values)
    lead = closeness[usable, ratings.label[usable]] - closeness[usable, judge[item]]
    # +1 where only the reviewer wins, -1 where only the judge does; a tie scores for both.
    outcome = np.sign(lead.round(9))
    starts = np.searchsorted(ratings.reviewer[usable], np.arange(ratings.reviewers + 1))

    p_values, clustered, advantages = {}, [], []
    for name, start, stop in zip(reviewers, starts[:-1], starts[1:], strict=True):
        own = outcome[start:stop]
        if len(own) >= FEWEST_ITEMS:
            p_values[name] = _lower_tail(own, np.arange(len(own)), epsilon)
            clustered.append(_lower_tail(own, cluster[item[start:stop]], epsilon))
            advantages.append(float((own <= 0).mean()))
    if not p_values:
        return AltTest.withheld(epsilon, NOT_ENOUGH_DATA)
    rate = _winning_rate(list(p_values.values()))
    advantage = math.fsum(advantages) / len(advantages)
    return AltTest(
        epsilon=epsilon,
        winning_rate=rate,
        advantage_probability=advantage,
        p_values=p_values,
        passes=rate >= PASSING_RATE,
        clustered_winning_rate=_winning_rate(clustered),
    )


def _closeness(others: Integers, values: Sequence[float] | None) -> Floats:
    """Ratings x categories, rising with how well each label matches the other reviewers."""
    if values is None:
        return others.astype(float)
    return np.asarray(-(others @ np.subtract.outer(values, values) ** 2), dtype=float)


def _lower_tail(outcomes: Floats, cluster: Integers, epsilon: float) -> float:
    """A t-test that the mean is below epsilon. With one item a cluster it is the usual one."""
    mean = float(outcomes.mean())
    present, place = np.unique(cluster, return_inverse=True)
    if len(present) < 2:
        return 1.0
    residuals = np.bincount(place, outcomes) - mean * np.bincount(place)
    error = math.sqrt(math.fsum(residuals**2) * len(present) / (len(present) - 1)) / len(outcomes)
    if error < 1e-12:
        return 0.0 if mean < epsilon else 1.0
    return float(stdtr(len(present) - 1, (mean - epsilon) / error))


def _winning_rate(p_values: list[float]) -> float:
    return benjamini_yekutieli_rejections(np.array(p_values), SIGNIFICANCE) / len(p_values)
