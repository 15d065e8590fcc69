"""A band for each dimension, a rung in it for each system, and a panel for each method.

The forest plot, the matched plot and the sensitivity plots all put their marks on this.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vvb_core.analysis.rows import Cell
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.charts import parts
from vvb_core.charts.parts import Subject
from vvb_core.charts.theme import GRID, INK, MUTED, PAPER, Spec, plain

_RUNG = 11
_LEAST_BAND = 48
_TOP = 92
_AXIS_ROOM = 46
_REACH = 1.06


class Mark(NamedTuple):
    cell: Cell
    score: float | None
    hover: str
    link: str | None = None


class Ladder:
    def __init__(self, subject: Subject, systems: Sequence[str]) -> None:
        self._subject = subject
        self._systems = list(systems)
        self._methods = subject.analysis.methods
        self._traces: list[Spec] = []
        self._key: list[Spec] = []

    def spans(
        self,
        spans: Iterable[tuple[Cell, float | None, float | None]],
        *,
        width: float,
        opacity: float = 1,
    ) -> None:
        lines: dict[tuple[str, int], Spec] = {}
        for cell, low, high in spans:
            if low is not None and high is not None:
                line = lines.setdefault(self._group(cell), {"x": [], "y": []})
                line["x"] += [low, high, None]
                line["y"] += [self._height(cell), self._height(cell), None]
        for (system, panel), line in lines.items():
            stroke = {"color": self._subject.styles[system].colour, "width": width}
            look = {"mode": "lines", "line": stroke, "opacity": opacity, "hoverinfo": "skip"}
            self._traces.append(self._trace(system, panel) | line | look)

    def marks(
        self, marks: Iterable[Mark], *, hollow: bool = False, symbol: str | None = None
    ) -> None:
        """In each system's colour and, unless a `symbol` is given, its shape."""
        groups: dict[tuple[str, int], list[Mark]] = {}
        for mark in marks:
            if mark.score is not None:
                groups.setdefault(self._group(mark.cell), []).append(mark)
        for (system, panel), group in groups.items():
            style = self._subject.styles[system]
            points = {
                "mode": "markers",
                "x": [mark.score for mark in group],
                "y": [self._height(mark.cell) for mark in group],
                "hovertext": [mark.hover for mark in group],
                "hoverinfo": "text",
                "customdata": [mark.link for mark in group],
                "marker": _marker(style.colour, symbol or style.symbol, hollow),
            }
            self._traces.append(self._trace(system, panel) | points)

    def undefined(self, cells: Iterable[Cell]) -> None:
        """Says so on the rung, since an empty one could be taken for a hidden mark."""
        for cell in cells:
            system, panel = self._group(cell)
            font = {"size": 10, "color": self._subject.styles[system].colour}
            words = {"mode": "text", "text": ["  undefined"], "textposition": "middle right"}
            place = {"x": [0], "y": [self._height(cell)], "textfont": font, "hoverinfo": "skip"}
            self._traces.append(self._trace(system, panel) | words | place)

    def explain(self, name: str, *, hollow: bool = False, symbol: str = "circle") -> None:
        """Adds to the key of marks, which stands apart from the legend of systems."""
        marker = _marker(INK, symbol, hollow)
        self._key.append(_entry(plain(name), marker) | {"legend": "legend2"})

    def drawing(self, *, symbol: str | None = None) -> tuple[list[Spec], Spec]:
        """`symbol` is for the legend of systems, where shapes stand for something else."""
        names = [self._subject.name(system) for system in self._systems]
        legend = []
        for system, name in zip(self._systems, names, strict=True):
            style = self._subject.styles[system]
            marker = _marker(style.colour, symbol or style.symbol, hollow=False)
            legend.append(_entry(name, marker) | {"legendgroup": system})
        top = _TOP + (26 if self._key else 0)
        bottom = _AXIS_ROOM + parts.legend_height(names)
        plot = len(DIMENSIONS) * max(_LEAST_BAND, _RUNG * (len(self._systems) + 1))
        layout: Spec = {
            "height": top + plot + bottom,
            "margin": {"t": top, "b": bottom, "l": 128, "r": 104},
            "legend": {"tracegroupgap": 0},
            "legend2": {
                "orientation": "h",
                "x": 0.5,
                "xanchor": "center",
                "font": {"size": 12},
                "y": 1 + 26 / plot,
                "yanchor": "bottom",
                "yref": "paper",
                "itemclick": False,
                "itemdoubleclick": False,
            },
            "showlegend": True,
            "annotations": _end_names(),
            "shapes": [],
        }
        for panel, domain in enumerate(parts.domains(len(self._methods), 0.04)):
            layout |= _axes(panel, domain)
            title = parts.method_heading(self._methods[panel])
            layout["annotations"].append(parts.heading(title, domain))
            layout["shapes"] += [*_stripes(panel), parts.rule(panel, 0, colour=MUTED)]
        # A panel with no trace at all would not be drawn.
        empty: list[Spec] = [
            self._trace("", panel) | {"x": [], "y": []} for panel in range(len(self._methods))
        ]
        return [*empty, *self._traces, *legend, *self._key], layout

    def _group(self, cell: Cell) -> tuple[str, int]:
        return cell.system, self._methods.index(cell.method)

    def _height(self, cell: Cell) -> float:
        rung = (self._systems.index(cell.system) + 1) / (len(self._systems) + 1)
        return DIMENSION_BY_CODE[cell.dimension].index + rung

    def _trace(self, system: str, panel: int) -> Spec:
        shared = {"type": "scatter", "showlegend": False, "legendgroup": system}
        return shared | parts.on_panel(panel)


def _marker(colour: str, symbol: str, hollow: bool) -> Spec:
    line = {"color": colour, "width": 1.4}
    return {"color": PAPER if hollow else colour, "symbol": symbol, "size": 7, "line": line}


def _entry(name: str, marker: Spec) -> Spec:
    nowhere = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return {**nowhere, "name": name, "marker": marker}


def _axes(panel: int, domain: list[float]) -> Spec:
    x = {
        "domain": domain,
        "range": [-_REACH, _REACH],
        "tickvals": [-1, -0.5, 0, 0.5, 1],
        "ticktext": ["−1", "−0.5", "0", "+0.5", "+1"],
        "title": {"text": "Score"},
        "automargin": False,
    }
    return parts.panel_axes(panel, x, {"range": [len(DIMENSIONS), 0], "visible": False})


def _stripes(panel: int) -> list[Spec]:
    suffix = parts.axis_suffix(panel)
    across = {"type": "rect", "xref": f"x{suffix} domain", "yref": f"y{suffix}", "x0": 0, "x1": 1}
    look = {"fillcolor": GRID, "opacity": 0.4, "line": {"width": 0}, "layer": "below"}
    return [{**across, **look, "y0": at, "y1": at + 1} for at in range(0, len(DIMENSIONS), 2)]


def _end_names() -> list[Spec]:
    names: list[Spec] = []
    for dimension in DIMENSIONS:
        level = {"xref": "paper", "yref": "y", "y": dimension.index + 0.5, "font": {"size": 12}}
        left = {"x": 0, "xanchor": "right", "xshift": -4}
        names += [
            {
                **level,
                "x": 0,
                "xanchor": "left",
                "xshift": -122,
                "text": f"<b>{dimension.code}</b>",
            },
            {**level, **left, "text": dimension.second.short_name},
            {**level, "x": 1, "xanchor": "left", "xshift": 4, "text": dimension.first.short_name},
        ]
    return names
