"""Charts of agreement, and the power curve."""

from collections.abc import Callable

from vvb_core.analysis.agreement.planner import Plan
from vvb_core.analysis.agreement.results import Agreement, Judge
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.charts.chart import Chart
from vvb_core.charts.theme import (
    FAINT,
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

_MOST_LABELLED_REVIEWERS = 12


def agreement_chart(found: Agreement, judge_name: Callable[[str], str], source: str) -> Chart:
    """Each judge's agreement with the majority: overall, and by dimension where there are any."""
    parts = {"All items": found.models} | {
        DIMENSION_BY_CODE[key].name if key in DIMENSION_BY_CODE else key: part.models
        for key, part in found.by.get("dimension", {}).items()
    }
    colours = {str(method): colour for method, colour in METHOD_COLOURS.items()}
    traces, rows = [], []
    for place, key in enumerate(found.models):
        points = [
            (line, title, *_with_ends(models[key]))
            for line, (title, models) in enumerate(parts.items())
            if isinstance(models[key].accuracy, float)
        ]
        style = series_style(place)
        offset = 0.5 * (place + 0.5) / len(found.models) - 0.25
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(judge_name(key)),
                "x": [value for _, _, value, _, _ in points],
                "y": [line + offset for line, *_ in points],
                "error_x": {
                    "array": [None if high is None else high - x for *_, x, _, high in points],
                    "arrayminus": [None if low is None else x - low for *_, x, low, _ in points],
                    "width": 0,
                    "color": colours.get(key, style.colour),
                },
                "marker": {
                    "color": colours.get(key, style.colour),
                    "symbol": style.symbol,
                    "size": 9,
                },
                "hovertemplate": "%{x:.1%}",
            }
        )
        rows += [(title, judge_name(key), *numbers) for _, title, *numbers in points]
    for label, baseline in found.baselines.items():
        if isinstance(baseline.accuracy, float):
            traces.append(_baseline(f"Always '{label}'", baseline.accuracy))
            rows.append(("All items", f"Always '{label}'", *_with_ends(baseline)))
    return Chart(
        name="agreement",
        title="Agreement with the reviewers' majority",
        source=source,
        caption=(
            "Lines are 95% intervals; a point has none where every resample was alike. "
            "Whether two lines overlap is not a test."
        ),
        traces=traces,
        layout={
            "height": 190 + 36 * len(parts),
            "margin": {"b": 64},
            "xaxis": {"tickformat": ".0%"},
            "yaxis": {
                "tickvals": list(range(len(parts))),
                "ticktext": [plain(title, wrap=32) for title in parts],
                "range": [len(parts) - 0.5, -0.5],
                "showgrid": False,
            },
            "showlegend": True,
        },
        header=("items", "judge", "agreement", "low", "high"),
        rows=rows,
    )


def _with_ends(judge: Judge) -> tuple[float, float | None, float | None]:
    assert isinstance(judge.accuracy, float)
    interval = (judge.intervals or {}).get("accuracy")
    if isinstance(interval, Interval):
        return judge.accuracy, interval.low, interval.high
    return judge.accuracy, None, None


def _baseline(name: str, accuracy: float) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": plain(name),
        "x": [accuracy],
        "y": [0],
        "marker": {"color": MUTED, "symbol": "x-thin-open", "size": 10},
        "hovertemplate": "%{x:.1%}",
    }


def reviewer_matrix_chart(found: Agreement, source: str) -> Chart:
    names, pairs = list(found.leave_one_out.per_human), found.reviewer_pairs or []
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


def power_chart(plan: Plan, source: str) -> Chart:
    images, needed = plan.curve, plan.images_for_difference
    powers = [plan.power(count) for count in images]
    marked = {"type": "scatter", "hovertemplate": "%{x:,} images: %{y:.0%}<extra></extra>"}
    eighty = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.8, "y1": 0.8}
    return Chart(
        name="power",
        title=f"The chance of finding a true difference of {100 * plan.difference:g} points",
        source=source,
        caption=(
            "A two-sided test at the 5% level, with each image from a scenario of its own. "
            "At few images the exact test has less power than this."
        ),
        traces=[
            marked | {"mode": "lines", "x": images, "y": powers, "line": {"color": SERIES[0]}},
            marked
            | {
                "mode": "markers+text",
                "x": [needed],
                "y": [plan.power(needed)],
                "text": [f"{needed:,} images"],
                "textposition": "bottom right",
                "marker": {"color": SERIES[0], "size": 10},
            },
        ],
        layout={
            "height": 330,
            "showlegend": False,
            "xaxis": {"title": {"text": "Images"}, "rangemode": "tozero"},
            "yaxis": {"title": {"text": "Power"}, "tickformat": ".0%", "range": [0, 1.02]},
            "shapes": [eighty | {"line": {"color": FAINT, "dash": "dash", "width": 1}}],
        },
        header=("images", "power", "smallest_detectable_difference"),
        rows=[(n, power, plan.detectable(n)) for n, power in zip(images, powers, strict=True)],
    )
