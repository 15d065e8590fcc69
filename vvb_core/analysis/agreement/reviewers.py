"""The reviewers among themselves."""

from functools import partial
from itertools import combinations

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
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
from vvb_core.stats.agreement import ceiling, confusion, reviewers
from vvb_core.stats.agreement.alpha import (
    Level,
    alpha_of_coincidences,
    coincidence_terms,
    krippendorff_alpha,
)
from vvb_core.stats.agreement.dawid_skene import dawid_skene
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.clusters import Formula, Interval, Resampler, cluster_sums
from vvb_core.stats.undefined import (
    NO_ITEMS,
    NO_PAIRS,
    ONE_LABEL,
    Floats,
    Integers,
    Undefined,
    defined,
)

MOST_REVIEWERS_COMPARED = 100
_MOST_LABELS_RESAMPLED = 30
_MOST_HELD_OUT_TERMS = 5_000_000
_NO_OTHERS = Undefined("no item has a majority among two or more other reviewers")
_COEFFICIENTS = {
    "pairwise_agreement": reviewers.pairwise_agreement,
    "fleiss_kappa": reviewers.fleiss_kappa,
    "gwet_ac1": reviewers.gwet_ac1,
}


def humans(items: RatedItems, resampler: Resampler | None = None) -> Humans:
    counts, labels = items.ratings.counts, items.scale.labels
    sizes, how_many = np.unique(counts.sum(axis=1)[counts.any(axis=1)], return_counts=True)
    terms = reviewers.reviewer_terms(counts)
    totals = terms.sum(axis=0)
    paired = bool((sizes >= 2).any())
    found = {
        name: defined(formula(totals), ONE_LABEL if paired else NO_PAIRS)
        for name, formula in _COEFFICIENTS.items()
    }
    alphas = {
        level: krippendorff_alpha(counts, level, items.scale.values) for level in _levels(items)
    }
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
        intervals=_intervals(items, terms, resampler) if resampler else None,
    )


def _by_label(
    labels: tuple[str, ...], values: Floats, otherwise: Undefined
) -> dict[str, float | Undefined]:
    return {label: defined(value, otherwise) for label, value in zip(labels, values, strict=True)}


def _levels(items: RatedItems) -> list[Level]:
    if items.scale.values:
        return ["nominal", "ordinal", "interval"]
    return ["nominal", "ordinal"] if items.scale.ordered else ["nominal"]


def _intervals(items: RatedItems, terms: Floats, resampler: Resampler) -> Intervals:
    draws = resampler.resample(cluster_sums(terms, items.cluster))
    intervals = {name: draws.interval(formula) for name, formula in _COEFFICIENTS.items()}
    if items.ratings.categories > _MOST_LABELS_RESAMPLED:
        too_many = Undefined(f"not computed for more than {_MOST_LABELS_RESAMPLED} labels")
        return intervals | {f"alpha_{level}": too_many for level in _levels(items)}
    draws = resampler.resample(cluster_sums(coincidence_terms(items.ratings.counts), items.cluster))
    for level in _levels(items):
        formula = partial(alpha_of_coincidences, level=level, values=items.scale.values)
        intervals[f"alpha_{level}"] = draws.interval(formula)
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
    if len(items.reviewers) > MOST_REVIEWERS_COMPARED:
        return None
    totals = confusion.pair_tallies(items.ratings)
    shared, agreement = confusion.compared(totals), confusion.accuracy(totals)
    kappa = confusion.cohen_kappa(totals)
    return [
        ReviewerPair(
            items.reviewers[a],
            items.reviewers[b],
            int(shared[a, b]),
            defined(agreement[a, b], NO_ITEMS),
            defined(kappa[a, b], ONE_LABEL),
        )
        for a, b in combinations(range(len(items.reviewers)), 2)
        if shared[a, b]
    ]


def leave_one_out(items: RatedItems, resampler: Resampler) -> LeaveOneOut:
    crowd = len(items.reviewers)
    resampled = (
        crowd <= MOST_REVIEWERS_COMPARED
        and crowd * int(items.cluster.max(initial=0)) <= _MOST_HELD_OUT_TERMS
    )
    cluster = items.cluster if resampled else np.zeros_like(items.cluster)
    terms = ceiling.held_out_terms(items.ratings, list(items.judges.values()), cluster)
    totals, draws = terms.sum(axis=0), resampler.resample(terms) if resampled else None

    def interval(formula: Formula) -> Interval | Undefined:
        return draws.interval(formula) if draws else Undefined("not computed for so large a crowd")

    def stand_in(place: int) -> StandIn:
        accuracy = partial(ceiling.mean_accuracy, place=place)
        gap = partial(ceiling.mean_gap, place=place)
        return StandIn(
            defined(accuracy(totals), _NO_OTHERS),
            defined(gap(totals), _NO_OTHERS),
            {"accuracy": interval(accuracy), "gap": interval(gap)},
        )

    per_human = {}
    for name, own in zip(items.reviewers, totals, strict=True):
        first, *rest = (defined(value, _NO_OTHERS) for value in ceiling.held_out_accuracy(own))
        per_human[name] = HeldOut(int(own[0, 1]), first, dict(zip(items.judges, rest, strict=True)))
    mean = partial(ceiling.mean_accuracy, place=0)
    return LeaveOneOut(
        per_human=per_human,
        mean=defined(mean(totals), _NO_OTHERS),
        intervals={"mean": interval(mean)},
        models={name: stand_in(place) for place, name in enumerate(items.judges, start=1)},
    )


def dawid_skene_check(items: RatedItems) -> DawidSkene:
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
