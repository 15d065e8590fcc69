"""Charts of agreement."""

from collections.abc import Sequence
from typing import NamedTuple

from vvb_core.analysis.agreement.results import Agreement, Humans, Judge, Part, StandIn
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.charts.chart import Chart
from vvb_core.charts.theme import (
    INK,
    METHOD_COLOURS,
    MUTED,
    SEQUENTIAL,
    SERIES,
    Spec,
    plain,
    series_style,
)
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Statistic, Undefined

_MOST_LABELLED_REVIEWERS = 12


class _Point(NamedTuple):
    value: Statistic
    interval: Interval | Undefined | None

    @property
    def ends(self) -> tuple[float | None, float | None]:
        if isinstance(self.interval, Interval):
            return self.interval.low, self.interval.high
        return None, None


def _point(result: Judge | Humans | StandIn, key: str) -> _Point:
    return _Point(getattr(result, key), (result.intervals or {}).get(key))


def _colour(found: Agreement, key: str) -> str:
    """A method keeps its usual colour unless other judges stand beside it."""
    usual = {str(method): colour for method, colour in METHOD_COLOURS.items()}
    if found.models.keys() <= usual.keys():
        return usual[key]
    return series_style(list(found.models).index(key)).colour


def _marks(points: dict[float, _Point], colour: str, number_format: str, **more: object) -> Spec:
    """Points with their intervals, by their height in the chart."""
    drawn = {y: (p.value, *p.ends) for y, p in points.items() if isinstance(p.value, float)}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [value for value, _, _ in drawn.values()],
        "y": list(drawn),
        "error_x": {
            "array": [None if high is None else high - x for x, _, high in drawn.values()],
            "arrayminus": [None if low is None else x - low for x, low, _ in drawn.values()],
            "width": 0,
            "color": colour,
        },
        "marker": {"color": colour, "size": 10},
        "hovertemplate": f"%{{x:{number_format}}}<extra></extra>",
        **more,
    }


def _rows_axis(titles: Sequence[str]) -> Spec:
    return {
        "tickvals": list(range(len(titles))),
        "ticktext": [plain(title, wrap=26) for title in titles],
        "range": [len(titles) - 0.5, -0.7],
        "showgrid": False,
        "zeroline": False,
    }


def glance_chart(found: Agreement, source: str, scope: str = "") -> Chart:
    """Each judge beside the human ceiling and always giving one label; with no judge, alpha."""
    if found.models:
        title, statistic, form = "Agreement with the reviewers' majority", "agreement", ".1%"
        fullest = max(found.models, key=lambda key: found.models[key].n)
        lines = [
            (_with_extent(found, key, fullest), _point(judge, "accuracy"), _colour(found, key))
            for key, judge in found.models.items()
        ]
        if not isinstance(ceiling := found.leave_one_out, Undefined):
            point = _point(ceiling.models[fullest], "reviewer")
            lines.append(("One reviewer, against the others", point, INK))
        lines += [
            (f"Always saying '{label}'", _point(baseline, "accuracy"), MUTED)
            for label, baseline in found.baselines.items()
        ]
        caption = "Always giving one answer is the baseline." + (
            " The human ceiling is one reviewer's agreement with the majority of the others."
            * (not isinstance(ceiling, Undefined))
        )
    else:
        level, _ = found.humans.fitting_alpha
        title, statistic, form = f"The reviewers' {level} alpha", f"alpha_{level}", ".3f"
        parts = _dimensions(found) if len(found.by.get("dimension", ())) > 1 else {}
        lines = [("All items", _point(found.humans, statistic), INK)]
        lines += [(name, _point(part.humans, statistic), SERIES[0]) for name, part in parts.items()]
        caption = "Alpha is 1 if perfect and 0 by chance, and is customarily relied on from 0.8."
    lines = [line for line in lines if isinstance(line[1].value, float)]
    labelled = {"mode": "markers+text", "texttemplate": f"%{{x:{form}}}", "cliponaxis": False}
    return Chart(
        name="agreement",
        title=title,
        source=source,
        scope=scope,
        caption=f"Lines are 95% intervals; whether two overlap is not a test. {caption}",
        traces=[
            _marks(
                {y: point}, colour, form, name=plain(name), textposition="top center", **labelled
            )
            for y, (name, point, colour) in enumerate(lines)
        ],
        layout={
            "height": 150 + 46 * len(lines),
            "xaxis": {"tickformat": ".0%" if found.models else ".1f"},
            "yaxis": _rows_axis([name for name, _, _ in lines]),
            "showlegend": False,
        },
        header=("who", statistic, "low", "high"),
        rows=[(name, point.value, *point.ends) for name, point, _ in lines],
    )


