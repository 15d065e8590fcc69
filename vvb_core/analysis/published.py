"""The paper's own counts and intervals, in the shapes of any other analysis."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from vvb_core.analysis.base import Analysis, Pool, Source
from vvb_core.analysis.rows import Distance, Profile, Refinement, Shift, Uncertainty
from vvb_core.benchmark.conditions import SHARED_CONDITIONS, Condition
from vvb_core.benchmark.contrasts import Contrast, in_order
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS, METHODS
from vvb_core.benchmark.systems import PAPER_SYSTEMS
from vvb_core.errors import InputError
from vvb_core.formats.release import METHOD_BY_KEY, STATE_KEYS
from vvb_core.resources import DATA
from vvb_core.stats.distances import profile_distance
from vvb_core.stats.intervals import Interval
from vvb_core.stats.noise_floor import noise_from_interval
from vvb_core.stats.scores import Counts, score_change

_Record = dict[str, str]

PUBLISHED = Source(kind="published", label="Published results (Lyu et al. 2026, CC BY 4.0)")
_JUDGES = {
    method: Judge(
        name=f"published/{method}",
        method=method,
        title=method.upper(),
        description=METHOD_DESCRIPTIONS[method],
        source="published",
        source_title="the paper",
    )
    for method in METHODS
}


@cache
def published_analysis() -> "PublishedAnalysis":
    """The results of Lyu et al. (2026). Scores and changes are worked out from their counts."""
    return PublishedAnalysis()


class PublishedAnalysis(Analysis):
    def __init__(self) -> None:
        self.source = PUBLISHED
        self.systems = dict(PAPER_SYSTEMS)
        self.neighbours = list(PAPER_SYSTEMS)
        self.judges = tuple(_JUDGES.values())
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

    def shifts_with_noise(self, contrast: Contrast) -> list[Shift]:
        """The scenarios were not published, so the noise is approximated from the intervals."""
        return [
            replace(row, noise=noise_from_interval(row.uncertainty.interval))
            if row.uncertainty.interval
            else row
            for row in self.shifts(contrast)
        ]

    def refinements(self) -> list[Refinement]:
        """Pooled only, and without intervals. The profiles give it: these systems lack no image."""
        counts = {(row.system, row.judge, row.dimension): row.counts for row in self._profiles}
        return [
            Refinement(
                system=row.system,
                judge=row.judge,
                dimension=row.dimension,
                pairs=row.counts.samples // len(row.conditions),
                baseline=counts[bare, row.judge, row.dimension],
                target=row.counts,
                change=score_change(counts[bare, row.judge, row.dimension], row.counts),
                uncertainty=Uncertainty(),
                bare=bare,
                conditions=row.conditions,
                pooled=True,
            )
            for bare, refined in self.refinement_pairs
            for row in self._profiles
            if row.system == refined
        ]

    def _distances(
        self, pool: Pool, judge: Judge, pairs: Sequence[tuple[str, str]]
    ) -> list[Distance]:
        rows = [row for row in self.profiles(pool) if row.judge == judge]
        counts = {each: [row.counts for row in rows if row.system == each] for each in pool}
        return [
            Distance(
                system=system,
                other=other,
                judge=judge,
                dimensions=tuple(DIMENSION_BY_CODE),
                distance=profile_distance(list(map(score_change, counts[system], counts[other]))),
                interval=None,
                interval_kind=None,
            )
            for system, other in pairs
        ]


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
    interval, band = _interval(record, "ci"), _interval(record, "sim")
    return Uncertainty(
        interval=interval,
        band=band,
        interval_kind="bootstrap" if interval else None,
        band_kind="bootstrap" if band else None,
    )


def _profile(record: _Record) -> Profile:
    return Profile(
        system=record["model"],
        judge=_JUDGES[METHOD_BY_KEY[record["method"]]],
        dimension=record["dimension"],
        conditions=SHARED_CONDITIONS,
        counts=_counts(record),
        uncertainty=_uncertainty(record),
    )


def _shift(record: _Record) -> Shift:
    fixed, ends = record["fixed"], (record["baseline"], record["target"])
    by_language = record["family"] == "language"
    conditions = [Condition(end, fixed) if by_language else Condition(fixed, end) for end in ends]
    baseline, target = _counts(record, "baseline_"), _counts(record, "target_")
    return Shift(
        system=record["model"],
        judge=_JUDGES[METHOD_BY_KEY[record["method"]]],
        dimension=record["dimension"],
        pairs=int(record["n_pairs"]),
        baseline=baseline,
        target=target,
        change=score_change(baseline, target),
        uncertainty=_uncertainty(record),
        contrast=Contrast(*conditions),
    )
