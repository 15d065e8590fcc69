"""What an agreement analysis finds. Field names are the keys of the JSON, and so are public.

None means that a field does not apply; `Undefined`, that it applies and has no value.
"""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from vvb_core.stats.agreement.alt_test import AltTest
from vvb_core.stats.agreement.planning import Pilot
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Statistic, Undefined

Intervals = dict[str, Interval | Undefined]


@dataclass(frozen=True)
class ReviewerPair:
    a: str
    b: str
    n: int
    agreement: Statistic
    cohen_kappa: Statistic


@dataclass(frozen=True)
class Humans:
    items: int
    ratings: int
    ratings_per_item: dict[str, int]
    pairwise_agreement: Statistic
    alpha_nominal: Statistic
    alpha_ordinal: Statistic | None
    alpha_interval: Statistic | None
    fleiss_kappa: Statistic
    fleiss_generalised: bool
    gwet_ac1: Statistic
    specific_agreement: dict[str, Statistic]
    prevalence: dict[str, Statistic]
    intervals: Intervals | None


@dataclass(frozen=True)
class Majority:
    counts: dict[str, int]
    unresolved: int
    tied: int
    incomplete: int
    """Unresolved for want of ratings."""


@dataclass(frozen=True)
class Judge:
    n: int
    correct: int
    missing: int
    """Items with a reference and no answer from this judge."""
    accuracy: Statistic
    cohen_kappa: Statistic
    confusion: list[list[int]]
    """Rows are the reference's labels, columns the judge's."""
    tp: int | None = None
    fp: int | None = None
    fn: int | None = None
    tn: int | None = None
    precision: Statistic | None = None
    recall: Statistic | None = None
    positive_agreement: Statistic | None = None
    negative_agreement: Statistic | None = None
    intervals: Intervals | None = None
    alt_test: AltTest | None = None
    alt_test_rmse: AltTest | None = None


@dataclass(frozen=True)
class Contrast:
    """Judge a less judge b, on a statistic that does not add up over clusters."""

    difference: Statistic
    interval: Interval | Undefined
    cluster_swap_p: Statistic


@dataclass(frozen=True)
class Paired:
    a: str
    b: str
    n: int
    clusters: int
    images: int | None
    differing_clusters: int
    only_a_correct: int
    only_b_correct: int
    difference: Statistic
    """The accuracy of a less that of b."""
    mcnemar_exact_p: Statistic | None = None
    cluster_sign_flip_exact_p: Statistic | None = None
    holm_p: Statistic | None = None
    cluster_bootstrap_percentile_95_approximate: Interval | Undefined | None = None
    cluster_bootstrap_expanded_95_approximate: Interval | Undefined | None = None
    contrasts: dict[str, Contrast] | None = None


@dataclass(frozen=True)
class HeldOut:
    n: int
    accuracy: Statistic
    models_same_reference: dict[str, Statistic]


@dataclass(frozen=True)
class StandIn:
    """A judge in the place of each reviewer, on average."""

    accuracy: Statistic
    gap: Statistic
    intervals: Intervals


@dataclass(frozen=True)
class LeaveOneOut:
    per_human: dict[str, HeldOut]
    mean: Statistic
    intervals: Intervals
    models: dict[str, StandIn]


@dataclass(frozen=True)
class DawidSkene:
    counts: dict[str, int]
    differs_from_resolved_majority: int
    converged: bool
    rounds: int
    model_accuracy: dict[str, Statistic]


@dataclass(frozen=True)
class Part:
    """The figures of one dimension, orientation, system or condition."""

    clusters: int
    humans: Humans
    majority: Majority
    models: dict[str, Judge]
    paired: Paired | None
    between_models: Judge | None


@dataclass(frozen=True)
class Agreement:
    summary: str
    warnings: list[str]
    categories: list[str]
    clusters: int
    humans: Humans
    majority: Majority
    leave_one_out: LeaveOneOut
    dawid_skene_approximate: DawidSkene
    models: dict[str, Judge]
    baselines: dict[str, Judge]
    """Judges that always give one label, by that label."""
    paired: Paired | None
    between_models: Judge | None
    """The first model, with the second as its reference."""
    reviewer_pairs: list[ReviewerPair] | None
    by: dict[str, dict[str, Part]]
    pilot: Pilot | None


def as_json(result: Any) -> dict[str, Any]:
    """An undefined value is null and an interval is [low, high].

    Reasons and caveats stand beside them, in `undefined` and `caveats`, under the same key.
    """
    remarks: dict[str, dict[str, str]] = {"undefined": {}, "caveats": {}}

    def plain(value: Any, path: str) -> Any:
        if isinstance(value, Undefined):
            remarks["undefined"][path] = value.reason
            return None
        if isinstance(value, Interval):
            if value.caveat:
                remarks["caveats"][path] = value.caveat
            return [value.low, value.high]
        if isinstance(value, dict):
            return {key: plain(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item, path) for item in value]
        return as_json(value) if is_dataclass(value) else value

    values = ((each.name, getattr(result, each.name)) for each in fields(result))
    converted = {name: plain(value, name) for name, value in values if value is not None}
    return converted | {name: found for name, found in remarks.items() if found}
