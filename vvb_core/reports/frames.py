"""An analysis as pandas frames for a notebook, and Plotly figures of such frames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pandas import DataFrame

from vvb_core.analysis.base import Analysis, describe_conditions
from vvb_core.analysis.published import PUBLISHED
from vvb_core.analysis.rows import Cell, Profile, Shift, Uncertainty, tabulate
from vvb_core.benchmark.conditions import Condition, canonical_key
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.judges import Judge, titles_of
from vvb_core.charts.cdf import cdf_chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.radar import radar_chart
from vvb_core.errors import InputError, some_of
from vvb_core.stats.intervals import Interval
from vvb_core.stats.noise_floor import Noise
from vvb_core.stats.scores import Counts

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_Record = Mapping[Any, Any]

_CELL_COLUMNS = ("system", "judge", "method", "dimension", "source")
_PROFILE_COLUMNS = (*_CELL_COLUMNS, "conditions", *Counts._fields)
_SHIFT_COLUMNS = (
    *(*_CELL_COLUMNS, "contrast", "pairs", "change"),
    *(f"{side}_{state}" for side in ("baseline", "target") for state in Counts._fields),
)


def profiles_frame(
    analysis: Analysis, conditions: Iterable[str] = (), systems: Iterable[str] | None = None
) -> DataFrame:
    """By default all systems, on the conditions that they share."""
    pool = analysis.pool(systems, _conditions(analysis, conditions))
    return _frame(analysis, analysis.profiles(pool), _PROFILE_COLUMNS)


def shifts_frame(
    analysis: Analysis, conditions: Iterable[str] = (), systems: Iterable[str] | None = None
) -> DataFrame:
    """Every contrast; with `conditions`, those that have both ends among them."""
    chosen, among = list(analysis.pool(systems)), set(_conditions(analysis, conditions))
    contrasts = analysis.contrasts(chosen)
    if among:
        contrasts = [each for each in contrasts if {each.baseline, each.target} <= among]
        if not contrasts:
            raise InputError(
                "A shift needs two conditions that differ in the language alone, or in the cue "
                f"alone, and no system has two such among {some_of(e.key for e in sorted(among))}."
            )
    rows = (row for each in contrasts for row in analysis.shifts_with_noise(each))
    return _frame(analysis, [row for row in rows if row.system in chosen], _SHIFT_COLUMNS)


def radar_figure(frame: DataFrame) -> "Figure":
    """One radar for each judge, from any rows of one or several `profiles_frame`s."""
    records = _records(frame, _PROFILE_COLUMNS, "profiles", ("system", "judge", "dimension"))
    judges = _judges(records)
    rows = [
        Profile(
            system=each["system"],
            judge=judges[each["judge"]],
            dimension=each["dimension"],
            conditions=tuple(map(_parsed, (each["conditions"] or "").split())),
            counts=_counts(each),
            uncertainty=_uncertainty(each),
        )
        for each in records
    ]
    pooled = {row.conditions for row in rows}
    scope = "These profiles pool different conditions."
    scope = describe_conditions(pooled.pop()) if len(pooled) == 1 else scope
    return radar_chart(_subject(records), rows, scope=scope).figure


def cdf_figure(frame: DataFrame) -> "Figure":
    """One curve for each contrast and judge, from any rows of one or several `shifts_frame`s."""
    records = _records(
        frame, _SHIFT_COLUMNS, "shifts", ("system", "judge", "dimension", "contrast")
    )
    judges = _judges(records)
    rows = [
        Shift(
            system=each["system"],
            judge=judges[each["judge"]],
            dimension=each["dimension"],
            contrast=_contrast(each["contrast"]),
            pairs=int(each["pairs"]),
            baseline=_counts(each, "baseline_"),
            target=_counts(each, "target_"),
            change=each["change"],
            uncertainty=_uncertainty(each),
            noise=_noise(each),
        )
        for each in records
    ]
    published = any(each["source"] == "published" for each in records)
    return cdf_chart(_subject(records), rows, approximate_noise=published).figure


def _frame(analysis: Analysis, rows: Sequence[Cell], if_empty: Sequence[str]) -> DataFrame:
    if not rows:
        return DataFrame(columns=list(if_empty))
    header, cells = tabulate(rows, analysis.names)
    published = analysis.source.kind == "published"
    return DataFrame(cells, columns=header).assign(
        source=[
            "published" if published else "simulated" if row.judge.simulated else "real"
            for row in rows
        ]
    )


def _conditions(analysis: Analysis, asked: Iterable[str]) -> list[Condition]:
    """Each is a key such as `en_us__none`, or a cue or variant alone for all its languages."""
    known = {each for system in analysis.systems for each in analysis.conditions_of(system)}
    known |= {end for each in analysis.contrasts() for end in (each.baseline, each.target)}
    found = []
    for text in asked:
        matches = [each for each in known if canonical_key(text) in (each.key, each.cue)]
        if not matches:
            keys = some_of((each.key for each in sorted(known)), 14)
            raise InputError(f"There is no condition {text!r:.60} here. Choose among: {keys}.")
        found += matches
    return found


def _records(
    frame: DataFrame, needed: Sequence[str], maker: str, key: Sequence[str]
) -> list[_Record]:
    """The rows, with None for whatever is missing."""
    if not isinstance(frame, DataFrame):
        raise InputError(f"Give the frame that {maker}() returns, not a {type(frame).__name__}.")
    if lacking := [name for name in needed if name not in frame.columns]:
        raise InputError(
            f"The frame has no column {some_of(lacking)}. Give the frame that {maker}() returns, "
            "or some of its rows."
        )
    if frame.empty:
        raise InputError("The frame has no rows, so there is nothing to draw.")
    if frame.duplicated(list(key)).any():
        raise InputError(f"The frame has two rows for one {', '.join(key)}. Keep one of them.")
    if unknown := set(frame["dimension"]) - set(DIMENSION_BY_CODE):
        raise InputError(f"The frame has the unknown dimension {some_of(map(str, unknown))}.")
    cells = frame.astype(object).where(frame.notna(), None)
    # A frame that was read back from a file has numbers where ids looked like them.
    return [
        each | {name: str(each[name]) for name in ("system", "judge")}
        for each in cells.to_dict("records")
    ]


def _judges(records: Sequence[_Record]) -> dict[str, Judge]:
    found = [
        Judge(
            name=name,
            method=each["method"],
            title=str(each.get("judge_title") or name),
            description="",
            source=name.partition("/")[0],
            source_title="",
        )
        for name, each in {each["judge"]: each for each in records}.items()
    ]
    titles = titles_of(found)
    return {each.name: replace(each, title=titles[each.name]) for each in found}


def _subject(records: Sequence[_Record]) -> Subject:
    judges: dict[str, dict[str, None]] = {}
    for each in records:
        judges.setdefault(str(each["source"]), {})[each["judge"]] = None
    labels = (
        PUBLISHED.label
        if kind == "published"
        else f"{kind.capitalize()} decisions: {', '.join(own)}"
        for kind, own in judges.items()
    )
    names = {each["system"]: str(each.get("system_name") or each["system"]) for each in records}
    return Subject(source=". ".join(labels), names=names)


def _counts(record: _Record, prefix: str = "") -> Counts:
    return Counts(**{state: int(record[prefix + state]) for state in Counts._fields})


def _uncertainty(record: _Record) -> Uncertainty:
    def ends(name: str) -> Interval | None:
        low, high = record.get(f"{name}_low"), record.get(f"{name}_high")
        return None if low is None or high is None else Interval(low, high)

    return Uncertainty(interval=ends("interval"), band=ends("band"))


def _noise(record: _Record) -> Noise | None:
    chance, sizes = record.get("below_threshold_if_no_effect"), record.get("sizes_if_no_effect")
    if chance is None or sizes is None:
        return None
    return Noise(below_threshold=chance, sizes=tuple(map(float, sizes.split())))


def _contrast(key: object) -> Contrast:
    parts = str(key).split("__")
    return Contrast(_parsed("__".join(parts[:2])), _parsed("__".join(parts[3:])))


def _parsed(key: str) -> Condition:
    try:
        return Condition.parse(key)
    except ValueError as error:
        raise InputError(f"In the frame, {error}.") from error
