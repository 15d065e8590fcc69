"""Groups of reviewers: each among itself, each pair against each other, and judges beside them."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from vvb_core.analysis.agreement import judges, reviewers
from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.results import Closeness, Group, GroupPair
from vvb_core.stats.agreement import groups, unseen
from vvb_core.stats.agreement.multiplicity import holm
from vvb_core.stats.clusters import Resampler, cluster_sums
from vvb_core.stats.jackknife import SHARE, SIGNED, Jackknife
from vvb_core.stats.undefined import ONE_LABEL, Floats, Integers, Mask, Undefined, defined
from vvb_core.stats.weights import typical_weight

MOST_GROUPS_PAIRED = 20
_NOTHING_SHARED = Undefined("no item was rated in both groups")
_NO_PAIR_WITHIN = Undefined("no item has two ratings from one group")
_NOT_ANSWERED = Undefined("the judge answered no item that both groups rated")


def members(items: RatedItems) -> dict[str, Mask]:
    """Which reviewers each group holds, in the order of the groups' names."""
    of_reviewer = [items.reviewer_groups.get(name) for name in items.reviewers]
    names = sorted(set(filter(None, of_reviewer)))
    return {name: np.array([each == name for each in of_reviewer]) for name in names}


def each_group(items: RatedItems) -> dict[str, Group] | None:
    found = {}
    for name, within in members(items).items():
        own = items.rated_by(within)
        found[name] = Group(
            reviewers=list(own.reviewers),
            humans=reviewers.humans(own),
            majority=reviewers.majority_counts(own),
            models={key: judges.judge(own, labels) for key, labels in own.judges.items()},
        )
    return found or None


def group_pairs(items: RatedItems, resampler: Resampler) -> list[GroupPair] | None:
    """None without groups. Of very many groups, only the largest are paired."""
    every = members(items)
    if not every:
        return None
    largest = sorted(sorted(every, key=lambda name: -every[name].sum())[:MOST_GROUPS_PAIRED])
    pairs = [_pair(items, a, b, every, resampler) for a, b in combinations(largest, 2)]
    tested = [at for at, pair in enumerate(pairs) if isinstance(pair.permutation_p, float)]
    if len(tested) > 1:
        adjusted = holm(np.array([pairs[at].permutation_p for at in tested]))
        for at, p_value in zip(tested, adjusted.tolist(), strict=True):
            pairs[at] = replace(pairs[at], holm_p=p_value)
    return pairs


def _pair(
    items: RatedItems, a: str, b: str, every: dict[str, Mask], resampler: Resampler
) -> GroupPair:
    first, second = (items.rated_by(every[name]).ratings.counts for name in (a, b))
    shared = np.asarray(first.any(axis=1) & second.any(axis=1))
    terms = groups.cross_terms(first, second) * items.weights[:, None, None]
    totals = terms.sum(axis=0)
    kinds = _unseen(first[shared], second[shared]) * typical_weight(items.observations())
    size = len(items.observations(shared))
    jackknife = Jackknife(cluster_sums(terms, items.cluster), kinds, observations=size)

    both = items.rated_by(every[a] | every[b])
    # Reviewers who gave no rating would only make the groups look larger than they are.
    active = np.bincount(both.ratings.reviewer, minlength=len(both.reviewers)) > 0
    in_first = every[a][every[a] | every[b]][active]
    both = both.rated_by(active)
    found = GroupPair(
        a=a,
        b=b,
        n=int(shared.sum()),
        pairwise_agreement=defined(groups.cross_agreement(totals), _NOTHING_SHARED),
        kappa_x=defined(groups.kappa_x(totals), ONE_LABEL if shared.any() else _NOTHING_SHARED),
        within_less_between=_NOTHING_SHARED,
        permutation_p=_NOTHING_SHARED,
        smallest_p=1.0,
        intervals={
            "pairwise_agreement": jackknife.interval(groups.cross_agreement, SHARE),
            "kappa_x": jackknife.interval(groups.kappa_x, SIGNED),
        },
        models={},
    )
    if not shared.any():
        return found
    splits = groups.Splits(in_first, resampler.replicates, resampler.seed)
    gap = groups.within_less_between(both.ratings, both.weights)
    on_shared = both.subset(shared)
    return replace(
        found,
        within_less_between=defined(splits.observed(gap), _NO_PAIR_WITHIN),
        permutation_p=splits.p(gap, _NO_PAIR_WITHIN),
        smallest_p=splits.smallest_p,
        models={
            name: _closeness(on_shared, labels, splits) for name, labels in on_shared.judges.items()
        },
    )


def _unseen(first: Integers, second: Integers) -> Floats:
    """Items of the usual size on which each group is unanimous, for one label or for two."""
    categories = first.shape[1]
    a, b = (int(np.median(each.sum(axis=1))) if len(each) else 1 for each in (first, second))
    one = np.eye(categories, dtype=np.int64)
    return unseen.kinds_of(lambda x, y: groups.cross_terms(a * one[x], b * one[y]), categories)


def _closeness(items: RatedItems, labels: Integers, splits: groups.Splits) -> Closeness:
    with_each = groups.agreement_with_groups(items.ratings, labels, items.weights)
    return Closeness(
        with_a=defined(splits.observed(lambda first: with_each(first)[0]), _NOT_ANSWERED),
        with_b=defined(splits.observed(lambda first: with_each(first)[1]), _NOT_ANSWERED),
        permutation_p=splits.p(lambda first: abs(np.subtract(*with_each(first))), _NOT_ANSWERED),
    )
