"""Judges against the reference, one at a time and as a pair."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from vvb_core.analysis.agreement.items import ANONYMOUS, RatedItems
from vvb_core.analysis.agreement.results import Contrast, Intervals, Judge, Paired
from vvb_core.stats.agreement import confusion, unseen
from vvb_core.stats.agreement.alt_test import AltTest, alt_test
from vvb_core.stats.agreement.multiplicity import holm
from vvb_core.stats.agreement.paired import mcnemar_p, swap_p, weighted_sign_flip_p
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.clusters import Formula, Resampler
from vvb_core.stats.jackknife import SHARE, SIGNED, Jackknife, share_interval
from vvb_core.stats.undefined import (
    NO_ITEMS,
    ONE_LABEL,
    Floats,
    Integers,
    Mask,
    Statistic,
    Undefined,
    defined,
    divide,
)
from vvb_core.stats.weights import NOT_WEIGHTABLE, all_equal, effective_size, typical_weight

_MOST_JUDGES_PAIRED = 8


def judge(items: RatedItems, labels: Integers, *, intervals: bool = True) -> Judge:
    """One set of labels against the reference, on the items that have both."""
    categories = items.ratings.categories
    terms = confusion.tallies(labels, items.reference, categories, items.cluster, items.weights)
    totals = terms.sum(axis=0)
    counts = confusion.confusion_matrix(labels, items.reference, categories)
    n = int(counts.sum())

    def value(formula: Formula, otherwise: Undefined) -> Statistic:
        return defined(formula(totals), otherwise if n else NO_ITEMS)

    weights = items.observations(confusion.comparable(labels, items.reference))
    found = Judge(
        n=n,
        correct=int(counts.trace()),
        missing=int((items.reference != MISSING).sum()) - n,
        accuracy=value(confusion.accuracy, NO_ITEMS),
        cohen_kappa=value(confusion.cohen_kappa, ONE_LABEL),
        confusion=counts.tolist(),
        intervals=_intervals(terms, weights) if intervals else None,
    )
    if categories != 2:
        return found
    (tn, fp), (fn, tp) = found.confusion
    no, yes = (f"{label} in {n:,} items" for label in items.scale.labels)
    return replace(
        found,
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
        precision=value(confusion.precision, Undefined(f"the judge never says {yes}")),
        recall=value(confusion.recall, Undefined(f"the reference never says {yes}")),
        positive_agreement=value(confusion.positive_agreement, Undefined(f"neither says {yes}")),
        negative_agreement=value(confusion.negative_agreement, Undefined(f"neither says {no}")),
    )


def _intervals(terms: Floats, weights: Floats) -> Intervals:
    categories = terms.shape[-1]
    kinds = unseen.judged_items(categories) * typical_weight(weights)
    jackknife = Jackknife(terms, kinds, observations=len(weights))
    right, scored = confusion.correct(terms), confusion.compared(terms)
    found = {
        "accuracy": share_interval(right, scored, size=effective_size(weights)),
        "cohen_kappa": jackknife.interval(confusion.cohen_kappa, SIGNED),
    }
    if categories == 2:
        found["positive_agreement"] = jackknife.interval(confusion.positive_agreement, SHARE)
        found["negative_agreement"] = jackknife.interval(confusion.negative_agreement, SHARE)
    return found


def tested_judge(items: RatedItems, labels: Integers, epsilon: float) -> Judge:
    """With the Alternative Annotator Test; on a numeric scale, by RMSE as well."""
    found = judge(items, labels)
    if items.anonymous or items.is_weighted:
        why = ANONYMOUS if items.anonymous else NOT_WEIGHTABLE
        return replace(found, alt_test=AltTest.withheld(epsilon, why))
    test = partial(
        alt_test,
        items.ratings,
        labels,
        reviewers=items.reviewers,
        cluster=items.cluster,
        epsilon=epsilon,
    )
    values = items.scale.values
    by_rmse = test(values=values) if values and len(values) > 2 else None
    return replace(found, alt_test=test(), alt_test_rmse=by_rmse)


def baselines(items: RatedItems, epsilon: float) -> dict[str, Judge]:
    """Judges that always give one label, on the items that some real judge answered."""
    if not items.judges:
        return {}
    answered = np.any([labels != MISSING for labels in items.judges.values()], axis=0)
    found = {}
    for label in _baseline_labels(items, answered):
        constant = tested_judge(items, np.where(answered, label, MISSING), epsilon)
        # Its kappa is 0 by construction, and has nothing to be unsure of.
        intervals = {"accuracy": (constant.intervals or {})["accuracy"]}
        found[items.scale.labels[label]] = replace(constant, intervals=intervals)
    return found


def own_baselines(items: RatedItems, epsilon: float) -> dict[str, dict[str, Judge]]:
    """For each judge that answered fewer items than all did together, baselines on its own."""
    answered = {name: labels != MISSING for name, labels in items.judges.items()}
    by_any = np.any(list(answered.values()), axis=0)
    return {
        name: baselines(replace(items, judges={name: items.judges[name]}), epsilon)
        for name, own in answered.items()
        if (own != by_any).any()
    }


def _baseline_labels(items: RatedItems, answered: Mask) -> list[int]:
    """The commonest label; and of two labels the negative one, even where it is the rarer."""
    resolved = answered & (items.reference != MISSING)
    shares = np.bincount(items.reference[resolved], items.weights[resolved], minlength=1)
    commonest = int(shares.argmax())
    return sorted({0, commonest}) if items.ratings.categories == 2 else [commonest]


def between_judges(items: RatedItems, *, intervals: bool = True) -> Judge | None:
    if len(items.judges) < 2:
        return None
    first, second, *_ = items.judges.values()
    return judge(replace(items, reference=second), first, intervals=intervals)


def _shared_tallies(items: RatedItems) -> Floats:
    """Clusters x the first two judges x tallies, on the items that both answered."""
    first, second, *_ = items.judges.values()
    reference = np.where(confusion.comparable(first, second), items.reference, MISSING)
    both = [
        confusion.tallies(each, reference, items.ratings.categories, items.cluster, items.weights)
        for each in (first, second)
    ]
    return np.stack(both, axis=1)


def _difference(formula: Formula, totals: Floats) -> Floats:
    return formula(totals[..., 0, :, :]) - formula(totals[..., 1, :, :])


def paired(
    items: RatedItems, *, tested: bool = True, swaps: Resampler | None = None
) -> Paired | None:
    """The first two judges, on the items that both answered. `swaps` adds kappa and F1."""
    if len(items.judges) < 2:
        return None
    (a, first), (b, second), *_ = items.judges.items()
    kept = confusion.comparable(first, second, items.reference)
    lead = ((first == items.reference).astype(np.int64) - (second == items.reference))[kept]
    cluster, weights = items.cluster[kept], items.weights[kept]
    found = Paired(
        a=a,
        b=b,
        n=len(lead),
        clusters=len(np.unique(cluster)),
        images=None if items.image is None else len(np.unique(items.image[kept])),
        differing_clusters=int(np.count_nonzero(np.bincount(cluster, lead * weights).round(9))),
        only_a_correct=int((lead > 0).sum()),
        only_b_correct=int((lead < 0).sum()),
        difference=defined(divide(lead @ weights, weights.sum()), NO_ITEMS),
    )
    if not tested:
        return found
    if not found.n:
        return replace(
            found, mcnemar_exact_p=NO_ITEMS, cluster_sign_flip_exact_p=NO_ITEMS, interval=NO_ITEMS
        )
    # A focused study asks every item on which the judges differ, so those weigh less than the rest.
    differing = kept & ((first == items.reference) != (second == items.reference))
    differing, observations = differing if lead.any() else kept, items.observations(kept)
    kinds = unseen.paired_items(
        items.ratings.categories,
        same_weight=typical_weight(observations),
        differing_weight=typical_weight(items.observations(differing)),
    )
    terms = _shared_tallies(items)
    jackknife = Jackknife(terms, kinds, observations=len(observations))
    mcnemar = mcnemar_p(found.only_a_correct, found.only_b_correct)
    return replace(
        found,
        mcnemar_exact_p=mcnemar if all_equal(items.weights[differing]) else NOT_WEIGHTABLE,
        cluster_sign_flip_exact_p=weighted_sign_flip_p(lead * weights, cluster),
        interval=jackknife.interval(partial(_difference, confusion.accuracy), SIGNED),
        contrasts=_contrasts(terms, jackknife, swaps) if swaps else None,
    )


def _contrasts(terms: Floats, jackknife: Jackknife, swaps: Resampler) -> dict[str, Contrast]:
    formulas = {"cohen_kappa": (confusion.cohen_kappa, (-2, 2))}
    if terms.shape[-1] == 2:
        formulas["positive_agreement"] = confusion.positive_agreement, (-1, 1)
    swapped = swaps.swapped(terms[:, 0], terms[:, 1])
    found = {}
    for name, (formula, bounds) in formulas.items():
        difference = partial(_difference, formula)
        value = defined(difference(terms.sum(axis=0)), Undefined("a judge's value is undefined"))
        p_value = value if isinstance(value, Undefined) else swap_p(formula, value, swapped)
        found[name] = Contrast(value, jackknife.interval(difference, bounds), p_value)
    return found


def other_pairs(items: RatedItems) -> list[Paired] | None:
    """Every pair of judges but the first, which is the primary comparison."""
    if not 2 < len(items.judges) <= _MOST_JUDGES_PAIRED:
        return None
    _, *rest = combinations(items.judges.items(), 2)
    pairs = (paired(replace(items, judges=dict(two))) for two in rest)
    return with_holm([each for each in pairs if each])


def with_holm(pairs: list[Paired]) -> list[Paired]:
    """The same comparisons, with p adjusted for all those among them that were tested."""
    tested = {
        place: p_value
        for place, each in enumerate(pairs)
        if isinstance(p_value := each.cluster_sign_flip_exact_p, float)
    }
    adjusted = dict(zip(tested, holm(np.array(list(tested.values()))).tolist(), strict=True))
    return [replace(each, holm_p=adjusted.get(place)) for place, each in enumerate(pairs)]
