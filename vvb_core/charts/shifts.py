"""What a change of language, of cue or of prompt rewriting does to the scores."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from vvb_core.analysis.rows import Change, Profile, Refinement, Shift
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.charts import parts
from vvb_core.charts.chart import Chart
from vvb_core.charts.ladder import Ladder, Mark
from vvb_core.charts.parts import NAME_CHARACTERS, Subject
from vvb_core.charts.theme import DIVERGING, INK, Spec
from vvb_core.wording import signed

_Row = TypeVar("_Row", bound=Change)

_FULL_COLOUR_AT = 0.4


def matched_chart(subject: Subject, rows: Sequence[Shift], *, scope: str = "") -> Chart:
    """The rows are of one contrast."""
    contrast = rows[0].contrast
    ladder = _dumbbells(subject, rows, lambda row: (shift_link(subject, row),) * 2)
    ladder.explain(contrast.baseline.name, hollow=True)
    ladder.explain(contrast.target.name)
    return subject.chart(
        f"shifts-matched-{contrast.key}",
        f"Matched scores: {contrast.name}",
        scope=scope,
        caption=(
            "The open mark is the baseline and the filled one the target. Both are taken from the "
            "same scenarios: those that the system has under both conditions."
        ),
        drawing=ladder.drawing(),
        rows=rows,
        row_groups=[row.system for row in rows],
    )


def refinement_chart(
    subject: Subject, rows: Sequence[Refinement], profiles: Sequence[Profile], *, scope: str
) -> Chart:
    """`profiles` has both systems of each pair, on the conditions that the pair pools."""
    whole = {(row.system, row.judge, row.dimension, row.conditions): row for row in profiles}

    def links(row: Refinement) -> tuple[str | None, ...]:
        """The grid cannot pair two systems, so a side leads there only if pairing lost nothing."""
        sides = ((row.bare, row.baseline), (row.system, row.target))
        found = ((whole[key, row.judge, row.dimension, row.conditions], n) for key, n in sides)
        return tuple(subject.link(p, p.conditions) if p.counts == n else None for p, n in found)

    ladder = _dumbbells(subject, rows, links)
    ladder.explain("Its bare system", hollow=True)
    ladder.explain("With prompt rewriting")
    return subject.chart(
        "shifts-refinement",
        "What prompt rewriting changes",
        scope=scope,
        caption=(
            "Each pair pools the conditions that both systems have, over the scenarios that both "
            "have under all of them."
        ),
        drawing=ladder.drawing(),
        rows=rows,
        row_groups=[row.system for row in rows],
    )


def heat_map_chart(subject: Subject, rows: Sequence[Shift], *, scope: str = "") -> Chart:
    """The rows are of one contrast."""
    contrast = rows[0].contrast
    shown, judges = parts.systems_of(rows), parts.judges_of(rows)
    names = [subject.name(system, wrap=NAME_CHARACTERS) for system in shown]
    # With three panels or more, the names of neighbouring ends would run into each other.
    breaks = ["<br>", "<br><br>" if len(judges) > 2 else "<br>"]
    ticks = [
        f"<b>{each.code}</b>{breaks[each.index % 2]}"
        f'<span style="font-size:9px">{each.first.short_name}</span>'
        for each in DIMENSIONS
    ]
    layout: Spec = {
        "height": 110 + 46 * len(shown) + 84,
        "margin": {"t": 110, "b": 84, "l": 16, "r": 8},
        "annotations": [],
        "shapes": [],
    }
    traces = []
    for panel, domain in enumerate(parts.domains(len(judges), 0.025)):
        judge, ink = judges[panel], {"tickfont": {"color": INK}, "ticklabelstandoff": 4}
        own = [row for row in rows if row.judge == judge]
        cells = [[row for row in own if row.system == system] for system in shown]
        x = {
            "domain": domain,
            "tickangle": 0,
            "title": {"text": "Positive is towards the end named"},
        }
        y = {"range": [len(shown) - 0.5, -0.5], "showticklabels": panel == 0}
        x |= {"range": [-0.5, len(DIMENSIONS) - 0.5], **parts.named_ticks(ticks)}
        layout |= parts.panel_axes(panel, x | ink, y | parts.named_ticks(names) | ink)
        layout["annotations"].append(parts.heading(parts.judge_heading(judge, len(judges)), domain))
        layout["shapes"] += _frames(cells, panel)
        traces.append(_heat(subject, cells) | parts.on_panel(panel))
    pointwise = "† Its own 95% interval excludes zero"
    if not any(row.uncertainty.band for row in rows):
        key = f"{pointwise}. These data give no simultaneous bands."
    else:
        key = f"Framed: the simultaneous band excludes zero. {pointwise}, but the band does not."
    return subject.chart(
        f"shifts-heat-map-{contrast.key}",
        f"Change of score: {contrast.name}",
        scope=f"{key} {scope}".strip(),
        caption=(
            "Target less baseline. With no real change, up to one interval in twenty excludes "
            "zero; the simultaneous band guards all of a judge's cells for this contrast at once, "
            "controls apart." + parts.kinds_sentence(row.uncertainty.interval_kind for row in rows)
        ),
        drawing=(traces, layout),
        rows=rows,
    )


def shift_link(subject: Subject, row: Shift) -> str | None:
    return subject.link(row, (row.contrast.baseline, row.contrast.target), paired="1")


def change_hover(subject: Subject, row: Change) -> str:
    return subject.hover(row, parts.change_text(row), parts.uncertainty_text(row.uncertainty))


def _dumbbells(
    subject: Subject, rows: Sequence[_Row], links: Callable[[_Row], Sequence[str | None]]
) -> Ladder:
    ladder = Ladder(subject, rows)
    notes = [(row, change_hover(subject, row), links(row)) for row in rows]
    ladder.spans(((row, row.baseline.score, row.target.score) for row in rows), width=1.4)
    ladder.marks((Mark(r, r.baseline.score, text, to[0]) for r, text, to in notes), hollow=True)
    ladder.marks(Mark(r, r.target.score, text, to[1]) for r, text, to in notes)
    ladder.undefined(row for row in rows if not (row.baseline.supported or row.target.supported))
    return ladder


def _survives(row: Shift) -> bool:
    return row.uncertainty.band is not None and row.uncertainty.band.excludes_zero


def _cell_text(row: Shift) -> str:
    if row.change is None:
        return '<span style="font-size:10px">undefined</span>'
    if _survives(row):
        return f"<b>{signed(row.change)}</b>"
    interval = row.uncertainty.interval
    return signed(row.change) + ("†" if interval and interval.excludes_zero else "")


def _heat(subject: Subject, cells: Sequence[Sequence[Shift]]) -> Spec:
    return {
        "type": "heatmap",
        "z": [[row.change for row in line] for line in cells],
        "text": [[_cell_text(row) for row in line] for line in cells],
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": 12},
        "hovertext": [[change_hover(subject, row) for row in line] for line in cells],
        "customdata": [[shift_link(subject, row) for row in line] for line in cells],
        "colorscale": [[0, DIVERGING[0]], [0.5, DIVERGING[1]], [1, DIVERGING[2]]],
        "zmin": -_FULL_COLOUR_AT,
        "zmax": _FULL_COLOUR_AT,
        "showscale": False,
        "hoverinfo": "text",
        "xgap": 3,
        "ygap": 3,
    }


def _frames(cells: Sequence[Sequence[Shift]], panel: int) -> list[Spec]:
    suffix = parts.axis_suffix(panel)
    frame = {"type": "rect", "xref": f"x{suffix}", "yref": f"y{suffix}"}
    return [
        {
            **frame,
            "x0": x - 0.47,
            "x1": x + 0.47,
            "y0": y - 0.46,
            "y1": y + 0.46,
            "line": {"color": INK, "width": 1.5},
        }
        for y, line in enumerate(cells)
        for x, row in enumerate(line)
        if _survives(row)
    ]
