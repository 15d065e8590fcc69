"""The rows of the tidy tables, alike for the published results and for any judge.

A `system` is an id and a `dimension` a code. None is undefined, or was not published.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.methods import VoteRule
from vvb_core.stats.intervals import Interval
from vvb_core.stats.noise_floor import Noise
from vvb_core.stats.scores import Counts

IntervalKind = Literal["bootstrap", "korn-graubard"]


@dataclass(frozen=True, kw_only=True)
class Uncertainty:
    interval: Interval | None = None
    """95%, for this cell alone."""
    band: Interval | None = None
    """95% for all the cells of its family at once."""
    family_size: int | None = None
    critical: float | None = None
    """How many standard errors a bootstrap band reaches."""
    interval_kind: IntervalKind | None = None
    band_kind: IntervalKind | None = None
    no_interval_because: str | None = None


@dataclass(frozen=True, kw_only=True)
class Cell:
    system: str
    judge: Judge
    dimension: str

    @property
    def cell(self) -> "Cell":
        return Cell(system=self.system, judge=self.judge, dimension=self.dimension)


@dataclass(frozen=True, kw_only=True)
class Profile(Cell):
    conditions: tuple[Condition, ...]
    """Those whose samples are pooled."""
    counts: Counts
    uncertainty: Uncertainty


@dataclass(frozen=True, kw_only=True)
class Change(Cell):
    """Two scores over the same scenarios."""

    pairs: int
    """The scenarios that are decided on both sides."""
    baseline: Counts
    target: Counts
    change: float | None
    uncertainty: Uncertainty


@dataclass(frozen=True, kw_only=True)
class Shift(Change):
    contrast: Contrast
    noise: Noise | None = None
    """Filled in by `Analysis.shifts_with_noise`."""


@dataclass(frozen=True, kw_only=True)
class Refinement(Change):
    """From the `bare` system to `system`, which rewrites prompts before it."""

    bare: str
    conditions: tuple[Condition, ...]
    pooled: bool


@dataclass(frozen=True, kw_only=True)
class Interaction(Cell):
    """How much more a contrast moves the refined `system` than the `bare` one."""

    bare: str
    contrast: Contrast
    pairs: int
    bare_change: float | None
    refined_change: float | None
    change: float | None
    uncertainty: Uncertainty


@dataclass(frozen=True, kw_only=True)
class Distance:
    system: str
    other: str
    judge: Judge
    dimensions: tuple[str, ...]
    """Those that it is taken over: all that the judge decides."""
    distance: float | None
    interval: Interval | None
    interval_kind: IntervalKind | None


@dataclass(frozen=True, kw_only=True)
class Completeness:
    system: str
    condition: Condition
    scenarios: int
    """That any of the judges was given."""
    complete_samples: int
    """Decided by every judge, on both ends of some dimension."""
    missing_scenarios: int


@dataclass(frozen=True, kw_only=True)
class RuleSensitivity(Cell):
    rule: VoteRule | Literal["alone"]
    verifier: str | None
    """The one who decides, if the rule is `alone`."""
    counts: Counts


@dataclass(frozen=True, kw_only=True)
class SourceSensitivity(Cell):
    subset: Literal["source", "other"]
    """Whether the scenarios were written for this dimension."""
    counts: Counts


@dataclass(frozen=True, kw_only=True)
class Dissent:
    system: str
    judge: Judge
    verifier: str
    votes: int
    yes_votes: int
    split_decisions: int
    lone_yes: int
    lone_no: int


def tabulate(
    rows: Iterable[object], names: Mapping[str, str]
) -> tuple[list[str], list[list[object]]]:
    """Rows of one kind as a header and cells, with nested values spread over columns.

    `names` has each system's display name.
    """
    records = [dict(_flattened(row, names)) for row in rows]
    header = sorted(records[0], key=_REMARKS.__contains__) if records else []
    return header, [[each[name] for name in header] for each in records]


# These stand after the figures.
_REMARKS = frozenset(
    {"system_name", "other_name", "bare_name", "judge", "judge_title", "dimensions"}
    | {"interval_kind", "band_kind", "no_interval_because"}
    | {"below_threshold_if_no_effect", "sizes_if_no_effect"}
)


def _flattened(row: object, names: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    for field in fields(row) if is_dataclass(row) else ():
        name, value = field.name, getattr(row, field.name)
        if name in ("system", "other", "bare"):
            yield from {name: value, f"{name}_name": names[value]}.items()
        elif isinstance(value, Uncertainty):
            yield from _flattened(value, names)
        else:
            yield from _columns(name, value).items()


def _columns(name: str, value: Any) -> dict[str, object]:
    if name in ("interval", "band"):
        return {f"{name}_low": value and value.low, f"{name}_high": value and value.high}
    if name in ("conditions", "dimensions"):
        return {name: " ".join(each if isinstance(each, str) else each.key for each in value)}
    if name == "noise":
        return {
            "below_threshold_if_no_effect": value and value.below_threshold,
            "sizes_if_no_effect": value and " ".join(f"{size:.4g}" for size in value.sizes),
        }
    if isinstance(value, Judge):
        return {"method": value.method, "judge": value.name, "judge_title": value.title}
    if isinstance(value, Counts):
        prefix = "" if name == "counts" else f"{name}_"
        parts = (*Counts._fields, "samples", "score", "coverage")
        return {prefix + part: getattr(value, part) for part in parts}
    if isinstance(value, Contrast):
        return {"contrast": value.key, "factor": value.factor}
    return {name: value.key if isinstance(value, Condition) else value}
