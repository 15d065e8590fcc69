"""The one look of every chart: colour-blind-safe, on light and dark, and fit for print.

Charts are always built in the light colours. The browser swaps in `DARK` when the page is dark,
so a download is the same whatever the reader's theme.
"""

import html
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from vvb_core.benchmark.dimensions import State
from vvb_core.benchmark.methods import Method
from vvb_core.benchmark.systems import PAPER_SYSTEMS

Spec = dict[str, Any]
"""A piece of a Plotly figure as plain data, which is built many times faster than its objects."""

INK = "#1f2430"
MUTED = "#5f6775"
FAINT = "#aab1bc"
GRID = "#e3e6eb"
PAPER = "#ffffff"

# Heat maps, light enough at both ends for INK to be read on them.
DIVERGING = ("#5fa3d6", "#f4f4f2", "#ee9148")
SEQUENTIAL = ("#f4f4f2", "#5fa3d6")

DARK = {
    INK: "#ecebe8",
    MUTED: "#aba9a3",
    FAINT: "#66645f",
    GRID: "#34322f",
    PAPER: "#171614",
    DIVERGING[0]: "#1b659e",
    DIVERGING[1]: "#252422",
    DIVERGING[2]: "#a8520f",
}

# Okabe and Ito's palette, without the black and yellow that vanish on one of the backgrounds.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933", "#8a7fa8")
# Shape repeats what colour says, for print in grey. Eight colours and nine shapes give 72 pairs.
SYMBOLS = (
    *("circle", "square", "diamond", "triangle-up", "triangle-down"),
    *("hexagon", "star", "cross", "pentagon"),
)

METHOD_COLOURS: dict[Method, str] = {"sae": "#e69f00", "iae": "#0072b2"}
STATE_COLOURS: dict[State, str] = {
    "first_only": "#e08a3c",
    "both": "#6f6389",
    "second_only": "#3f8fcb",
    "neither": GRID,
}

_AXIS: Spec = {
    "gridcolor": GRID,
    "linecolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "fixedrange": True,
    "tickfont": {"color": MUTED, "size": 12},
    "title": {"font": {"color": MUTED, "size": 12}, "standoff": 8},
}

TEMPLATE: Spec = {
    "layout": {
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "colorway": list(SERIES),
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "polar": {"bgcolor": PAPER},
        "title": {
            "font": {"size": 17, "weight": 600},
            "subtitle": {"font": {"size": 12, "color": MUTED}},
            "x": 0,
            "xref": "container",
            "xanchor": "left",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"t": 22, "l": 8},
        },
        "margin": {"t": 80, "r": 16, "b": 40, "l": 16},
        "legend": {
            "orientation": "h",
            "font": {"size": 12},
            "x": 0.5,
            "xanchor": "center",
            "y": 0,
            "yref": "container",
            "yanchor": "bottom",
        },
        "annotationdefaults": {"showarrow": False},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}, "align": "left"},
        "dragmode": False,
    }
}


@dataclass(frozen=True)
class Style:
    colour: str
    symbol: str


def series_style(place: int) -> Style:
    return Style(SERIES[place % len(SERIES)], SYMBOLS[place % len(SYMBOLS)])


def system_styles(system_ids: Iterable[str]) -> dict[str, Style]:
    """Give it every system of the workspace, so that each keeps its look whatever is shown.

    The paper's systems look the same in every workspace, and in the published results.
    """
    ids = sorted(set(system_ids))
    places = {each: place for place, each in enumerate(PAPER_SYSTEMS) if each in ids}
    unused = [place for place in range(len(PAPER_SYSTEMS)) if place not in places.values()]
    free = chain(unused, count(len(PAPER_SYSTEMS)))
    places |= {each: next(free) for each in ids if each not in places}
    return {each: series_style(place) for each, place in places.items()}


def plain(text: str, *, wrap: int | None = None) -> str:
    """Users' text for a label: Plotly reads tags in it, and never breaks a line by itself."""
    lines = textwrap.wrap(text, wrap, max_lines=5, placeholder="…") if wrap else [text]
    return "<br>".join(html.escape(line, quote=False).replace("$", "&#36;") for line in lines)
