"""Simulated reviewers and judges for the agreement benchmarks. Every rate is an assumption."""

from dataclasses import replace

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.formats.ratings_labels import YES_OR_NO
from vvb_core.stats.agreement.ratings import Ratings, majority
from vvb_core.stats.clusters import Interval

CORRELATION = 0.14
"""Between two items of one cluster, in whether a judge gets them right."""


def varying(random, mean, clusters, correlation=CORRELATION):
    """A rate for each cluster. A beta distribution gives exactly this correlation within one."""
    weight = 1 / correlation - 1
    return random.beta(mean * weight, (1 - mean) * weight, (clusters, 1))


def simulated(random, clusters, accuracies, *, items=12, yes=0.25, reviewers=5, error=0.1):
    """Judges a and b agree with the reviewers' majority at the given rates."""
    truth = random.random((clusters, items)) < varying(random, yes, clusters, 0.05)
    wrong = random.random((truth.size, reviewers)) < error
    ratings = Ratings.from_matrix((truth.reshape(-1, 1) ^ wrong).astype(np.int64), 2)
    reference = majority(ratings.counts)
    errors = (random.random(truth.shape) >= varying(random, each, clusters) for each in accuracies)
    return RatedItems(
        scale=YES_OR_NO,
        reviewers=tuple(f"R{number + 1}" for number in range(reviewers)),
        ratings=ratings,
        reference=reference,
        judges={name: reference ^ each.ravel() for name, each in zip("ab", errors, strict=False)},
        cluster=np.repeat(np.arange(clusters), items),
    )


def in_two_groups(items):
    """The first half of the reviewers are one group, and the rest another."""
    half = len(items.reviewers) // 2
    groups = {name: "AB"[place >= half] for place, name in enumerate(items.reviewers)}
    return replace(items, reviewer_groups=groups)


class Coverage:
    """How often intervals hold the truth, among those that were given."""

    def __init__(self):
        self.covered, self.widths, self.runs = [], [], 0

    def add(self, interval, truth):
        self.runs += 1
        if isinstance(interval, Interval):
            self.covered.append(interval.low - 1e-9 <= truth <= interval.high + 1e-9)
            self.widths.append(interval.high - interval.low)

    @property
    def rate(self):
        return float(np.mean(self.covered))

    @property
    def given(self):
        return len(self.covered) / self.runs

    @property
    def width(self):
        return float(np.median(self.widths))