def _with_extent(found: Agreement, key: str, fullest: str) -> str:
    """The yardsticks are on the items of the judge that answered most, so another says its own."""
    n = found.models[key].n
    return found.titles[key] + f" (on {n:,} items only)" * (n < 0.95 * found.models[fullest].n)


def _dimensions(found: Agreement) -> dict[str, Part]:
    return {
        DIMENSION_BY_CODE[key].name if key in DIMENSION_BY_CODE else key: part
        for key, part in found.by.get("dimension", {}).items()
    }


def dimension_chart(found: Agreement, source: str, scope: str = "") -> Chart:
    """Each judge's agreement with the majority: overall, and by dimension where there are any."""
    parts = {"All items": found.models} | {k: part.models for k, part in _dimensions(found).items()}
    traces, rows = [], []
    for place, key in enumerate(found.models):
        points = {title: _point(models[key], "accuracy") for title, models in parts.items()}
        offset, colour = 0.5 * (place + 0.5) / len(found.models) - 0.25, _colour(found, key)
        marker = {"color": colour, "symbol": series_style(place).symbol, "size": 9}
        at = {line + offset: point for line, point in enumerate(points.values())}
        traces.append(_marks(at, colour, ".1%", name=plain(found.titles[key]), marker=marker))
        rows += [
            (title, found.titles[key], point.value, *point.ends)
            for title, point in points.items()
            if isinstance(point.value, float)
        ]
    return Chart(
        name="agreement-by-dimension",
        title="Agreement with the reviewers' majority, by dimension",
        source=source,
        scope=scope,
        caption="Lines are 95% intervals. Whether two lines overlap is not a test.",
        traces=traces,
        layout={
            "height": 190 + 36 * len(parts),
            "margin": {"b": 64},
            "xaxis": {"tickformat": ".0%"},
            "yaxis": _rows_axis(list(parts)),
            "showlegend": True,
        },
        header=("items", "judge", "agreement", "low", "high"),
        rows=rows,
    )


def reviewer_matrix_chart(found: Agreement, source: str, scope: str = "") -> Chart:
    ceiling, pairs = found.leave_one_out, found.reviewer_pairs or []
    names = [] if isinstance(ceiling, Undefined) else list(ceiling.per_human)
    place = {name: at for at, g in enumerate((found.groups or {}).values()) for name in g.reviewers}
    names.sort(key=lambda name: place.get(name, len(place)))
    shares = {(p.a, p.b): p.agreement for p in pairs} | {(p.b, p.a): p.agreement for p in pairs}
    places = list(range(len(names)))
    axis = {
        "tickvals": places,
        "ticktext": [plain(n, wrap=20) for n in names],
        "showgrid": False,
        "ticks": "",
    }
    few = len(names) <= _MOST_LABELLED_REVIEWERS
    trace = {
        "type": "heatmap",
        "z": [[shares.get((a, b)) for b in names] for a in names],
        "text": [[plain(f"{a} and {b}") for b in names] for a in names],
        "zmin": min([0.5, *(share for share in shares.values() if isinstance(share, float))]),
        "zmax": 1,
        "colorscale": [[0, SEQUENTIAL[0]], [1, SEQUENTIAL[1]]],
        "showscale": not few,
        "colorbar": {"tickformat": ".0%", "thickness": 10, "outlinewidth": 0},
        "texttemplate": "%{z:.0%}" if few else "",
        "textfont": {"color": INK},
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": "%{text}: %{z:.1%}<extra></extra>",
    }
    return Chart(
        name="reviewer-pairs",
        title="Agreement between pairs of reviewers",
        source=source,
        scope=scope,
        caption="On the items that both rated. A low row is a reviewer who differs from the rest.",
        traces=[trace],
        layout={
            "height": min(760, 150 + 36 * len(names)),
            "xaxis": axis,
            "yaxis": axis | {"autorange": "reversed"},
        },
        header=("reviewer", "with", "items", "agreement"),
        rows=[(pair.a, pair.b, pair.n, pair.agreement) for pair in pairs],
    )
