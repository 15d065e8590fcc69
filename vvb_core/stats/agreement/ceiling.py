"""The human ceiling: each reviewer, and each judge in their place, against the other reviewers."""

import numpy as np

from vvb_core.stats.agreement.confusion import comparable
from vvb_core.stats.agreement.ratings import Ratings, cross_sum, majority
from vvb_core.stats.undefined import Floats, Integers, divide

REVIEWER, JUDGE, ITEMS = range(3)


def held_out_terms(
    ratings: Ratings, judge: Integers | None, cluster: Integers, weight: Floats
) -> Floats:
    """Clusters x reviewers x (items the reviewer got right, items the judge did, items).

    Ties among the others drop the hard items, and a judge may have answered only some. So the two
    are scored on the very same items, against the very same majority.
    """
    reference = majority(ratings.others)
    said = ratings.label if judge is None else judge[ratings.item]
    scored = comparable(said, reference)
    of_rating, clusters = cluster[ratings.item], int(cluster.max(initial=0)) + 1
    weights = weight[ratings.item]
    parts = scored & (ratings.label == reference), scored & (said == reference), scored
    sums = [
        cross_sum(of_rating[at], clusters, ratings.reviewer[at], ratings.reviewers, weights[at])
        for at in parts
    ]
    return np.stack(sums, axis=-1)


def unseen_items(totals: Floats, items: int, panel: int) -> Floats:
    """Kinds x terms: an average item with one dissenter or none, and the judge right or wrong."""
    kinds = [[reviewers, judge, 1] for reviewers in (1, 1 - 1 / panel) for judge in (0, 1)]
    return np.asarray(np.array(kinds)[:, None, :] * totals[:, ITEMS, None] / max(items, 1))


def accuracies(totals: Floats, whose: int) -> Floats:
    """For each reviewer: their own accuracy, or that of the judge in their place."""
    return divide(totals[..., whose], totals[..., ITEMS])


def mean_accuracy(totals: Floats, whose: int) -> Floats:
    """Averaged over the reviewers who have an item."""
    values = accuracies(totals, whose)
    return divide(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


def mean_gap(totals: Floats) -> Floats:
    """A judge's accuracy less that of the reviewer it replaces, averaged over reviewers."""
    return mean_accuracy(totals, JUDGE) - mean_accuracy(totals, REVIEWER)
