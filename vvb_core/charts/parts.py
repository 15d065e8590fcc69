"""Pieces that the analysis charts share: panels, labels, hover text and links to the grid."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from urllib.parse import urlencode

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.grid.view import GridView
from vvb_core.analysis.rows import Cell, Change, Uncertainty, tabulate
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, STATES
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS, Method
from vvb_core.charts.chart import SUBTITLE_CHARACTERS, Chart
from vvb_core.charts.theme import INK, Spec, Style, plain, system_styles
from vvb_core.stats.intervals import Interval
from vvb_core.stats.scores import Counts
from vvb_core.wording import counted, signed

LINE_HEIGHT = 16
NAME_CHARACTERS = 26


class Subject:
    """One analysis, as its charts name it, colour it and link to it."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def styles(self) -> dict[str, Style]:
        return system_styles(self.analysis.neighbours)

    @property
    def interval_warning(self) -> str:
        """To follow the scope of any figure that shows intervals."""
        few = self.analysis.few_scenarios
        return " With so few scenarios, intervals are likely too narrow." if few else ""

    def name(self, system: str, *, wrap: int | None = None) -> str:
        return plain(self.analysis.name_of(system), wrap=wrap)

    def link(
        self, cell: Cell, conditions: Iterable[Condition], *, paired: bool = False
    ) -> str | None:
        """The grid's query for the samples behind a number. Published numbers have none."""
        evaluation, conditions = self.analysis.source.evaluation, tuple(conditions)
        if evaluation is None or not conditions:
            return None
        view = GridView(
            method=cell.method,
            dimension=DIMENSION_BY_CODE[cell.dimension],
            systems=(cell.system,),
            conditions=conditions,
            paired=paired,
        )
        return urlencode({"evaluation": evaluation, **view.parameters()}, doseq=True)

    def hover(self, cell: Cell, *lines: str) -> str:
        where = f"{DIMENSION_BY_CODE[cell.dimension].name}, {cell.method.upper()}"
        return "<br>".join([f"<b>{self.name(cell.system)}</b>", where, *filter(None, lines)])

    def chart(
        self,
        name: str,
        title: str,
        *,
        scope: str,
        caption: str,
        drawing: tuple[Sequence[Spec], Spec],
        rows: Iterable[object],
    ) -> Chart:
        """`drawing` is traces and layout. Room is added to it for however long the scope is."""
        traces, layout = drawing
        extra = LINE_HEIGHT * (plain(scope, wrap=SUBTITLE_CHARACTERS).count("<br>") + bool(scope))
        margin = layout["margin"] | {"t": layout["margin"]["t"] + extra}
        layout = layout | {"margin": margin, "height": layout["height"] + extra}
        source = self.analysis.source.label
        return Chart(name, title, source, caption, traces, layout, *tabulate(rows), scope)


def domains(count: int, gap: float) -> list[list[float]]:
    """Equal parts of 0 to 1, with gaps between them."""
    size = (1 - gap * (count - 1)) / count
    return [[at * (size + gap), min(1.0, at * (size + gap) + size)] for at in range(count)]


def axis_suffix(panel: int) -> str:
    """Plotly's axes are x, x2, x3."""
    return str(panel + 1) if panel else ""


def on_panel(panel: int) -> Spec:
    return {"xaxis": f"x{axis_suffix(panel)}", "yaxis": f"y{axis_suffix(panel)}"}


def panel_axes(panel: int, x: Spec, y: Spec) -> Spec:
    suffix = axis_suffix(panel)
    return {
        f"xaxis{suffix}": {**x, "anchor": f"y{suffix}"},
        f"yaxis{suffix}": {**y, "anchor": f"x{suffix}"},
    }


def heading(text: str, domain: Sequence[float], *, y: float = 1, rise: int = 4) -> Spec:
    """A panel's title, centred over it."""
    place = {"x": sum(domain) / 2, "y": y, "xanchor": "center", "yanchor": "bottom"}
    return {"text": text, "xref": "paper", "yref": "paper", "yshift": rise, **place}


def method_heading(method: Method) -> str:
    return f"<b>{method.upper()}</b>: {METHOD_DESCRIPTIONS[method]}"


def rule(panel: int, x: float, *, colour: str = INK) -> Spec:
    """A dashed upright line through a panel."""
    suffix = axis_suffix(panel)
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "xref": f"x{suffix}", "yref": f"y{suffix} domain"}
    line = {"color": colour, "width": 1, "dash": "4px,3px"}
    return {"type": "line", "line": line, **ends}


def named_ticks(names: Sequence[str]) -> Spec:
    """An axis of names at 0, 1, 2: two equal names would merge on a category axis."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "showgrid": False,
        "ticks": "",
    }


def legend_height(names: Sequence[str]) -> int:
    """Plotly gives each entry of a wrapped legend the width of the widest."""
    widths = [60 + 6 * len(name) for name in names]
    if sum(widths) < 760:
        return 30
    per_line = max(1, 900 // max(widths))
    return 10 + 20 * -(-len(names) // per_line)


def interval_text(interval: Interval) -> str:
    return f"{signed(interval.low)} to {signed(interval.high)}"


def uncertainty_text(uncertainty: Uncertainty) -> str:
    named = (("95% interval", uncertainty.interval), ("Simultaneous band", uncertainty.band))
    return "<br>".join(f"{name} {interval_text(ends)}" for name, ends in named if ends)


def score_text(cell: Cell, counts: Counts) -> str:
    dimension = DIMENSION_BY_CODE[cell.dimension]
    states = zip(STATES, counts, strict=True)
    return (
        f"Score <b>{signed(counts.score)}</b> from {counted(counts.samples, 'sample')}<br>"
        + ", ".join(f"{dimension.state_name(state)} {count:,}" for state, count in states)
    )


def change_text(row: Change) -> str:
    return (
        f"{signed(row.baseline.score)} to {signed(row.target.score)} over "
        f"{counted(row.pairs, 'scenario')}<br>Change <b>{signed(row.change)}</b>"
    )
