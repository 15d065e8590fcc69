"""The reviewers among themselves."""

from functools import partial
from itertools import combinations

import numpy as np

from vvb_core.analysis.agreement.items import ANONYMOUS, RatedItems
from vvb_core.analysis.agreement.results import (
    DawidSkene,
    HeldOut,
    Humans,
    Intervals,
    LeaveOneOut,
    Majority,
    ReviewerPair,
    StandIn,
)
from vvb_core.stats.agreement import ceiling, confusion, reviewers, unseen
from vvb_core.stats.agreement.alpha import (
    Level,
    alpha_of_coincidences,
    coincidence_terms,
    krippendorff_alpha,
)
from vvb_core.stats.agreement.dawid_skene import dawid_skene
from vvb_core.stats.agreement.ratings import MISSING, majority
from vvb_core.stats.clusters import Formula, Interval, cluster_sums
from vvb_core.stats.jackknife import SHARE, SIGNED, Bounds, Jackknife
from vvb_core.stats.undefined import (
    NO_ITEMS,
    NO_PAIRS,
    ONE_LABEL,
    Floats,
    Integers,
    Statistic,
    Undefined,
    defined,
)
from vvb_core.stats.weights import NOT_WEIGHTABLE, typical_weight

MOST_REVIEWERS_COMPARED = 100
_MOST_LABELS_WITH_INTERVAL = 30
_MOST_HELD_OUT_TERMS = 5_000_000
_NO_OTHERS = Undefined("no item has a majority among two or more other reviewers")
_COEFFICIENTS = {
    "pairwise_agreement": reviewers.pairwise_agreement,
    "fleiss_kappa": reviewers.fleiss_kappa,
    "gwet_ac1": reviewers.gwet_ac1,
}


def humans(items: RatedItems, *, intervals: bool = True) -> Humans:
    counts, labels = items.ratings.counts, items.scale.labels
    sizes, how_many = np.unique(counts.sum(axis=1)[counts.any(axis=1)], return_counts=True)
    terms = reviewers.reviewer_terms(counts) * items.weights[:, None, None]
    totals = terms.sum(axis=0)
    paired = bool((sizes >= 2).any())
    found = {
        name: defined(formula(totals), ONE_LABEL if paired else NO_PAIRS)
        for name, formula in _COEFFICIENTS.items()
    }
    alphas = {level: _alpha(items, level) for level in _levels(items)}
    unused = Undefined("no item with two ratings has this label") if paired else NO_PAIRS
    return Humans(
        items=int(how_many.sum()),
        ratings=int(counts.sum()),
        ratings_per_item={str(size): int(n) for size, n in zip(sizes, how_many, strict=True)},
        pairwise_agreement=found["pairwise_agreement"],
        alpha_nominal=alphas["nominal"],
        alpha_ordinal=alphas.get("ordinal"),
        alpha_interval=alphas.get("interval"),
        fleiss_kappa=found["fleiss_kappa"],
        fleiss_generalised=len(sizes) > 1,
        gwet_ac1=found["gwet_ac1"],
        specific_agreement=_by_label(labels, reviewers.specific_agreement(totals), unused),
        prevalence=_by_label(labels, reviewers.prevalence(totals), Undefined("no ratings")),
        intervals=_intervals(items, terms) if intervals else None,
    )


def _by_label(
    labels: tuple[str, ...], values: Floats, otherwise: Undefined
) -> dict[str, float | Undefined]:
    return {label: defined(value, otherwise) for label, value in zip(labels, values, strict=True)}


def _levels(items: RatedItems) -> list[Level]:
    if items.scale.values:
        return ["nominal", "ordinal", "interval"]
    return ["nominal", "ordinal"] if items.scale.ordered else ["nominal"]


def _coincidences(items: RatedItems) -> Floats:
    return coincidence_terms(items.ratings.counts) * items.weights[:, None, None]


def _alpha(items: RatedItems, level: Level) -> Statistic:
    plain = krippendorff_alpha(items.ratings.counts, level, items.scale.values)
    if not items.is_weighted or isinstance(plain, Undefined):
        return plain
    totals = _coincidences(items).sum(axis=0)
    return defined(alpha_of_coincidences(totals, level, items.scale.values), ONE_LABEL)


def _intervals(items: RatedItems, terms: Floats) -> Intervals:
    categories, ordered = items.ratings.categories, items.scale.ordered
    kinds = partial(unseen.rated_items, categories=categories, panel=items.panel, ordered=ordered)
    weight = typical_weight(items.observations())
    # Only clusters with a pair of ratings say anything of agreement.
    paired = items.ratings.counts.sum(axis=1) >= 2
    observations, clusters = len(items.observations(paired)), len(np.unique(items.cluster[paired]))
    over = partial(Jackknife, observations=observations, clusters=clusters)
    jackknife = over(cluster_sums(terms, items.cluster), kinds(reviewers.reviewer_terms) * weight)
    intervals = {
        name: jackknife.interval(formula, SHARE if name == "pairwise_agreement" else SIGNED)
        for name, formula in _COEFFICIENTS.items()
    }
    if items.ratings.categories > _MOST_LABELS_WITH_INTERVAL:
        too_many = Undefined(f"not computed for more than {_MOST_LABELS_WITH_INTERVAL} labels")
        return intervals | {f"alpha_{level}": too_many for level in _levels(items)}
    jackknife = over(
        cluster_sums(_coincidences(items), items.cluster), kinds(coincidence_terms) * weight
    )
    for level in _levels(items):
        formula = partial(alpha_of_coincidences, level=level, values=items.scale.values)
        intervals[f"alpha_{level}"] = jackknife.interval(formula, SIGNED)
    return intervals


