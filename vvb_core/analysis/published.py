"""The paper's own counts and intervals, in the shapes of an evaluation's analysis."""

import csv
from collections.abc import Sequence
from functools import cache

from vvb_core.analysis.base import NO_REPLICATES, Analysis, Pool, Scores, Source
from vvb_core.analysis.rows import Profile, Refinement, Shift, Uncertainty
from vvb_core.benchmark.conditions import SHARED_CONDITIONS, Condition
from vvb_core.benchmark.contrasts import Contrast, in_order
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.benchmark.systems import PAPER_SYSTEMS
from vvb_core.errors import InputError
from vvb_core.formats.release import METHOD_BY_KEY, STATE_KEYS
from vvb_core.resources import DATA
from vvb_core.stats.intervals import Interval
from vvb_core.stats.scores import Counts, score_change

_Record = dict[str, str]


@cache
def published_analysis() -> "PublishedAnalysis":
    """The results of Lyu et al. (2026). Scores and changes are worked out from their counts."""
    return PublishedAnalysis()


class PublishedAnalysis(Analysis):
    def __init__(self) -> None:
        self.source = Source("published")
        self.systems = dict(PAPER_SYSTEMS)
        self.neighbours = list(PAPER_SYSTEMS)
        self.methods = METHODS
        self.caveats = [
            "The published results are counts only: there are no images or votes to open."
        ]
        self._profiles = [_profile(record) for record in _records("profiles.csv")]
        self._shifts: dict[Contrast, list[Shift]] = {}
        shifts = map(_shift, _records("paired_effects.csv"))
        for shift in sorted(shifts, key=lambda each: list(self.systems).index(each.system)):
            self._shifts.setdefault(shift.contrast, []).append(shift)

    def conditions_of(self, system: str) -> tuple[Condition, ...]:
        return SHARED_CONDITIONS

    def contrasts_of(self, system: str) -> list[Contrast]:
        shifts = self._shifts.items()
        return in_order(key for key, rows in shifts if any(row.system == system for row in rows))

    def profiles(self, pool: Pool | None = None) -> list[Profile]:
        pool = self.pool() if pool is None else pool
        for conditions in pool.values():
            _require_shared_six(conditions)
        return [row for row in self._profiles if row.system in pool]

    def shifts(self, contrast: Contrast) -> list[Shift]:
        return list(self._shifts.get(contrast, ()))

    def refinements(self) -> list[Refinement]:
        """Pooled only, and without intervals. The profiles give it: these systems lack no image."""
        counts = {(row.system, row.method, row.dimension): row.counts for row in self._profiles}
        return [
            Refinement(
                row.system,
                row.method,
                row.dimension,
                pairs=row.counts.samples // len(row.conditions),
                baseline=counts[bare, row.method, row.dimension],
                target=row.counts,
                change=score_change(counts[bare, row.method, row.dimension], row.counts),
                uncertainty=Uncertainty(),
                bare=bare,
                conditions=row.conditions,
                pooled=True,
            )
            for bare, refined in self.refinement_pairs
            for row in self._profiles
            if row.system == refined
        ]

    def _pooled_scores(
        self, system: str, method: Method, conditions: Sequence[Condition]
    ) -> Scores:
        rows = self.profiles({system: tuple(conditions)})
        return Scores([row.counts for row in rows if row.method == method], NO_REPLICATES)


def _require_shared_six(conditions: Sequence[Condition]) -> None:
    if set(conditions) != set(SHARED_CONDITIONS):
        raise InputError(
            "The published profiles pool the six shared conditions, and cannot be taken apart. "
            "For other conditions, import the authors' votes.json.gz."
        )


def _records(name: str) -> list[_Record]:
    with (DATA / "published" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _counts(record: _Record, prefix: str = "") -> Counts:
    return Counts(**{state: int(record[prefix + key]) for state, key in STATE_KEYS.items()})


def _interval(record: _Record, name: str) -> Interval | None:
    low, high = record.get(f"{name}_low"), record.get(f"{name}_high")
    return Interval(float(low), float(high)) if low and high else None


def _uncertainty(record: _Record) -> Uncertainty:
    return Uncertainty(_interval(record, "ci"), _interval(record, "sim"))


def _cell(record: _Record) -> tuple[str, Method, str]:
    return record["model"], METHOD_BY_KEY[record["method"]], record["dimension"]


def _profile(record: _Record) -> Profile:
    return Profile(*_cell(record), SHARED_CONDITIONS, _counts(record), _uncertainty(record))


def _shift(record: _Record) -> Shift:
    fixed, ends = record["fixed"], (record["baseline"], record["target"])
    by_language = record["family"] == "language"
    conditions = [Condition(end, fixed) if by_language else Condition(fixed, end) for end in ends]
    baseline, target = _counts(record, "baseline_"), _counts(record, "target_")
    return Shift(
        *_cell(record),
        pairs=int(record["n_pairs"]),
        baseline=baseline,
        target=target,
        change=score_change(baseline, target),
        uncertainty=_uncertainty(record),
        contrast=Contrast(*conditions),
    )
