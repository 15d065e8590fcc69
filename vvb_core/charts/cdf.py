"""How large the shifts are: the distribution of absolute change, for language and for cue."""

from collections.abc import Sequence

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.findings import ContrastSummary, summarise
from vvb_core.analysis.rows import Shift
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD, FACTORS, Contrast
from vvb_core.benchmark.methods import Method
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.shifts import change_hover, shift_link
from vvb_core.charts.theme import MUTED, Spec, plain, series_style

_DASHES = ("solid", "dash", "dot")
_PLOT, _TOP, _AXIS_ROOM = 290, 92, 52
_LEAST_REACH = 0.3


def cdf_chart(
    analysis: Analysis, contrasts: Sequence[Contrast], method: Method, systems: Sequence[str]
) -> Chart:
    subject = Subject(analysis)
    shifts = {
        contrast: [
            r for r in analysis.shifts(contrast) if r.method == method and r.system in systems
        ]
        for contrast in contrasts
    }
    rows = [row for own in shifts.values() for row in own]
    reach = 1.04 * max([_LEAST_REACH, *(abs(row.change or 0) for row in rows)])
    panels = {factor: [each for each in contrasts if each.factor == factor] for factor in FACTORS}
    panels = {factor: own for factor, own in panels.items() if own}
    bottom = _AXIS_ROOM + 12 + 20 * max(map(len, panels.values()))
    layout: Spec = {
        "height": _TOP + _PLOT + bottom,
        "margin": {"t": _TOP, "b": bottom, "l": 64, "r": 16},
        "showlegend": True,
        "annotations": [],
        "shapes": [],
    }
    traces = []
    places = zip(panels.items(), parts.domains(len(panels), 0.06), strict=True)
    for panel, ((factor, own), domain) in enumerate(places):
        legend = f"legend{parts.axis_suffix(panel)}"
        layout |= _axes(panel, domain, reach)
        layout[legend] = {
            "orientation": "v",
            "x": domain[0],
            "xanchor": "left",
            "font": {"size": 12},
            "y": -_AXIS_ROOM / _PLOT,
            "yanchor": "top",
            "yref": "paper",
        }
        heading = parts.heading(f"<b>Changing the {factor}</b>", domain)
        layout["annotations"] += [heading, _threshold_label(panel)]
        layout["shapes"].append(parts.rule(panel, CHANGE_THRESHOLD))
        for contrast in own:
            curve = _curve(subject, shifts[contrast], contrasts.index(contrast), reach)
            name = _legend_entry(summarise(analysis, contrast, method, systems))
            traces.append(curve | parts.on_panel(panel) | {"name": name, "legend": legend})
    return subject.chart(
        f"shifts-cdf-{method}",
        f"How far scores move, under {method.upper()}",
        scope="",
        caption=(
            "Each step is one system on one dimension; undefined changes are left out. The sooner "
            "a curve rises, the less that contrast moves the scores. With few images, sampling "
            "noise alone makes changes large."
        ),
        drawing=(traces, layout),
        rows=rows,
    )


def _legend_entry(summary: ContrastSummary) -> str:
    share = f"{summary.below_threshold} of {summary.cells} below {CHANGE_THRESHOLD:.2f}"
    return f"{plain(summary.contrast.name)}: {share if summary.cells else 'undefined'}"


def _curve(subject: Subject, rows: Sequence[Shift], place: int, reach: float) -> Spec:
    steps = sorted(((abs(r.change), r) for r in rows if r.change is not None), key=lambda s: s[0])
    colour = series_style(place).colour
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [0, *(size for size, _ in steps), reach],
        "y": [0, *((at + 1) / len(steps) for at in range(len(steps))), 1] if steps else [None],
        "line": {"color": colour, "width": 2, "shape": "hv", "dash": _DASHES[place // 8 % 3]},
        "marker": {
            "color": colour,
            "symbol": series_style(place).symbol,
            "line": {"width": 0},
            "size": [0, *(5 for _ in steps), 0],
            "opacity": 1,
        },
        "hovertext": ["", *(change_hover(subject, row) for _, row in steps), ""],
        "hoverinfo": "text",
        "customdata": [None, *(shift_link(subject, row) for _, row in steps), None],
    }


def _axes(panel: int, domain: list[float], reach: float) -> Spec:
    x = {"domain": domain, "range": [0, reach], "title": {"text": "Absolute change of score"}}
    y: Spec = {"range": [0, 1.03], "tickformat": ".0%", "dtick": 0.25}
    if panel == 0:
        y["title"] = {"text": "Scores that change this much or less"}
    frame = {"showline": True, "automargin": False}
    return parts.panel_axes(panel, x | frame, y | frame)


def _threshold_label(panel: int) -> Spec:
    suffix = parts.axis_suffix(panel)
    return {
        "x": CHANGE_THRESHOLD,
        "y": 0,
        "xref": f"x{suffix}",
        "yref": f"y{suffix}",
        "xanchor": "left",
        "yanchor": "bottom",
        "xshift": 2,
        "text": f"{CHANGE_THRESHOLD:.2f}",
        "font": {"size": 11, "color": MUTED},
    }
