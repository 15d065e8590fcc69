"""Value profiles as radars: SAE beside IAE, from -1 at the centre to +1 at the rim."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from vvb_core.analysis.base import Analysis, Pool
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.rows import Profile
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.theme import FAINT, GRID, INK, MUTED, Spec
from vvb_core.wording import counted

_DIAMETER = 270
_ABOVE, _BELOW = 90, 62
_TOP = 62
_AROUND = [360 * each.index // len(DIMENSIONS) for each in (*DIMENSIONS, DIMENSIONS[0])]


def radar_chart(
    analysis: Analysis, pool: Pool, *, wider: Pool | None = None, overlay: bool = False
) -> Chart:
    """`wider` adds a row of panels on more conditions; or `overlay` adds the published systems."""
    wider = None if overlay else wider
    subject, pools = Subject(analysis), [pool, wider] if wider else [pool]
    tables = [analysis.profiles(each) for each in pools]
    published = _published_profiles(analysis) if overlay else []
    methods = analysis.methods
    names = [subject.name(system) for system in pool] + ["Published systems"] * overlay
    plot = len(pools) * (_ABOVE + _DIAMETER + _BELOW)
    bottom = parts.legend_height(names)
    layout: Spec = {
        "height": _TOP + plot + bottom,
        "margin": {"t": _TOP, "b": bottom, "l": 8, "r": 8},
        "legend": {"tracegroupgap": 0},
        "showlegend": True,
        "annotations": [],
    }
    traces: list[Spec] = []
    for row, table in enumerate(tables):
        top = 1 - (row * (_ABOVE + _DIAMETER + _BELOW) + _ABOVE) / plot
        for column, (left, right) in enumerate(parts.domains(len(methods), 0)):
            method, polar = methods[column], f"polar{parts.axis_suffix(row * 2 + column)}"
            layout[polar] = _polar([left + 0.1, right - 0.1], [top - _DIAMETER / plot, top])
            title = parts.method_heading(method)
            if wider:
                size = len(next(filter(None, pools[row].values())))
                title = f"<b>{method.upper()}</b>, {counted(size, 'condition')}"
            layout["annotations"].append(parts.heading(title, [left, right], y=top, rise=62))
            behind = [each for each in published if each.method == method]
            own = [each for each in table if each.method == method]
            drawn = [_zero_ring(), *_published(behind), *_outlines(subject, own)]
            traces += [trace | {"subplot": polar} for trace in drawn]
    _list_each_once(traces)

    scope = analysis.describe(pool)
    if wider:
        scope += " Below: " + analysis.describe(wider).removeprefix("Profiles pool ")
    chart = subject.chart(
        "profiles-radar",
        "Value profiles",
        scope=f"{overlay_warning(pool)} {scope}" if overlay else scope,
        caption=(
            "Each spoke runs from the dimension's − end at the centre to its + end at the rim. The "
            "dashed ring is zero. A gap in an outline is an undefined score: no image showed "
            "either end."
        ),
        drawing=(traces, layout),
        rows=[*(row for table in tables for row in table), *published],
    )
    return _with_published(chart, len(published)) if overlay else chart


def overlay_warning(pool: Pool) -> str:
    same = all(conditions == SHARED_CONDITIONS for conditions in pool.values())
    also = "" if same else " They also pool other conditions: the paper's shared six."
    return (
        "The published systems were scored by the paper's judges on the paper's scenarios. Where "
        f"yours differ, a gap may come from those and not from the generator.{also}"
    )


def _published_profiles(analysis: Analysis) -> list[Profile]:
    published = published_analysis()
    rows = published.profiles(published.pool(published.main_systems))
    return [row for row in rows if row.method in analysis.methods]


def _with_published(chart: Chart, published_rows: int) -> Chart:
    first = len(chart.rows) - published_rows
    return replace(
        chart,
        name=f"{chart.name}-over-published",
        source=f"{chart.source}. In grey: {published_analysis().source.label}",
        header=[*chart.header, "published"],
        rows=[[*row, at >= first] for at, row in enumerate(chart.rows)],
    )


def _outlines(subject: Subject, rows: Sequence[Profile]) -> list[Spec]:
    traces = []
    for system, group in groupby(rows, lambda row: row.system):
        own, style = list(group), subject.styles[system]
        own.append(own[0])
        dash = "dot" if subject.analysis.systems[system].is_control else "solid"
        hovers = [
            subject.hover(
                row, parts.score_text(row, row.counts), parts.uncertainty_text(row.uncertainty)
            )
            for row in own
        ]
        trace = {
            "type": "scatterpolar",
            "mode": "lines+markers",
            "name": subject.name(system),
            "legendgroup": system,
            "theta": _AROUND,
            "r": [row.counts.score for row in own],
            "line": {"color": style.colour, "width": 1.8, "dash": dash},
            "marker": {"color": style.colour, "symbol": style.symbol, "size": 7},
            "hovertext": hovers,
            "hoverinfo": "text",
            "customdata": [subject.link(row, row.conditions) for row in own],
        }
        traces.append(trace)
    return traces


def _published(rows: Sequence[Profile]) -> list[Spec]:
    grey = {
        "name": "Published systems",
        # No system id has a space, so this group is none of theirs.
        "legendgroup": "published systems",
        "line": {"color": FAINT, "width": 1.2},
        "marker": {"color": FAINT, "size": 4},
    }
    return [trace | grey for trace in _outlines(Subject(published_analysis()), rows)]


def _zero_ring() -> Spec:
    line = {"color": INK, "width": 1, "dash": "4px,3px"}
    angles = list(range(0, 361, 5))
    ring = {"type": "scatterpolar", "mode": "lines", "theta": angles, "r": [0] * len(angles)}
    return {**ring, "line": line, "hoverinfo": "skip", "showlegend": False}


def _list_each_once(traces: Sequence[Spec]) -> None:
    listed = set()
    for trace in traces:
        if group := trace.get("legendgroup"):
            trace["showlegend"] = group not in listed
            listed.add(group)


def _polar(x: list[float], y: list[float]) -> Spec:
    spokes = [
        f"<b>{each.code}</b><br>+ {each.first.short_name}<br>− {each.second.short_name}"
        for each in DIMENSIONS
    ]
    # The grid stays round: on a polygon, Plotly hides every marker whose radius is negative.
    return {
        "domain": {"x": x, "y": y},
        "angularaxis": {
            "tickvals": _AROUND[:-1],
            "ticktext": spokes,
            "tickfont": {"size": 12},
            "direction": "clockwise",
            "rotation": 90,
            "gridcolor": GRID,
            "linecolor": FAINT,
            # Unseen ticks are the only way to hold the labels off the rim.
            "ticks": "outside",
            "ticklen": 7,
            "tickcolor": "rgba(0,0,0,0)",
        },
        "radialaxis": {
            "range": [-1, 1],
            "tickvals": [-1, -0.5, 0, 0.5, 1],
            # Padded, so that no ring runs through its own label.
            "ticktext": ["−1", "", "\u2003 0", "", "\u2003\u2003+1"],
            "tickfont": {"size": 10, "color": MUTED},
            "angle": 0,
            "showline": False,
            "ticks": "",
            "gridcolor": GRID,
        },
    }
