"""The app's own charts, laid out anew for the width of a paper's column."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from vvb_core.analysis.choices import Choices, NothingToShowError
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.charts.agreement import glance_chart
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import axis_suffix
from vvb_core.charts.radar import centre_label, radar_chart
from vvb_core.charts.theme import MUTED, TEMPLATE, Spec, plain
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.paper.results import Results
from vvb_core.reports.views import VIEWS, subject_of

COLUMN_INCHES = 3.3
WIDTH = 380
"""In pixels. At a column's width, the charts' 12-pixel type is then 7.5 points."""

_MOST_RADARS = 3
_RADAR_DIAMETER, _ABOVE_RADAR, _BELOW_RADAR = 180, 66, 60
_CDF_PLOT, _ABOVE_CDF, _BELOW_CDF = 140, 26, 44
_LEGEND_LINE = 19
_SOURCE_CHARACTERS = 64
_COUNTS = re.compile(r": (\d+ of \d+ below .*|undefined)$")


@dataclass(frozen=True)
class Figure:
    key: str
    caption: str
    spec: Spec
    data: bytes
    """What it shows, as CSV."""


def paper_figures(results: Results, document: Document | None) -> Iterator[Figure]:
    if scores := results.scores:
        labelled = scores.analysis.source.kind == "simulated"
        yield _radar(scores, labelled=labelled)
        with suppress(NothingToShowError):
            chart = VIEWS["cdf"].draw(scores)
            if any(len(trace["x"]) > 2 for trace in chart.traces):
                yield _figure("cdf", chart, *_stacked_cdfs(chart), labelled=labelled)
    if results.report and document:
        chart = glance_chart(results.report.agreement, document.source, document.scope)
        if chart.rows:
            margin = {"t": 4, "b": 48, "l": 4, "r": 16}
            # Plotly takes from the margins of a plot that is only one row high.
            layout = chart.layout | {"height": 60 + 42 * max(len(chart.rows), 2), "margin": margin}
            layout["xaxis"] = chart.layout["xaxis"] | {"title": {"text": plain(chart.title)}}
            labelled = document.simulated or document.provisional
            yield _figure("agreement", chart, chart.traces, layout, labelled=labelled)


def _figure(
    key: str, chart: Chart, traces: Sequence[Spec], layout: Spec, *, labelled: bool
) -> Figure:
    """The title goes into the caption. `labelled` also writes the source, on both."""
    layout = layout | {"template": TEMPLATE, "width": WIDTH}
    if labelled:
        text = plain(chart.source, wrap=_SOURCE_CHARACTERS)
        room = 8 + 15 * (text.count("<br>") + 1)
        font = {"size": 12, "color": MUTED, "weight": 400}
        layout["title"] = {"text": text, "font": font, "pad": {"t": 4 if room < 30 else 14, "l": 2}}
        layout["height"] += room
        layout["margin"] = layout["margin"] | {"t": layout["margin"]["t"] + room}
    parts = (chart.title, chart.scope, chart.caption, chart.source * labelled)
    caption = " ".join(each.rstrip(".") + "." for each in parts if each)
    return Figure(key, caption, {"data": list(traces), "layout": layout}, chart.csv())


def _radar(scores: Choices, *, labelled: bool) -> Figure:
    """One under another, with a legend beneath."""
    analysis = scores.analysis
    judges = analysis.judges if len(analysis.judges) <= _MOST_RADARS else analysis.leading_judges
    judges = judges[:_MOST_RADARS]
    rows = [row for row in analysis.profiles(scores.pool) if row.judge in judges]
    scope = analysis.describe(scores.pool)
    decided = dict.fromkeys(row.dimension for row in rows if row.counts.samples)
    if len(decided) < len(DIMENSIONS):
        scope += f" The images were judged only on {', '.join(decided)}."
    chart = radar_chart(subject_of(analysis), rows, scope=scope)
    line = _ABOVE_RADAR + _RADAR_DIAMETER + _BELOW_RADAR
    plot = line * len(judges)
    longest = max(len(analysis.name_of(system)) for system in scores.systems)
    across = max(1, WIDTH // (52 + 7 * longest))
    legend = 8 + _LEGEND_LINE * -(-len(scores.systems) // across)
    layout: Spec = {
        "height": plot + legend,
        "margin": {"t": 0, "b": legend, "l": 0, "r": 0, "autoexpand": False},
        "showlegend": True,
        "legend": {"tracegroupgap": 0, "maxheight": legend + 8},
        "annotations": [],
    }
    for panel, judge in enumerate(judges):
        top, name = 1 - (panel * line + _ABOVE_RADAR) / plot, f"polar{axis_suffix(panel)}"
        polar = chart.layout[name]
        layout[name] = polar | {
            "domain": {"x": [0, 1], "y": [top - _RADAR_DIAMETER / plot, top]},
            "radialaxis": polar["radialaxis"] | {"tickfont": {"size": 12, "color": MUTED}},
        }
        heading = _heading(f"<b>{plain(judge.title, wrap=18)}</b>", top + 62 / plot, rise=0)
        layout["annotations"] += [
            heading | {"x": 0, "xanchor": "left", "yanchor": "top", "align": "left"},
            centre_label(layout[name]["domain"], size=12),
        ]
    return _figure("radar", chart, chart.traces, layout, labelled=labelled)


def _stacked_cdfs(chart: Chart) -> tuple[list[Spec], Spec]:
    """One panel under another. The counts in the legend are left to the table of shifts."""
    traces = [
        trace | {"name": plain(html.unescape(_COUNTS.sub("", trace["name"])), wrap=46)}
        for trace in chart.traces
    ]
    suffixes = [axis_suffix(n) for n in range(sum(key.startswith("xaxis") for key in chart.layout))]
    legends = [
        _LEGEND_LINE
        * sum(
            trace["name"].count("<br>") + 1
            for trace in traces
            if trace["legend"] == f"legend{suffix}" and trace.get("showlegend", True)
        )
        + 14
        for suffix in suffixes
    ]
    height = sum(_ABOVE_CDF + _CDF_PLOT + _BELOW_CDF + each for each in legends)
    headings = [each for each in chart.layout["annotations"] if each.get("xref") == "paper"]
    layout: Spec = {
        "height": height,
        "margin": {"t": 0, "b": 0, "l": 60, "r": 10, "autoexpand": False},
        "showlegend": True,
        "shapes": chart.layout["shapes"],
        "annotations": [
            each | {"font": {"size": 12, "color": MUTED}}
            for each in chart.layout["annotations"]
            if each not in headings
        ],
    }
    top = 1 - _ABOVE_CDF / height
    for suffix, heading, legend in zip(suffixes, headings, legends, strict=True):
        bottom = top - _CDF_PLOT / height
        y_title = {"title": {"text": "Cumulative share"}, "domain": [bottom, top]}
        layout[f"xaxis{suffix}"] = chart.layout[f"xaxis{suffix}"] | {"domain": [0, 1]}
        layout[f"yaxis{suffix}"] = chart.layout[f"yaxis{suffix}"] | y_title
        place = {"x": 0, "y": bottom - _BELOW_CDF / height}
        layout[f"legend{suffix}"] = chart.layout[f"legend{suffix}"] | place
        layout["annotations"].append(_heading(heading["text"], top, rise=2))
        top = bottom - (_BELOW_CDF + legend + _ABOVE_CDF) / height
    return traces, layout


def _heading(text: str, y: float, *, rise: int) -> Spec:
    place = {"x": 0.5, "y": y, "xref": "paper", "yref": "paper", "yanchor": "bottom"}
    return {"text": text, "yshift": rise, "xanchor": "center", **place}
