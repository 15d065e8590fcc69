"""One set of labels against another: accuracy, Cohen's kappa, precision and recall."""

import numpy as np

from vvb_core.stats.agreement.ratings import MISSING, Ratings, cross_count, cross_sum
from vvb_core.stats.undefined import Floats, Integers, Mask, beyond_chance, divide

_BOTH, _JUDGE, _REFERENCE = range(3)


def comparable(*labels: Integers) -> Mask:
    """The items that have a label in every one of these."""
    return np.asarray(np.logical_and.reduce([each != MISSING for each in labels]))


def confusion_matrix(judge: Integers, reference: Integers, categories: int) -> Integers:
    """Rows are the reference's labels, columns the judge's."""
    kept = comparable(judge, reference)
    return cross_count(reference[kept], categories, judge[kept], categories)


def tallies(
    judge: Integers,
    reference: Integers,
    categories: int,
    cluster: Integers,
    weight: Floats | None = None,
) -> Floats:
    """Clusters x 3 x categories: how often both, the judge and the reference gave each label.

    The functions below take these summed over clusters.
    """
    kept = comparable(judge, reference)
    clusters = int(cluster.max(initial=0)) + 1
    weight = np.ones(len(kept)) if weight is None else weight
    parts = ((kept & (judge == reference), judge), (kept, judge), (kept, reference))
    sums = [
        cross_sum(cluster[at], clusters, label[at], categories, weight[at]) for at, label in parts
    ]
    return np.stack(sums, axis=1)


def pair_tallies(ratings: Ratings, weight: Floats | None = None) -> Floats:
    """Reviewers x reviewers x 3 x categories: the tallies of each pair, on the items they share."""
    labels = np.full((ratings.items, ratings.reviewers), MISSING, dtype=np.int16)
    labels[ratings.item, ratings.reviewer] = ratings.label
    # Single precision halves the memory, and is exact for plain counts.
    each = np.float32(1) if weight is None else weight[:, None]
    rated = (labels != MISSING) * each
    result = np.empty((ratings.reviewers, ratings.reviewers, 3, ratings.categories))
    for label in range(ratings.categories):
        chose = (labels == label).astype(rated.dtype)
        shared = chose.T @ rated
        result[..., label] = np.stack([chose.T @ (chose * each), shared, shared.T], axis=-1)
    return result


def compared(totals: Floats) -> Floats:
    return np.asarray(totals[..., _JUDGE, :].sum(-1))


def correct(totals: Floats) -> Floats:
    return np.asarray(totals[..., _BOTH, :].sum(-1))


def accuracy(totals: Floats) -> Floats:
    return divide(correct(totals), compared(totals))


def cohen_kappa(totals: Floats) -> Floats:
    matches = (totals[..., _JUDGE, :] * totals[..., _REFERENCE, :]).sum(-1)
    return beyond_chance(accuracy(totals), divide(matches, compared(totals) ** 2))


def positive_agreement(totals: Floats) -> Floats:
    """F1. Here and below there are two labels, and the second is the positive one."""
    return _agreement_on(totals, 1)


def negative_agreement(totals: Floats) -> Floats:
    return _agreement_on(totals, 0)


def precision(totals: Floats) -> Floats:
    return divide(totals[..., _BOTH, 1], totals[..., _JUDGE, 1])


def recall(totals: Floats) -> Floats:
    return divide(totals[..., _BOTH, 1], totals[..., _REFERENCE, 1])


def _agreement_on(totals: Floats, label: int) -> Floats:
    given = totals[..., _JUDGE, label] + totals[..., _REFERENCE, label]
    return divide(2 * totals[..., _BOTH, label], given)
