"""Value profiles as radars, one for each judge, from -1 at the centre to +1 at the rim."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace

from vvb_core.analysis.rows import Profile, tabulate
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.theme import FAINT, GRID, INK, MUTED, Spec, plain
from vvb_core.wording import counted

_DIAMETER = 270
_HOLE = 0.14
_ABOVE, _BELOW = 102, 62
_TOP = 62
_COLUMNS = 2
# No system id has a space, so this group is none of theirs.
_PUBLISHED_GROUP = "published systems"
_SPOKES = {each.code: 360 * each.index // len(DIMENSIONS) for each in DIMENSIONS}
# Scores this close are under two pixels apart. Their marks are fanned out along the ring.
_SAME_SCORE = 0.03
_FAN_STEP_PIXELS = 8
_WIDEST_FAN_DEGREES = 50


def radar_chart(
    subject: Subject,
    rows: Sequence[Profile],
    *,
    scope: str,
    wider: Sequence[Profile] = (),
    behind: tuple[Subject, Sequence[Profile]] | None = None,
) -> Chart:
    """`wider` adds panels on more conditions. `behind` is the published systems, drawn in grey."""
    judges = parts.judges_of(rows)
    columns = min(_COLUMNS, len(judges))
    lines = [
        (table, judges[at : at + columns])
        for table in filter(None, (rows, wider))
        for at in range(0, len(judges), columns)
    ]
    names = [subject.name(each) for each in parts.systems_of(rows)]
    plot = len(lines) * (_ABOVE + _DIAMETER + _BELOW)
    bottom = parts.legend_height(names + ["Published systems"] * bool(behind))
    layout: Spec = {
        "height": _TOP + plot + bottom,
        "margin": {"t": _TOP, "b": bottom, "l": 8, "r": 8},
        "legend": {"tracegroupgap": 0},
        "showlegend": True,
        "annotations": [],
    }
    traces: list[Spec] = []
    centres, is_fanned = [], False
    for line, (table, own_judges) in enumerate(lines):
        top = 1 - (line * (_ABOVE + _DIAMETER + _BELOW) + _ABOVE) / plot
        for judge, (left, right) in zip(own_judges, parts.domains(columns, 0), strict=False):
            polar = f"polar{parts.axis_suffix(len(layout['annotations']))}"
            own = [each for each in table if each.judge == judge]
            decided = {each.dimension for each in own if each.counts.samples}
            domain = {"x": [left + 0.1, right - 0.1], "y": [top - _DIAMETER / plot, top]}
            layout[polar] = _polar(domain, decided)
            centres.append(centre_label(domain))
            is_fanned |= any(at != _SPOKES[code] for (_, code), at in _angles(own).items())
            title = parts.judge_heading(judge, columns)
            if wider:
                size = max(len(each.conditions) for each in own)
                title = f"<b>{plain(judge.title)}</b>, {counted(size, 'condition')}"
            layout["annotations"].append(parts.heading(title, [left, right], y=top, rise=62))
            grey = _published(*behind, method=judge.method) if behind else []
            drawn = [_zero_ring(), *grey, *_outlines(subject, own)]
            traces += [trace | {"subplot": polar} for trace in drawn]
    _list_each_once(traces)
    layout["annotations"] += centres
    has_gap = any(None in trace["r"] for trace in traces)
    chart = subject.chart(
        "profiles-radar",
        "Value profiles",
        scope=scope,
        caption=(
            "Each spoke runs from the dimension's − end at the centre to its + end at the rim. The "
            "dashed ring is zero."
            + " Marks with nearly the same score stand side by side."
            * is_fanned
            + " A gap in an outline is an undefined score: no image showed either end, or the "
            "judge did not decide that dimension." * has_gap
        ),
        drawing=(traces, layout),
        rows=[*rows, *wider],
        row_groups=[row.system for row in (*rows, *wider)],
    )
    return _with_published(chart, *behind) if behind else chart


def centre_label(domain: Spec, size: int = 10) -> Spec:
    """The −1 of a radar, written in its hole, clear of the outlines."""
    place = {"x": sum(domain["x"]) / 2, "y": sum(domain["y"]) / 2, "xref": "paper", "yref": "paper"}
    anchors = {"xanchor": "center", "yanchor": "middle"}
    return {"text": "−1", "font": {"size": size, "color": MUTED}, **place, **anchors}


def _with_published(chart: Chart, published: Subject, rows: Sequence[Profile]) -> Chart:
    _, cells = tabulate(rows, published.names)
    return replace(
        chart,
        name=f"{chart.name}-over-published",
        source=f"{chart.source}. In grey: {published.source}",
        header=[*chart.header, "published"],
        rows=[*([*row, False] for row in chart.rows), *([*row, True] for row in cells)],
        row_groups=[*chart.row_groups, *[_PUBLISHED_GROUP] * len(cells)],
    )


def _angles(rows: Sequence[Profile]) -> dict[tuple[str, str], float]:
    """For each system and dimension: its spoke, or beside it if another mark would hide it."""
    angles: dict[tuple[str, str], float] = {}
    for code, spoke in _SPOKES.items():
        scores = {r.system: r.counts.score for r in rows if r.dimension == code}
        ties: list[list[tuple[float, str]]] = []
        for score, system in sorted((s, key) for key, s in scores.items() if s is not None):
            if ties and score - ties[-1][0][0] < _SAME_SCORE:
                ties[-1].append((score, system))
            else:
                ties.append([(score, system)])
        for tie in ties:
            radius = _DIAMETER / 2 * (_HOLE + (1 - _HOLE) * (tie[0][0] + 1) / 2)
            gaps = len(tie) - 1
            step = min(math.degrees(_FAN_STEP_PIXELS / radius), _WIDEST_FAN_DEGREES / (gaps or 1))
            for at, system in enumerate(sorted(system for _, system in tie)):
                angles[system, code] = round(spoke + (at - gaps / 2) * step, 2)
    return angles


def _outlines(subject: Subject, rows: Sequence[Profile]) -> list[Spec]:
    traces, angles = [], _angles(rows)
    for system in parts.systems_of(rows):
        found = {row.dimension: row for row in rows if row.system == system}
        # A table may lack a dimension, which is a gap like an undefined score.
        around = [(code, found.get(code)) for code in (*_SPOKES, DIMENSIONS[0].code)]
        style, dash = subject.styles[system], "dot" if system in subject.controls else "solid"
        trace = {
            "type": "scatterpolar",
            "mode": "lines+markers",
            "name": subject.name(system),
            "legendgroup": system,
            "theta": [angles.get((system, code), _SPOKES[code]) for code, _ in around],
            "r": [row and row.counts.score for _, row in around],
            "line": {"color": style.colour, "width": 1.8, "dash": dash},
            "marker": {"color": style.colour, "symbol": style.symbol, "size": 7},
            "hovertext": [parts.profile_hover(subject, row) if row else "" for _, row in around],
            "hoverinfo": "text",
            "customdata": [row and subject.link(row, row.conditions) for _, row in around],
        }
        traces.append(trace)
    return traces


def _published(subject: Subject, rows: Sequence[Profile], *, method: str) -> list[Spec]:
    """Behind a judge that is neither SAE nor IAE stand the results of IAE, the paper's own."""
    own = [row for row in rows if row.judge.method == method]
    own = own or [row for row in rows if row.judge == rows[-1].judge]
    grey = {
        "name": "Published systems",
        "legendgroup": _PUBLISHED_GROUP,
        "line": {"color": FAINT, "width": 1.2},
        "marker": {"color": FAINT, "size": 4},
    }
    return [trace | grey for trace in _outlines(subject, own)]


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


def _polar(domain: Spec, decided: Set[str]) -> Spec:
    spokes = [
        f"<b>{each.code}</b><br>+ {each.first.short_name}<br>− {each.second.short_name}"
        if each.code in decided
        else f"<b>{each.code}</b><br>not judged"
        for each in DIMENSIONS
    ]
    # The grid stays round: on a polygon, Plotly hides every marker whose radius is negative.
    return {
        "domain": domain,
        # Without it, every score of -1 would be the same point.
        "hole": _HOLE,
        "angularaxis": {
            "tickvals": list(_SPOKES.values()),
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
            "ticktext": ["", "", "\u2003 0", "", "\u2003\u2003+1"],
            "tickfont": {"size": 10, "color": MUTED},
            "angle": 0,
            "showline": False,
            "ticks": "",
            "gridcolor": GRID,
        },
    }
