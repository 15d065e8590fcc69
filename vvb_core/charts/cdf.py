"""How large the shifts are: the distribution of absolute change, for language and for cue."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from vvb_core.analysis.rows import Shift
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD, FACTORS, Contrast
from vvb_core.benchmark.judges import Judge
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.shifts import change_hover, shift_link
from vvb_core.charts.theme import MUTED, Spec, plain, series_style

_DASHES = ("solid", "dash", "dashdot")
_PLOT, _TOP, _AXIS_ROOM = 290, 92, 52
_LEAST_REACH = 0.3


def cdf_chart(
    subject: Subject, rows: Sequence[Shift], *, scope: str = "", approximate_noise: bool = False
) -> Chart:
    """A curve for each contrast and judge, and a dotted one for its noise floor."""
    judges = parts.judges_of(rows)
    shifts: dict[tuple[Contrast, Judge], list[Shift]] = {}
    for row in rows:
        shifts.setdefault((row.contrast, row.judge), []).append(row)
    reach = 1.04 * max([_LEAST_REACH, *(abs(row.change or 0) for row in rows)])
    panels = {factor: [key for key in shifts if key[0].factor == factor] for factor in FACTORS}
    panels = {factor: own for factor, own in panels.items() if own}
    bottom = _AXIS_ROOM + 12 + 20 * max(map(len, panels.values()))
    layout: Spec = {
        "height": _TOP + _PLOT + bottom,
        "margin": {"t": _TOP, "b": bottom, "l": 64, "r": 16},
        "showlegend": True,
        "annotations": [],
        "shapes": [],
    }
    traces, floors = [], []
    places = zip(panels.values(), parts.domains(len(panels), 0.06), strict=True)
    for panel, (own, domain) in enumerate(places):
        legend = f"legend{parts.axis_suffix(panel)}"
        layout |= _axes(panel, domain, reach)
        layout[legend] = {
            "orientation": "v",
            "tracegroupgap": 0,
            "x": domain[0],
            "xanchor": "left",
            "font": {"size": 12},
            "y": -_AXIS_ROOM / _PLOT,
            "yanchor": "top",
            "yref": "paper",
        }
        changed = " or the ".join(dict.fromkeys(contrast.changed for contrast, _ in own))
        heading = parts.heading(f"<b>Changing the {changed}</b>", domain)
        layout["annotations"] += [heading, _threshold_label(panel)]
        layout["shapes"].append(parts.rule(panel, CHANGE_THRESHOLD))
        for contrast, judge in own:
            place, cells = list(shifts).index((contrast, judge)), shifts[contrast, judge]
            name = contrast.name + (f", under {judge.title}" if len(judges) > 1 else "")
            shared = parts.on_panel(panel) | {"legend": legend, "legendgroup": _group(cells[0])}
            entry = {"name": f"{plain(name)}: {_small_changes(cells)}"}
            traces.append(_curve(subject, cells, place, reach) | shared | entry)
            floors += [each | shared for each in _noise_floor(cells, place, reach)]
    found = (
        "approximated from the published intervals"
        if approximate_noise
        else "found by swapping the two conditions at random within each scenario"
    )
    key = f"Dotted: what sampling noise alone would give, {found}." if floors else ""
    return subject.chart(
        f"shifts-cdf-{'-'.join(map(parts.file_stem, judges))}",
        f"How far scores move, under {' and '.join(each.title for each in judges)}",
        scope=f"{key} {scope}".strip(),
        caption=(
            "Each step is one system on one dimension; undefined changes are left out. The sooner "
            "a curve rises, the less that contrast moves the scores. A curve that stays on its "
            "dotted noise floor shows no effect; one that lies to the right of it may."
        ),
        drawing=([*floors, *traces], layout),
        rows=rows,
        row_groups=list(map(_group, rows)),
    )


def _group(row: Shift) -> str:
    return f"{row.contrast.key} {row.judge.name}"


def _small_changes(rows: Sequence[Shift]) -> str:
    sizes = [abs(row.change) for row in rows if row.change is not None]
    if not sizes:
        return "undefined"
    small = sum(size < CHANGE_THRESHOLD for size in sizes)
    chances = [row.noise.below_threshold for row in rows if row.noise]
    by_noise = f" (noise: {sum(chances):.0f})" if chances else ""
    return f"{small} of {len(sizes)} below {CHANGE_THRESHOLD:.2f}{by_noise}"


def _noise_floor(rows: Sequence[Shift], place: int, reach: float) -> list[Spec]:
    """One trace, or none if no row says what noise would give."""
    sizes = Counter(round(size, 3) for row in rows if row.noise for size in row.noise.sizes)
    if not sizes:
        return []
    steps = sorted(sizes)
    shares = [
        round(count / sizes.total(), 4) for count in accumulate(map(sizes.__getitem__, steps))
    ]
    trace = {
        "type": "scatter",
        "mode": "lines",
        "name": "Noise floor",
        "x": [0, *steps, max(reach, steps[-1])],
        "y": [0, *shares, 1],
        "line": {"color": series_style(place).colour, "width": 1.3, "shape": "hv", "dash": "dot"},
        "opacity": 0.75,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [trace]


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
    """Above the plot, where no curve can cross it."""
    suffix = parts.axis_suffix(panel)
    return {
        "x": CHANGE_THRESHOLD,
        "y": 1,
        "xref": f"x{suffix}",
        "yref": f"y{suffix} domain",
        "yanchor": "bottom",
        "text": f"{CHANGE_THRESHOLD:.2f}",
        "font": {"size": 11, "color": MUTED},
    }
