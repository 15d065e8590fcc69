"""The human ceiling: each reviewer, and each judge in their place, against the other reviewers."""

from collections.abc import Sequence

import numpy as np

from vvb_core.stats.agreement.confusion import comparable
from vvb_core.stats.agreement.ratings import Ratings, cross_count, majority
from vvb_core.stats.undefined import Floats, Integers, divide


def held_out_terms(ratings: Ratings, judges: Sequence[Integers], cluster: Integers) -> Floats:
    """Clusters x reviewers x (the reviewer, then each judge) x (items right, items).

    Ties among the others drop the hard items, so a judge is scored on the very items, and against
    the very majority, that the reviewer is.
    """
    reference = majority(ratings.others)
    of_rating, clusters = cluster[ratings.item], int(cluster.max(initial=0)) + 1
    terms = np.empty((clusters, ratings.reviewers, 1 + len(judges), 2))
    for place, labels in enumerate([ratings.label, *(judge[ratings.item] for judge in judges)]):
        scored = comparable(labels, reference)
        for part, at in enumerate((scored & (labels == reference), scored)):
            terms[:, :, place, part] = cross_count(
                of_rating[at], clusters, ratings.reviewer[at], ratings.reviewers
            )
    return terms


def held_out_accuracy(totals: Floats) -> Floats:
    """Reviewers x (the reviewer, then each judge), from the terms summed over clusters."""
    return divide(totals[..., 0], totals[..., 1])


def mean_accuracy(totals: Floats, place: int) -> Floats:
    """Averaged over reviewers. Place 0 is the ceiling; place 1 is the first judge."""
    return _mean_of_defined(held_out_accuracy(totals[..., place, :]))


def mean_gap(totals: Floats, place: int) -> Floats:
    """A judge's accuracy less that of the reviewer it replaces, averaged over reviewers."""
    judge, reviewer = (held_out_accuracy(totals[..., at, :]) for at in (place, 0))
    return _mean_of_defined(judge - reviewer)


def _mean_of_defined(values: Floats) -> Floats:
    return divide(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))
