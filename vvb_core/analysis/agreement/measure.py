"""Everything that can be said of one set of rated items."""

from dataclasses import replace

import numpy as np

from vvb_core.analysis.agreement import judges, reviewers, sentences
from vvb_core.analysis.agreement.items import Grouping, RatedItems
from vvb_core.analysis.agreement.results import Agreement, Part
from vvb_core.errors import InputError
from vvb_core.stats.agreement.multiplicity import holm
from vvb_core.stats.clusters import Resampler

_TESTED_BREAKDOWN = "dimension"
_MOST_PARTS = 200


def measure(items: RatedItems, resampler: Resampler, epsilon: float) -> Agreement:
    if not 0 <= epsilon < 1:
        raise InputError(
            f"Epsilon is {epsilon:g}; it must be at least 0 and below 1. "
            "Use 0.2 for experts, 0.15 for trained reviewers, 0.1 for crowd workers."
        )
    constant = {
        items.scale.labels[label]: np.full(items.ratings.items, label)
        for label in (judges.baseline_labels(items) if items.judges else [])
    }
    models, baselines = (
        {name: judges.tested_judge(items, each, resampler, epsilon) for name, each in kind.items()}
        for kind in (items.judges, constant)
    )
    found = Agreement(
        summary="",
        warnings=[],
        categories=list(items.scale.labels),
        clusters=len(np.unique(items.cluster)),
        humans=reviewers.humans(items, resampler),
        majority=reviewers.majority_counts(items),
        leave_one_out=reviewers.leave_one_out(items, resampler),
        dawid_skene_approximate=reviewers.dawid_skene_check(items),
        models=models,
        baselines=baselines,
        paired=judges.paired(items, resampler, contrasts=True),
        between_models=judges.between_judges(items, resampler),
        reviewer_pairs=reviewers.reviewer_pairs(items),
        by={
            name: breakdown(items, grouping, resampler if name == _TESTED_BREAKDOWN else None)
            for name, grouping in items.groups.items()
            if len(grouping.names) <= _MOST_PARTS
        },
        pilot=judges.pilot(items),
    )
    warnings = list(sentences.warnings(found)) + [
        f"There is no breakdown by {name}, which has more than {_MOST_PARTS} values."
        for name in items.groups
        if name not in found.by
    ]
    return replace(found, summary=sentences.summary(found, items), warnings=warnings)


def part(items: RatedItems, resampler: Resampler | None = None) -> Part:
    """The main figures only. A resampler adds the judges' intervals, and the test between them."""
    return Part(
        clusters=len(np.unique(items.cluster)),
        humans=reviewers.humans(items),
        majority=reviewers.majority_counts(items),
        models={name: judges.judge(items, each, resampler) for name, each in items.judges.items()},
        paired=judges.paired(items, resampler),
        between_models=judges.between_judges(items),
    )


def breakdown(
    items: RatedItems, grouping: Grouping, resampler: Resampler | None = None
) -> dict[str, Part]:
    parts = {
        name: part(items.subset(grouping.of_item == place), resampler)
        for place, name in enumerate(grouping.names)
    }
    tested = {
        name: each.paired
        for name, each in parts.items()
        if each.paired and isinstance(each.paired.cluster_sign_flip_exact_p, float)
    }
    adjusted = holm(np.array([paired.cluster_sign_flip_exact_p for paired in tested.values()]))
    for (name, paired), p_value in zip(tested.items(), adjusted, strict=True):
        parts[name] = replace(parts[name], paired=replace(paired, holm_p=float(p_value)))
    return parts
