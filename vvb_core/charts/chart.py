"""A figure together with what it must never be parted from: its source, caption and data."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from vvb_core.charts.theme import TEMPLATE, Spec, plain
from vvb_core.formats.tables import csv_bytes

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

EXPORT_WIDTH = 1000
PNG_SCALE = 3
SUBTITLE_CHARACTERS = 135


def plotly_script() -> Path:
    """The plotly.js that ships with Plotly, so that nothing is loaded from a CDN."""
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"


@dataclass(frozen=True)
class Chart:
    name: str
    """The stem of its files."""
    title: str
    source: str
    """Says whether the figures are real, published or simulated. It is drawn under the title."""
    caption: str
    """How to read it, as plain text."""
    traces: Sequence[Spec]
    """A point whose `customdata` is a query string leads to the grid with that query.

    One that begins with ? leads to the chart's own page.
    """
    layout: Spec
    """Needs a `height`."""
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    scope: str = ""
    """What the figure must say even without its caption. A second line under the title."""
    row_groups: Sequence[str] = ()
    """For each row, the `legendgroup` that draws it, if the legend can hide groups.

    A trace that draws several groups has each point's in `meta.groups`.
    """
    hidden: Set[str] = frozenset()
    """The groups that are left out of the figure and of its data."""

    @property
    def spec(self) -> Spec:
        """What plotly.js draws."""
        lines = [plain(self.source), plain(self.scope, wrap=SUBTITLE_CHARACTERS)]
        # Plotly sets a subtitle of one line lower than the first of two, so there are always two.
        title = {"text": plain(self.title), "subtitle": {"text": "<br>".join(lines)}}
        layout = {**self.layout, "template": TEMPLATE, "title": title}
        shown = (each for each in self.traces if each.get("legendgroup") not in self.hidden)
        return {"data": [_without(each, self.hidden) for each in shown], "layout": layout}

    @property
    def json(self) -> str:
        return msgspec.json.encode(self.spec, enc_hook=lambda array: array.tolist()).decode()

    @property
    def figure(self) -> "Figure":
        from plotly.graph_objects import Figure

        return Figure(self.spec)

    @property
    def has_links(self) -> bool:
        return _holds_text([trace.get("customdata") for trace in self.traces])

    def csv(self) -> bytes:
        groups = self.row_groups or [""] * len(self.rows)
        rows = (row for row, key in zip(self.rows, groups, strict=True) if key not in self.hidden)
        return csv_bytes([*self.header, "source"], ([*row, self.source] for row in rows))


def _without(trace: Spec, hidden: Set[str]) -> Spec:
    """A point without an x is not drawn, and leaves the trace's other arrays as they are."""
    if not hidden or "meta" not in trace:
        return trace
    points = zip(trace["x"], trace["meta"]["groups"], strict=True)
    return trace | {"x": [None if group in hidden else x for x, group in points]}


def _holds_text(value: object) -> bool:
    return any(map(_holds_text, value)) if isinstance(value, list) else isinstance(value, str)
