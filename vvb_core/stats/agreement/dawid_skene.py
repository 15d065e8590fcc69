"""Dawid and Skene's (1979) labels, which weigh each reviewer by their estimated reliability."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from vvb_core.stats.agreement.ratings import MISSING, Ratings
from vvb_core.stats.undefined import Integers

_SMOOTHING = 0.01
_TOLERANCE = 1e-6
_MOST_ROUNDS = 500


class Fit(NamedTuple):
    labels: Integers
    """MISSING for an item that nobody rated, or whose two likeliest labels tie."""
    rounds: int
    converged: bool


def dawid_skene(ratings: Ratings) -> Fit:
    labels = np.full(ratings.items, MISSING)
    rated, item = np.unique(ratings.item, return_inverse=True)
    if not len(rated):
        return Fit(labels, 0, False)
    categories = ratings.categories
    said = csr_array(
        (np.ones(len(item)), (item, ratings.reviewer * categories + ratings.label)),
        shape=(len(rated), ratings.reviewers * categories),
    )
    by_answer = said.T.tocsr()
    # Categories x items: NumPy is slow to reduce over a short last axis.
    belief = np.ascontiguousarray(ratings.counts[rated].T, dtype=float)
    belief /= belief.sum(axis=0)
    rounds, moved = 0, np.inf
    while moved >= _TOLERANCE and rounds < _MOST_ROUNDS:
        # Reviewers x label given x true label.
        confusion = (_SMOOTHING + by_answer @ belief.T).reshape(-1, categories, categories)
        confusion /= confusion.sum(axis=1, keepdims=True)
        likelihood = np.ascontiguousarray((said @ np.log(confusion).reshape(-1, categories)).T)
        with np.errstate(divide="ignore"):
            likelihood += np.log(belief.mean(axis=1, keepdims=True))
        updated = np.exp(likelihood - likelihood.max(axis=0))
        updated /= updated.sum(axis=0)
        rounds, moved, belief = rounds + 1, np.abs(updated - belief).max(), updated
    tied = (belief > belief.max(axis=0) - _TOLERANCE).sum(axis=0) > 1
    labels[rated] = np.where(tied, MISSING, belief.argmax(axis=0))
    return Fit(labels, rounds, bool(moved < _TOLERANCE))
