"""What an agreement analysis finds. Field names are the keys of the JSON, and so are public.

None means that a field does not apply; `Undefined`, that it applies and has no value.
"""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from vvb_core.analysis.agreement.pilots import Pilot
from vvb_core.stats.agreement.alt_test import AltTest
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Statistic, Undefined

Intervals = dict[str, Interval | Undefined]

_MOST_ORDINAL_LABELS = 11
"""A scale from 0 to 10 is still a ranking; finer numbers are measurements."""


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

    @property
    def fitting_alpha(self) -> tuple[str, Statistic]:
        """The level of measurement that fits the scale, and alpha at that level."""
        labels = len(self.prevalence)
        if self.alpha_interval is not None and labels > _MOST_ORDINAL_LABELS:
            return "interval", self.alpha_interval
        if self.alpha_ordinal is not None and labels > 2:
            return "ordinal", self.alpha_ordinal
        return "nominal", self.alpha_nominal


@dataclass(frozen=True)
class Majority:
    counts: dict[str, int]
    unresolved: int
    tied: int
    incomplete: int
    """Unresolved for want of ratings."""


@dataclass(frozen=True)
class Judge:
    """Counts are of the items as asked. Shares and coefficients are weighted, if items are."""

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
    interval: Interval | Undefined | None = field(
        default=None,
        metadata={
            "also": (
                "cluster_bootstrap_expanded_95_approximate",
                "cluster_bootstrap_percentile_95_approximate",
            )
        },
    )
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
    reviewer: Statistic
    """The reviewers' own accuracy, on the items that this judge answered."""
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
class Group:
    reviewers: list[str]
    humans: Humans
    majority: Majority
    models: dict[str, Judge]
    """Against this group's majority."""


@dataclass(frozen=True)
class Closeness:
    """How often one judge matches a single reviewer of group a, and of group b."""

    with_a: Statistic
    with_b: Statistic
    permutation_p: Statistic


@dataclass(frozen=True)
class GroupPair:
    a: str
    b: str
    n: int
    pairwise_agreement: Statistic
    """Between a reviewer of one group and a reviewer of the other."""
    kappa_x: Statistic
    within_less_between: Statistic
    permutation_p: Statistic
    smallest_p: float
    """The least that groups of these sizes can give."""
    intervals: Intervals
    models: dict[str, Closeness]
    holm_p: Statistic | None = None


@dataclass(frozen=True)
class Agreement:
    summary: str
    verdicts: list[str]
    """Whether each judge could stand in for a reviewer, and whether groups differ."""
    warnings: list[str]
    titles: dict[str, str]
    """What people read for each judge's name."""
    weighted: bool
    categories: list[str]
    clusters: int
    humans: Humans
    majority: Majority
    leave_one_out: LeaveOneOut | Undefined
    dawid_skene_approximate: DawidSkene | Undefined
    models: dict[str, Judge]
    baselines: dict[str, Judge]
    """Judges that always give one label, by that label."""
    paired: Paired | None
    other_pairs: list[Paired] | None
    """With three or more judges, every pair but the first."""
    between_models: Judge | None
    """The first model, with the second as its reference."""
    reviewer_pairs: list[ReviewerPair] | None
    by: dict[str, dict[str, Part]]
    pilot: Pilot | None
    groups: dict[str, Group] | None
    group_pairs: list[GroupPair] | None


def as_json(result: Any) -> dict[str, Any]:
    """An undefined value is null and an interval is [low, high].

    The reason for each null stands beside it, in `undefined`, under the same key.
    """
    reasons: dict[str, str] = {}

    def plain(value: Any, path: str) -> Any:
        if isinstance(value, Undefined):
            reasons[path] = value.reason
            return None
        if isinstance(value, Interval):
            return [value.low, value.high]
        if isinstance(value, dict):
            return {key: plain(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item, path) for item in value]
        return as_json(value) if is_dataclass(value) else value

    converted = {
        key: plain(value, key)
        for each in fields(result)
        if (value := getattr(result, each.name)) is not None
        for key in (each.name, *each.metadata.get("also", ()))
    }
    return converted | ({"undefined": reasons} if reasons else {})
