"""Judges against the reference, one at a time and as a pair."""

from dataclasses import replace
from functools import partial

import numpy as np

from vvb_core.analysis.agreement.items import RatedItems
from vvb_core.analysis.agreement.results import Contrast, Intervals, Judge, Paired
from vvb_core.stats.agreement import confusion
from vvb_core.stats.agreement.alt_test import alt_test
from vvb_core.stats.agreement.paired import mcnemar_p, sign_flip_p, swap_p
from vvb_core.stats.agreement.planning import Pilot, pilot_of
from vvb_core.stats.agreement.ratings import MISSING
from vvb_core.stats.clusters import Draws, Formula, Resampler
from vvb_core.stats.undefined import (
    NO_ITEMS,
    ONE_LABEL,
    Floats,
    Integers,
    Statistic,
    Undefined,
    defined,
    divide,
)

_ANY_SCALE: dict[str, Formula] = {
    "accuracy": confusion.accuracy,
    "cohen_kappa": confusion.cohen_kappa,
}
_TWO_LABELS: dict[str, Formula] = {
    "precision": confusion.precision,
    "recall": confusion.recall,
    "positive_agreement": confusion.positive_agreement,
    "negative_agreement": confusion.negative_agreement,
}


def judge(items: RatedItems, labels: Integers, resampler: Resampler | None = None) -> Judge:
    categories = items.ratings.categories
    terms = confusion.tallies(labels, items.reference, categories, items.cluster)
    totals = terms.sum(axis=0)
    n = int(confusion.compared(totals))
    formulas = _ANY_SCALE | _TWO_LABELS if categories == 2 else _ANY_SCALE

    def value(name: str, otherwise: Undefined) -> Statistic:
        return defined(formulas[name](totals), otherwise if n else NO_ITEMS)

    draws = resampler.resample(terms) if resampler else None
    found = Judge(
        n=n,
        correct=int(confusion.correct(totals)),
        missing=int((items.reference != MISSING).sum()) - n,
        accuracy=value("accuracy", NO_ITEMS),
        cohen_kappa=value("cohen_kappa", ONE_LABEL),
        confusion=confusion.confusion_matrix(labels, items.reference, categories).tolist(),
        intervals=_intervals(draws, formulas) if draws else None,
    )
    if categories != 2:
        return found
    (tn, fp), (fn, tp) = found.confusion
    negative, positive = (f"{label} in {n:,} items" for label in items.scale.labels)
    return replace(
        found,
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
        precision=value("precision", Undefined(f"the judge never says {positive}")),
        recall=value("recall", Undefined(f"the reference never says {positive}")),
        positive_agreement=value("positive_agreement", Undefined(f"neither says {positive}")),
        negative_agreement=value("negative_agreement", Undefined(f"neither says {negative}")),
    )


def _intervals(draws: Draws, formulas: dict[str, Formula]) -> Intervals:
    headline = (name for name in formulas if name not in ("precision", "recall"))
    return {name: draws.interval(formulas[name]) for name in headline}


def tested_judge(
    items: RatedItems, labels: Integers, resampler: Resampler, epsilon: float
) -> Judge:
    """With the Alternative Annotator Test; on a numeric scale, by RMSE as well."""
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
    return replace(judge(items, labels, resampler), alt_test=test(), alt_test_rmse=by_rmse)


def baseline_labels(items: RatedItems) -> list[int]:
    """The commonest label; and of two labels the negative one, even where it is the rarer."""
    resolved = items.reference[items.reference != MISSING]
    commonest = int(np.bincount(resolved, minlength=1).argmax())
    return sorted({0, commonest}) if items.ratings.categories == 2 else [commonest]


def between_judges(items: RatedItems, resampler: Resampler | None = None) -> Judge | None:
    if len(items.judges) < 2:
        return None
    first, second, *_ = items.judges.values()
    return judge(replace(items, reference=second), first, resampler)


def _shared_tallies(items: RatedItems, cluster: Integers) -> Floats:
    """Clusters x the first two judges x tallies, on the items that both answered."""
    first, second, *_ = items.judges.values()
    reference = np.where(confusion.comparable(first, second), items.reference, MISSING)
    categories = items.ratings.categories
    both = [confusion.tallies(each, reference, categories, cluster) for each in (first, second)]
    return np.stack(both, axis=1)


def _difference(formula: Formula, totals: Floats) -> Floats:
    return formula(totals[..., 0, :, :]) - formula(totals[..., 1, :, :])


def paired(
    items: RatedItems, resampler: Resampler | None = None, *, contrasts: bool = False
) -> Paired | None:
    """The first two judges. Without a resampler it is descriptive: no test and no interval."""
    if len(items.judges) < 2:
        return None
    (a, first), (b, second), *_ = items.judges.items()
    kept = confusion.comparable(first, second, items.reference)
    lead = ((first == items.reference).astype(np.int64) - (second == items.reference))[kept]
    by_cluster = np.bincount(items.cluster[kept], lead).astype(np.int64)
    found = Paired(
        a=a,
        b=b,
        n=len(lead),
        clusters=len(np.unique(items.cluster[kept])),
        images=None if items.image is None else len(np.unique(items.image[kept])),
        differing_clusters=int(np.count_nonzero(by_cluster)),
        only_a_correct=int((lead > 0).sum()),
        only_b_correct=int((lead < 0).sum()),
        difference=defined(divide(lead.sum(), len(lead)), NO_ITEMS),
    )
    if resampler is None:
        return found
    terms = _shared_tallies(items, items.cluster)
    draws, difference = resampler.resample(terms), partial(_difference, confusion.accuracy)
    mcnemar = mcnemar_p(found.only_a_correct, found.only_b_correct)
    return replace(
        found,
        mcnemar_exact_p=mcnemar if found.n else NO_ITEMS,
        cluster_sign_flip_exact_p=sign_flip_p(by_cluster) if found.n else NO_ITEMS,
        cluster_bootstrap_percentile_95_approximate=draws.interval(difference, expanded=False),
        cluster_bootstrap_expanded_95_approximate=draws.interval(difference),
        contrasts=_contrasts(terms, resampler) if contrasts and found.n else None,
    )


def _contrasts(terms: Floats, resampler: Resampler) -> dict[str, Contrast]:
    formulas: dict[str, Formula] = {"cohen_kappa": confusion.cohen_kappa}
    if terms.shape[-1] == 2:
        formulas["positive_agreement"] = confusion.positive_agreement
    draws, swapped = resampler.resample(terms), resampler.swapped(terms[:, 0], terms[:, 1])
    found = {}
    for name, formula in formulas.items():
        difference = partial(_difference, formula)
        value = defined(difference(terms.sum(axis=0)), Undefined("a judge's value is undefined"))
        p_value = value if isinstance(value, Undefined) else swap_p(formula, value, swapped)
        found[name] = Contrast(value, draws.interval(difference), p_value)
    return found


def pilot(items: RatedItems) -> Pilot | None:
    """By image where images are known, since a new study draws one from each scenario."""
    if len(items.judges) < 2:
        return None
    terms = _shared_tallies(items, items.cluster if items.image is None else items.image)
    right = confusion.correct(terms)
    return pilot_of(right[:, 0], right[:, 1], confusion.compared(terms[:, 0]))
