"""Profiles beside the radar: intervals, the four states, and distances between systems."""

from collections.abc import Sequence

from vvb_core.analysis.rows import Distance, Profile
from vvb_core.benchmark.dimensions import DIMENSIONS, Dimension, State
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.ladder import Ladder, Mark
from vvb_core.charts.parts import NAME_CHARACTERS, Subject
from vvb_core.charts.theme import INK, MUTED, SEQUENTIAL, STATE_COLOURS, Spec

_STACK: dict[State, str] = {
    "second_only": "− end only",
    "both": "Both ends",
    "first_only": "+ end only",
    "neither": "Neither",
}
_Point = tuple[float, float]

_COLUMNS = 3
_PANEL_WIDTH = 1.3
_PANEL_GAP = 66
_MOST_WITH_INTERVALS = 10
_MOST_WITH_TEXT = 20


def forest_chart(subject: Subject, rows: Sequence[Profile], *, scope: str) -> Chart:
    ladder = Ladder(subject, rows)
    ladder.spans(((r, *r.uncertainty.band) for r in rows if r.uncertainty.band), width=1)
    ladder.spans(((r, *r.uncertainty.interval) for r in rows if r.uncertainty.interval), width=3)
    ladder.marks(
        Mark(
            row,
            row.counts.score,
            parts.profile_hover(subject, row),
            subject.link(row, row.conditions),
        )
        for row in rows
    )
    ladder.undefined(row for row in rows if row.counts.score is None)
    return subject.chart(
        "profiles-forest",
        "Scores with their uncertainty",
        scope=f"{scope} Thick: 95% interval. Thin: simultaneous band.",
        caption=(
            "A thick line holds for one score; the thin ones for all of a judge's scores at once, "
            "controls apart. Both reflect the choice of scenarios only, not the judge's errors. A "
            "mark without a line has evidence from one scenario only."
            + parts.kinds_sentence(row.uncertainty.interval_kind for row in rows)
        ),
        drawing=ladder.drawing(),
        rows=rows,
        row_groups=[row.system for row in rows],
    )