def majority_counts(items: RatedItems) -> Majority:
    unresolved = items.reference == MISSING
    needed = 2 if items.assigned is None else np.maximum(items.assigned, 1)
    incomplete = unresolved & (items.ratings.counts.sum(axis=1) < needed)
    return Majority(
        counts=_label_counts(items, items.reference),
        unresolved=int(unresolved.sum()),
        tied=int((unresolved & ~incomplete).sum()),
        incomplete=int(incomplete.sum()),
    )


def _label_counts(items: RatedItems, labels: Integers) -> dict[str, int]:
    counts = np.bincount(labels[labels != MISSING], minlength=items.ratings.categories)
    return dict(zip(items.scale.labels, counts.tolist(), strict=True))


def reviewer_pairs(items: RatedItems) -> list[ReviewerPair] | None:
    """Pairs that share an item. None for a crowd, whose matrix nobody could read."""
    if items.anonymous or len(items.reviewers) > MOST_REVIEWERS_COMPARED:
        return None
    totals = confusion.pair_tallies(items.ratings)
    shared = confusion.compared(totals)
    if items.is_weighted:
        totals = confusion.pair_tallies(items.ratings, items.weights)
    agreement, kappa = confusion.accuracy(totals), confusion.cohen_kappa(totals)
    return [
        ReviewerPair(
            a=items.reviewers[a],
            b=items.reviewers[b],
            n=int(shared[a, b]),
            agreement=defined(agreement[a, b], NO_ITEMS),
            cohen_kappa=defined(kappa[a, b], ONE_LABEL),
        )
        for a, b in combinations(range(len(items.reviewers)), 2)
        if shared[a, b]
    ]


class _HeldOut:
    """Each reviewer in turn against the others, with one judge in their place or none."""

    def __init__(self, items: RatedItems, judge: Integers | None = None) -> None:
        crowd = len(items.reviewers)
        small = (
            crowd <= MOST_REVIEWERS_COMPARED
            and crowd * int(items.cluster.max(initial=0)) <= _MOST_HELD_OUT_TERMS
        )
        cluster = items.cluster if small else np.zeros_like(items.cluster)
        terms = ceiling.held_out_terms(items.ratings, judge, cluster, items.weights)
        self.totals = terms.sum(axis=0)
        scored = items.ratings.counts.sum(axis=1) > 2
        scored &= True if judge is None else judge != MISSING
        weight, size = typical_weight(items.observations()), len(items.observations(scored))
        kinds = ceiling.unseen_items(self.totals, int(scored.sum()), items.panel) * weight
        self._jackknife = Jackknife(terms, kinds, observations=size) if small else None

    def each(self, whose: int) -> list[Statistic]:
        return [defined(value, _NO_OTHERS) for value in ceiling.accuracies(self.totals, whose)]

    def value(self, formula: Formula) -> Statistic:
        return defined(formula(self.totals), _NO_OTHERS)

    def interval(self, formula: Formula, bounds: Bounds) -> Interval | Undefined:
        if self._jackknife is None:
            return Undefined("not computed for so large a crowd")
        return self._jackknife.interval(formula, bounds)

    def stand_in(self) -> StandIn:
        accuracy = partial(ceiling.mean_accuracy, whose=ceiling.JUDGE)
        reviewer = partial(ceiling.mean_accuracy, whose=ceiling.REVIEWER)
        return StandIn(
            accuracy=self.value(accuracy),
            reviewer=self.value(reviewer),
            gap=self.value(ceiling.mean_gap),
            intervals={
                "accuracy": self.interval(accuracy, SHARE),
                "reviewer": self.interval(reviewer, SHARE),
                "gap": self.interval(ceiling.mean_gap, SIGNED),
            },
        )


def leave_one_out(items: RatedItems) -> LeaveOneOut | Undefined:
    if items.anonymous:
        return ANONYMOUS
    alone = _HeldOut(items)
    judges = {name: _HeldOut(items, labels) for name, labels in items.judges.items()}
    instead = {name: each.each(ceiling.JUDGE) for name, each in judges.items()}
    scored = majority(items.ratings.others) != MISSING
    sizes = np.bincount(items.ratings.reviewer[scored], minlength=len(items.reviewers))
    mean = partial(ceiling.mean_accuracy, whose=ceiling.REVIEWER)
    return LeaveOneOut(
        per_human={
            items.reviewers[place]: HeldOut(
                n=int(sizes[place]),
                accuracy=accuracy,
                models_same_reference={name: each[place] for name, each in instead.items()},
            )
            for place, accuracy in enumerate(alone.each(ceiling.REVIEWER))
        },
        mean=alone.value(mean),
        intervals={"mean": alone.interval(mean, SHARE)},
        models={name: each.stand_in() for name, each in judges.items()},
    )


def dawid_skene_check(items: RatedItems) -> DawidSkene | Undefined:
    if items.anonymous or items.is_weighted:
        return ANONYMOUS if items.anonymous else NOT_WEIGHTABLE
    fit = dawid_skene(items.ratings)
    differs = confusion.comparable(fit.labels, items.reference) & (fit.labels != items.reference)

    def accuracy(judge: Integers) -> Floats:
        terms = confusion.tallies(judge, fit.labels, items.ratings.categories, items.cluster)
        return confusion.accuracy(terms.sum(axis=0))

    return DawidSkene(
        counts=_label_counts(items, fit.labels),
        differs_from_resolved_majority=int(differs.sum()),
        converged=fit.converged,
        rounds=fit.rounds,
        model_accuracy={
            name: defined(accuracy(judge), NO_ITEMS) for name, judge in items.judges.items()
        },
    )
