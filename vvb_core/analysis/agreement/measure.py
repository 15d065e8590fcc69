"""Everything that can be said of one set of rated items."""

from dataclasses import replace

import numpy as np

from vvb_core.analysis.agreement import groups, judges, reviewers, sentences
from vvb_core.analysis.agreement.items import Grouping, RatedItems
from vvb_core.analysis.agreement.pilots import pilot
from vvb_core.analysis.agreement.results import Agreement, Part
from vvb_core.errors import InputError
from vvb_core.stats.clusters import Resampler

_TESTED_BREAKDOWN = "dimension"
_MOST_PARTS = 200


def measure(items: RatedItems, resampler: Resampler, epsilon: float) -> Agreement:
    if not 0 <= epsilon < 1:
        raise InputError(
            f"Epsilon is {epsilon:g}; it must be at least 0 and below 1. "
            "Use 0.2 for experts, 0.15 for trained reviewers, 0.1 for crowd workers."
        )
    found = Agreement(
        summary="",
        verdicts=[],
        warnings=[],
        titles={name: items.title(name) for name in items.judges},
        weighted=items.is_weighted,
        categories=list(items.scale.labels),
        clusters=len(np.unique(items.cluster)),
        humans=reviewers.humans(items),
        majority=reviewers.majority_counts(items),
        leave_one_out=reviewers.leave_one_out(items),
        dawid_skene_approximate=reviewers.dawid_skene_check(items),
        models={
            name: judges.tested_judge(items, labels, epsilon)
            for name, labels in items.judges.items()
        },
        baselines=judges.baselines(items, epsilon),
        paired=judges.paired(items, swaps=resampler),
        other_pairs=judges.other_pairs(items),
        between_models=judges.between_judges(items),
        reviewer_pairs=reviewers.reviewer_pairs(items),
        by={
            name: breakdown(items, grouping, tested=name == _TESTED_BREAKDOWN)
            for name, grouping in items.groups.items()
            if len(grouping.names) <= _MOST_PARTS
        },
        pilot=pilot(items),
        groups=groups.each_group(items),
        group_pairs=groups.group_pairs(items, resampler),
    )
    warnings = list(sentences.warnings(found, items)) + [
        f"There is no breakdown by {name}, which has more than {_MOST_PARTS} values."
        for name in items.groups
        if name not in found.by
    ]
    stand_in = sentences.stand_in_verdicts(found, judges.own_baselines(items, epsilon))
    return replace(
        found,
        summary=sentences.summary(found),
        verdicts=[*stand_in, *sentences.group_verdicts(found)],
        warnings=warnings,
    )


def part(items: RatedItems, *, tested: bool = True) -> Part:
    """The main figures only. `tested` adds the test, and intervals for whoever leads."""
    return Part(
        clusters=len(np.unique(items.cluster)),
        humans=reviewers.humans(items, intervals=tested and not items.judges),
        majority=reviewers.majority_counts(items),
        models={
            name: judges.judge(items, labels, intervals=tested)
            for name, labels in items.judges.items()
        },
        paired=judges.paired(items, tested=tested),
        between_models=judges.between_judges(items, intervals=False),
    )


def breakdown(items: RatedItems, grouping: Grouping, *, tested: bool = False) -> dict[str, Part]:
    """A part for each value that some item has."""
    parts = {
        name: part(items.subset(within), tested=tested)
        for place, name in enumerate(grouping.names)
        if (within := grouping.of_item == place).any()
    }
    pairs = {name: each.paired for name, each in parts.items() if each.paired and each.paired.n}
    for name, adjusted in zip(pairs, judges.with_holm(list(pairs.values())), strict=True):
        parts[name] = replace(parts[name], paired=adjusted)
    return parts
