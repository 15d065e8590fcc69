"""The kinds of item that can occur whether or not a sample holds one, for `stats.jackknife`."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from vvb_core.stats.agreement.confusion import tallies
from vvb_core.stats.undefined import Floats, Integers

TermsOf = Callable[[Integers, Integers], Floats]
"""From pairs of labels, as two arrays, to the terms of an item that got each pair."""


def kinds_of(terms_of: TermsOf, categories: int, *, ordered: bool = False) -> Floats:
    """Kinds x terms: an item with agreement on each label, then one with dissent from each.

    The dissent is an average over the other labels, or over its neighbours if they have an order.
    """
    labels = np.arange(categories)
    dissent = []
    for label in labels:
        others = labels[abs(labels - label) == 1] if ordered else labels[labels != label]
        others = others if len(others) else labels
        dissent.append(terms_of(np.full(len(others), label), others).mean(axis=0))
    return np.concatenate([terms_of(labels, labels), dissent])


@lru_cache(maxsize=4)
def judged_items(categories: int) -> Floats:
    """Kinds x tallies: a judge that is right, or wrong, on each label."""

    def terms_of(reference: Integers, judge: Integers) -> Floats:
        return tallies(judge, reference, categories, np.arange(len(judge)))

    return kinds_of(terms_of, categories)


def paired_items(categories: int, *, same_weight: float, differing_weight: float) -> Floats:
    """Kinds x two judges x tallies: both right, both wrong, or one of them wrong, on each label."""
    right, wrong = np.split(judged_items(categories), 2)
    same = [np.stack([each, each], axis=1) * same_weight for each in (right, wrong)]
    differing = [np.stack(pair, axis=1) for pair in ((right, wrong), (wrong, right))]
    return np.concatenate([*same, *(each * differing_weight for each in differing)])


def rated_items(
    terms_of_counts: Callable[[Integers], Floats], categories: int, panel: int, *, ordered: bool
) -> Floats:
    """Kinds x terms: a panel that is unanimous, or has one dissenter."""
    one = np.eye(categories, dtype=np.int64)

    def terms_of(most: Integers, last: Integers) -> Floats:
        return terms_of_counts((panel - 1) * one[most] + one[last])

    return kinds_of(terms_of, categories, ordered=ordered)
