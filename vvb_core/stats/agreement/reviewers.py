"""Agreement among reviewers: observed, Fleiss' kappa, Gwet's AC1 and specific agreement."""

import numpy as np

from vvb_core.stats.undefined import Floats, Integers, beyond_chance, divide

_PAIR_SHARE, _PAIRABLE_SHARE, _RATING_SHARE, _AGREEING_PAIRS, _ALL_PAIRS = range(5)


def reviewer_terms(counts: Integers) -> Floats:
    """Items x 5 x categories. The functions below take these summed over items."""
    ratings = counts.sum(axis=1, keepdims=True)
    agreeing = counts * (counts - 1)
    share = counts / np.maximum(ratings, 1)
    pair_share = agreeing / np.maximum(ratings * (ratings - 1), 1)
    return np.stack(
        [pair_share, share * (ratings >= 2), share, agreeing, counts * (ratings - 1)], axis=1
    )


def pairwise_agreement(totals: Floats) -> Floats:
    """The share of an item's pairs of reviewers who agree, averaged over items."""
    return divide(totals[..., _PAIR_SHARE, :].sum(-1), totals[..., _PAIRABLE_SHARE, :].sum(-1))


def prevalence(totals: Floats) -> Floats:
    """Each label's share, with every item weighing the same however many rated it."""
    shares = totals[..., _RATING_SHARE, :]
    return divide(shares, shares.sum(-1, keepdims=True))


def fleiss_kappa(totals: Floats) -> Floats:
    """With unequal numbers of ratings this is Gwet's generalisation."""
    return beyond_chance(pairwise_agreement(totals), (prevalence(totals) ** 2).sum(-1))


def gwet_ac1(totals: Floats) -> Floats:
    shares = prevalence(totals)
    chance = divide((shares * (1 - shares)).sum(-1), shares.shape[-1] - 1)
    return beyond_chance(pairwise_agreement(totals), chance)


def specific_agreement(totals: Floats) -> Floats:
    """For each label: given that one reviewer chose it, how often another did too."""
    return divide(totals[..., _AGREEING_PAIRS, :], totals[..., _ALL_PAIRS, :])