def states_chart(subject: Subject, rows: Sequence[Profile], *, scope: str) -> Chart:
    """The rows are one judge's."""
    judge, systems = rows[0].judge, parts.systems_of(rows)
    names = [subject.name(system, wrap=NAME_CHARACTERS) for system in systems]
    # The six panels share one pair of axes: a pair for each takes twice as long to draw.
    height = _row_height(names)
    lower = len(systems) + _PANEL_GAP / height
    corners = {
        each.code: (each.index % _COLUMNS * _PANEL_WIDTH, each.index // _COLUMNS * lower)
        for each in DIMENSIONS
    }
    place = {system: at for at, system in enumerate(systems)}
    starts = [
        (corners[row.dimension][0], corners[row.dimension][1] + place[row.system]) for row in rows
    ]
    x = {
        "range": [-0.04, _COLUMNS * _PANEL_WIDTH - 0.08],
        "tickvals": [at * _PANEL_WIDTH + share for at in range(_COLUMNS) for share in (0, 0.5, 1)],
        "ticktext": ["0%", "50%", "100%"] * _COLUMNS,
        "showgrid": False,
    }
    y = parts.named_ticks(names * 2) | {
        "range": [lower + len(systems) - 0.5, -0.5],
        "tickvals": [top + at for top in (0, lower) for at in range(len(systems))],
        "tickfont": {"color": INK},
    }
    layout: Spec = {
        "height": 112 + 2 * height * len(systems) + _PANEL_GAP + 60,
        "margin": {"t": 112, "b": 60, "l": 16, "r": 8},
        "barmode": "overlay",
        "legend": {"itemclick": False, "itemdoubleclick": False},
        "annotations": [_ends_heading(each, *corners[each.code]) for each in DIMENSIONS],
        **parts.panel_axes(0, x, y),
    }
    traces = [*_stacks(subject, rows, starts), _coverages(rows, starts)]
    return subject.chart(
        f"profiles-states-{parts.file_stem(judge)}",
        f"What the images show, under {judge.title}",
        scope=f"{scope} Beside each bar: its coverage.",
        caption=(
            "Each bar divides a system's images among the four states. Coverage is the share that "
            "shows either end; the score is taken from those images alone."
        ),
        drawing=(traces, layout),
        rows=rows,
    )


def distances_chart(subject: Subject, rows: Sequence[Distance], *, scope: str) -> Chart:
    """The rows are one judge's, for each two systems."""
    judge = rows[0].judge
    systems = list(dict.fromkeys(each for row in rows for each in (row.system, row.other)))
    between = {(row.system, row.other): row for row in rows}
    # Distances are symmetric, so only the lower triangle is drawn.
    cells = [[between.get((left, lower)) for left in systems[:-1]] for lower in systems[1:]]
    size = len(systems)
    trace = {
        "type": "heatmap",
        "z": [[cell and cell.distance for cell in line] for line in cells],
        "text": [[_distance_text(cell, size) for cell in line] for line in cells],
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": 12},
        "hovertext": [[_distance_hover(subject, cell) for cell in line] for line in cells],
        "hoverinfo": "text",
        "hoverongaps": False,
        "xgap": 3,
        "ygap": 3,
        "colorscale": [[0, SEQUENTIAL[0]], [1, SEQUENTIAL[1]]],
        "zmin": 0,
        "zmax": max([0.5, *(row.distance or 0 for row in rows)]),
        "colorbar": {"thickness": 12, "outlinewidth": 0, "tickformat": ".1f"},
    }
    x = parts.named_ticks([subject.name(each, wrap=16) for each in systems[:-1]])
    y = parts.named_ticks([subject.name(each, wrap=NAME_CHARACTERS) for each in systems[1:]])
    ink = {"tickfont": {"color": INK}, "ticklabelstandoff": 6}
    layout = {
        "height": 150 + max(2, size - 1) * (54 if size <= _MOST_WITH_INTERVALS else 38),
        "margin": {"t": 70, "b": 70, "l": 16, "r": 16},
        **parts.panel_axes(0, x | ink, y | ink | {"autorange": "reversed"}),
    }
    if len(codes := rows[0].dimensions) < len(DIMENSIONS):
        scope += f" Taken over {', '.join(codes)} only."
    intervals = any(row.interval for row in rows)
    return subject.chart(
        f"profiles-distances-{parts.file_stem(judge)}",
        f"Distance between profiles, under {judge.title}",
        scope=f"{scope} The measure is vvb's own, not the paper's.",
        caption=(
            "The mean absolute gap between two systems' scores: 0 if they are equal, 2 if they "
            "lie at opposite ends. "
            + (
                "Its interval, also in the data, covers at least 95%; where that reaches 0, the "
                "two cannot be told apart."
                if intervals
                else "These data give no intervals for it."
            )
            + parts.kinds_sentence(row.interval_kind for row in rows)
        ),
        drawing=([trace], layout),
        rows=rows,
    )


def _row_height(names: Sequence[str]) -> int:
    return 14 * max(2, *(name.count("<br>") + 1 for name in names)) + 2


def _ends_heading(dimension: Dimension, left: float, top: float) -> Spec:
    ends = (
        f'<span style="color:{STATE_COLOURS[state]}">■</span> {dimension.state_name(state)}'
        for state in _STACK
        if state.endswith("_only")
    )
    text = f'<b>{dimension.name}</b><br><span style="font-size:12px">{"   ".join(ends)}</span>'
    return {"text": text, "x": left + 0.5, "y": top - 0.5, "yanchor": "bottom", "yshift": 4}


def _stacks(subject: Subject, rows: Sequence[Profile], starts: Sequence[_Point]) -> list[Spec]:
    bars = {
        "type": "bar",
        "orientation": "h",
        "width": 0.7,
        "y": [y for _, y in starts],
        "hoverinfo": "text",
        "hovertext": [parts.profile_hover(subject, row) for row in rows],
        "customdata": [subject.link(row, row.conditions) for row in rows],
    }
    traces, base = [], [x for x, _ in starts]
    for state, name in _STACK.items():
        shares = [getattr(row.counts, state) / (row.counts.samples or 1) for row in rows]
        marker = {"color": STATE_COLOURS[state], "line": {"width": 0}}
        traces.append({**bars, "name": name, "base": base, "x": shares, "marker": marker})
        base = [start + share for start, share in zip(base, shares, strict=True)]
    return traces


def _coverages(rows: Sequence[Profile], starts: Sequence[_Point]) -> Spec:
    shares = [row.counts.coverage for row in rows]
    return {
        "type": "scatter",
        "mode": "text",
        "textposition": "middle right",
        "hoverinfo": "skip",
        "showlegend": False,
        "textfont": {"size": 11, "color": MUTED},
        "x": [x + 0.02 + (share is not None) for (x, _), share in zip(starts, shares, strict=True)],
        "y": [y for _, y in starts],
        "text": ["undefined" if share is None else f"{share:.0%}" for share in shares],
    }


def _distance_text(cell: Distance | None, systems: int) -> str:
    if cell is None or systems > _MOST_WITH_TEXT:
        return ""
    if cell.distance is None:
        return "undefined"
    text = f"<b>{cell.distance:.2f}</b>"
    if cell.interval and systems <= _MOST_WITH_INTERVALS:
        text += f"<br>{cell.interval.low:.2f}–{cell.interval.high:.2f}"
    return text


def _distance_hover(subject: Subject, cell: Distance | None) -> str:
    if cell is None:
        return ""
    return f"{subject.name(cell.system)}<br>{subject.name(cell.other)}<br>{_distance_text(cell, 0)}"
