"""A band for each dimension, a rung in it for each system, and a panel for each judge.

The forest plot, the matched plot and the sensitivity plots all put their marks on this.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vvb_core.analysis.rows import Cell
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS
from vvb_core.charts import parts
from vvb_core.charts.parts import Subject
from vvb_core.charts.theme import GRID, INK, MUTED, PAPER, Spec, Style, plain

_RUNG = 11
_LEAST_BAND = 48
_TOP = 106
_AXIS_ROOM = 46
_REACH = 1.06


class Mark(NamedTuple):
    cell: Cell
    score: float | None
    hover: str
    link: str | None = None


class Ladder:
    def __init__(self, subject: Subject, rows: Sequence[Cell]) -> None:
        self._subject = subject
        self._systems = parts.systems_of(rows)
        self._judges = parts.judges_of(rows)
        self._band = max(_LEAST_BAND, _RUNG * (len(self._systems) + 1))
        self._traces: list[Spec] = []
        self._key: list[Spec] = []

    def spans(
        self,
        spans: Iterable[tuple[Cell, float | None, float | None]],
        *,
        width: float,
        opacity: float = 1,
    ) -> None:
        found = [
            (cell, low, high) for cell, low, high in spans if low is not None and high is not None
        ]
        for panel, judge in enumerate(self._judges):
            own = [span for span in found if span[0].judge == judge]
            # Thin bars, because a line has one colour, and a trace for each system draws slowly.
            bars = {
                "type": "bar",
                "orientation": "h",
                "width": width / self._band,
                "opacity": opacity,
                "hoverinfo": "skip",
                "base": [low for _, low, _ in own],
                "x": [high - low for _, low, high in own],
                "y": [self._height(cell) for cell, _, _ in own],
                "marker": {
                    "color": [self._style(cell).colour for cell, _, _ in own],
                    "line": {"width": 0},
                },
            }
            self._add(panel, bars, [cell for cell, _, _ in own])

    def marks(
        self, marks: Iterable[Mark], *, hollow: bool = False, symbol: str | None = None
    ) -> None:
        """In each system's colour and, unless a `symbol` is given, its shape."""
        found = [mark for mark in marks if mark.score is not None]
        for panel, judge in enumerate(self._judges):
            own = [mark for mark in found if mark.cell.judge == judge]
            styles = [self._style(mark.cell) for mark in own]
            symbols = symbol or [each.symbol for each in styles]
            points = {
                "type": "scatter",
                "mode": "markers",
                "hoverinfo": "text",
                "x": [mark.score for mark in own],
                "y": [self._height(mark.cell) for mark in own],
                "hovertext": [mark.hover for mark in own],
                "customdata": [mark.link for mark in own],
                "marker": _marker([each.colour for each in styles], symbols, hollow),
            }
            self._add(panel, points, [mark.cell for mark in own])

    def undefined(self, cells: Iterable[Cell]) -> None:
        """Says so on the rung, since an empty one could be taken for a hidden mark."""
        found = list(cells)
        for panel, judge in enumerate(self._judges):
            if own := [cell for cell in found if cell.judge == judge]:
                words = {
                    "type": "scatter",
                    "mode": "text",
                    "hoverinfo": "skip",
                    "text": "  undefined",
                    "textposition": "middle right",
                    "x": [0] * len(own),
                    "y": [self._height(cell) for cell in own],
                    "textfont": {"size": 10, "color": [self._style(cell).colour for cell in own]},
                }
                self._add(panel, words, own)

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
        top = _TOP + (22 if self._key else 0)
        bottom = _AXIS_ROOM + parts.legend_height(names)
        plot = len(DIMENSIONS) * self._band
        layout: Spec = {
            "height": top + plot + bottom,
            "margin": {"t": top, "b": bottom, "l": 96, "r": 96},
            "legend": {"tracegroupgap": 0},
            "barmode": "overlay",
            "legend2": {
                "orientation": "h",
                "x": 0.5,
                "xanchor": "center",
                "font": {"size": 12},
                "y": 1 + 38 / plot,
                "yanchor": "bottom",
                "yref": "paper",
                "itemclick": False,
                "itemdoubleclick": False,
            },
            "showlegend": True,
            "annotations": _end_names(),
            "shapes": [],
        }
        for panel, domain in enumerate(parts.domains(len(self._judges), 0.04)):
            layout |= _axes(panel, domain)
            title = parts.judge_heading(self._judges[panel], len(self._judges))
            layout["annotations"].append(parts.heading(title, domain))
            layout["shapes"] += [*_stripes(domain), parts.rule(panel, 0, colour=MUTED)]
        return [*self._traces, *legend, *self._key], layout

    def _style(self, cell: Cell) -> Style:
        return self._subject.styles[cell.system]

    def _height(self, cell: Cell) -> float:
        rung = (self._systems.index(cell.system) + 1) / (len(self._systems) + 1)
        return DIMENSION_BY_CODE[cell.dimension].index + rung

    def _add(self, panel: int, trace: Spec, cells: Sequence[Cell]) -> None:
        meta = {"groups": [each.system for each in cells]}
        self._traces.append({**trace, **parts.on_panel(panel), "showlegend": False, "meta": meta})


def _marker(colour: str | list[str], symbol: str | list[str], hollow: bool) -> Spec:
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
        "type": "linear",
        "automargin": False,
    }
    y = {
        "range": [len(DIMENSIONS), 0],
        "showgrid": False,
        "automargin": False,
        "ticks": "",
        "showticklabels": panel == 0,
        "tickfont": {"color": INK},
        "ticklabelstandoff": 6,
        "tickvals": [each.index + 0.5 for each in DIMENSIONS],
        "ticktext": [f"<b>{each.code}</b><br>{each.second.short_name}" for each in DIMENSIONS],
    }
    return parts.panel_axes(panel, x, y)


def _stripes(domain: list[float]) -> list[Spec]:
    across = {"type": "rect", "xref": "paper", "yref": "y", "x0": domain[0], "x1": domain[1]}
    look = {"fillcolor": GRID, "opacity": 0.4, "line": {"width": 0}, "layer": "below"}
    return [{**across, **look, "y0": at, "y1": at + 1} for at in range(0, len(DIMENSIONS), 2)]


def _end_names() -> list[Spec]:
    """The + ends, on the right. The - ends are the first panel's ticks."""
    place = {"xref": "paper", "yref": "y", "x": 1, "xanchor": "left", "xshift": 4, "align": "left"}
    return [
        {
            **place,
            "y": each.index + 0.5,
            "font": {"size": 12},
            "text": f"<b>{each.code}</b><br>{each.first.short_name}",
        }
        for each in DIMENSIONS
    ]
