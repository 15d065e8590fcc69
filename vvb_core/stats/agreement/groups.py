"""Do two groups of reviewers rate differently? Cross-replication kappa, and tests over people."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from vvb_core.stats.agreement.ratings import MISSING, Ratings
from vvb_core.stats.undefined import Floats, Integers, Mask, Statistic, Undefined, divide

_AGREEING, _FIRST, _SECOND, _PAIRS = range(4)
_MOST_MEMBERSHIPS = 2_000_000
_FEWEST_SPLITS = 1_000


def cross_terms(first: Integers, second: Integers) -> Floats:
    """Items x 4 x categories, from each group's counts. Items need ratings from both."""
    first_size, second_size = (each.sum(axis=1, keepdims=True) for each in (first, second))
    parts = (
        first * second,
        first * (second_size > 0),
        second * (first_size > 0),
        first * second_size,
    )
    return np.stack(parts, axis=1).astype(float)


def cross_agreement(totals: Floats) -> Floats:
    """How often a rating from one group equals a rating from the other on the same item."""
    return divide(totals[..., _AGREEING, :].sum(-1), totals[..., _PAIRS, :].sum(-1))


def kappa_x(totals: Floats) -> Floats:
    """Cross-replication kappa (Wong, Paritosh and Aroyo 2021): 1 - d_o / d_e."""
    first, second = totals[..., _FIRST, :], totals[..., _SECOND, :]
    every_pair = first.sum(-1) * second.sum(-1)
    by_chance = divide((first * second).sum(-1), every_pair)
    return 1 - divide(1 - cross_agreement(totals), (1 - by_chance).round(12))


class Splits:
    """Every way to deal some reviewers into two groups of their present sizes, or a random sample.

    A statistic takes reviewers x splits, holding 1 for the first group and 0 for the second.
    """

    def __init__(self, in_first: Mask, most: int, seed: int) -> None:
        reviewers, size = len(in_first), int(in_first.sum())
        most = min(most, max(_FEWEST_SPLITS, _MOST_MEMBERSHIPS // reviewers))
        self.exact = math.comb(reviewers, size) <= most
        if self.exact:
            dealt = np.zeros((math.comb(reviewers, size), reviewers))
            np.put_along_axis(dealt, np.array(list(combinations(range(reviewers), size))), 1, 1)
        else:
            drawn = np.random.default_rng(seed).permuted(np.tile(in_first, (most, 1)), axis=1)
            # The split as it is counts among them, which keeps a sampled p valid.
            dealt = np.vstack([in_first, drawn]).astype(float)
        self._dealt, self._observed = dealt.T, in_first.astype(float)[:, None]
        self.smallest_p = (2 if self.exact and 2 * size == reviewers else 1) / len(dealt)
        """Two groups of one size can trade names, so every split then has a twin."""

    def observed(self, statistic: Callable[[Floats], Floats]) -> float:
        return float(statistic(self._observed)[0])

    def p(self, statistic: Callable[[Floats], Floats], otherwise: Undefined) -> Statistic:
        """The share of splits whose statistic is at least that of the groups as they are."""
        observed, values = self.observed(statistic), statistic(self._dealt)
        if not math.isfinite(observed):
            return otherwise
        return float((values[np.isfinite(values)] >= observed - 1e-12).mean())


def within_less_between(ratings: Ratings, weight: Floats) -> Callable[[Floats], Floats]:
    """Agreement of two reviewers of one group, less that of two from different groups."""

    def pairs(column: Integers, columns: int) -> csr_array:
        at, shape = (ratings.reviewer, column), (ratings.reviewers, columns)
        gave = csr_array((np.sqrt(weight[ratings.item]), at), shape=shape)
        return csr_array(gave @ gave.T)

    labelled = ratings.item * ratings.categories + ratings.label
    agreeing = pairs(labelled, ratings.items * ratings.categories)
    shared = pairs(ratings.item, ratings.items)

    def within_and_between(matrix: csr_array, first: Floats) -> tuple[Floats, Floats]:
        between = ((matrix @ first) * (1 - first)).sum(axis=0)
        return ((matrix.sum() - matrix.trace()) / 2 - between).round(6), between.round(6)

    def statistic(first: Floats) -> Floats:
        same, apart = within_and_between(agreeing, first)
        within, between = within_and_between(shared, first)
        return divide(same, within) - divide(apart, between)

    return statistic


def agreement_with_groups(
    ratings: Ratings, judge: Integers, weight: Floats
) -> Callable[[Floats], Floats]:
    """How often the judge matches a rating from the first group, and one from the second.

    Single ratings are used, because the majority of a larger group is easier to match.
    """
    said = judge[ratings.item]
    matching, answered = (
        np.bincount(ratings.reviewer, weight[ratings.item] * at, minlength=ratings.reviewers)
        for at in (said == ratings.label, said != MISSING)
    )
    return lambda first: np.stack([divide(matching @ g, answered @ g) for g in (first, 1 - first)])
