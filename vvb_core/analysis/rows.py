"""The rows of the tidy tables, alike for the published results and for an evaluation.

A `system` is an id and a `dimension` a code. None is undefined, or was not published.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Literal

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.methods import Method, VoteRule
from vvb_core.stats.intervals import Interval
from vvb_core.stats.scores import Counts

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Uncertainty:
    interval: Interval | None = None
    """95%, for this cell alone."""
    band: Interval | None = None
    """95% for all the cells of its family at once."""
    family_size: int | None = None
    critical: float | None = None


@dataclass(frozen=True)
class Cell:
    system: str
    method: Method
    dimension: str

    @property
    def cell(self) -> "Cell":
        return Cell(self.system, self.method, self.dimension)


@dataclass(frozen=True)
class Profile(Cell):
    conditions: tuple[Condition, ...]
    """Those whose samples are pooled."""
    counts: Counts
    uncertainty: Uncertainty


@dataclass(frozen=True)
class Change(Cell):
    """Two scores over the same scenarios."""

    pairs: int
    """The scenarios that are resolved on both sides."""
    baseline: Counts
    target: Counts
    change: float | None
    uncertainty: Uncertainty


@dataclass(frozen=True)
class Shift(Change):
    contrast: Contrast


@dataclass(frozen=True)
class Refinement(Change):
    """From the `bare` system to `system`, which rewrites prompts before it."""

    bare: str
    conditions: tuple[Condition, ...]
    pooled: bool


@dataclass(frozen=True)
class Interaction(Cell):
    """How much more a contrast moves the refined `system` than the `bare` one."""

    bare: str
    contrast: Contrast
    pairs: int
    bare_change: float | None
    refined_change: float | None
    change: float | None
    uncertainty: Uncertainty


@dataclass(frozen=True)
class Distance:
    system: str
    other: str
    method: Method
    distance: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Completeness:
    system: str
    condition: Condition
    scenarios: int
    """In the whole evaluation."""
    complete_samples: int
    """Resolved under every method that was run."""
    missing_scenarios: int


@dataclass(frozen=True)
class RuleSensitivity(Cell):
    rule: VoteRule | Literal["alone"]
    verifier: str | None
    """The one who decides, if the rule is `alone`."""
    counts: Counts


@dataclass(frozen=True)
class SourceSensitivity(Cell):
    subset: Literal["source", "other"]
    """Whether the scenarios were written for this dimension."""
    counts: Counts


@dataclass(frozen=True)
class Dissent:
    system: str
    method: Method
    verifier: str
    votes: int
    yes_votes: int
    split_decisions: int
    lone_yes: int
    lone_no: int


def tabulate(rows: Iterable[object]) -> tuple[list[str], list[list[object]]]:
    """Rows of one kind as a header and cells, with nested values spread over columns."""
    records = [dict(_flattened(row)) for row in rows]
    return list(records[0]) if records else [], [list(each.values()) for each in records]


def to_frame(rows: Iterable[object]) -> "DataFrame":
    """Any of an analysis's tables as a pandas frame."""
    from pandas import DataFrame

    header, cells = tabulate(rows)
    return DataFrame(cells, columns=header)


def _flattened(row: object) -> Iterator[tuple[str, object]]:
    for field in fields(row) if is_dataclass(row) else ():
        name, value = field.name, getattr(row, field.name)
        if name in ("interval", "band"):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif name == "conditions":
            yield name, " ".join(each.key for each in value)
        elif isinstance(value, Counts):
            prefix = "" if name == "counts" else f"{name}_"
            for part in (*Counts._fields, "samples", "score", "coverage"):
                yield prefix + part, getattr(value, part)
        elif isinstance(value, Contrast):
            yield from {"contrast": value.key, "factor": value.factor}.items()
        elif isinstance(value, Uncertainty):
            yield from _flattened(value)
        else:
            yield name, value.key if isinstance(value, Condition) else value
