"""A figure together with what it must never be parted from: its source, caption and data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vvb_core.charts.theme import TEMPLATE, Spec, plain
from vvb_core.formats.tables import csv_bytes

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

EXPORT_WIDTH = 1000
SUBTITLE_CHARACTERS = 135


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
    """A point whose `customdata` is a query string leads to the grid with that query."""
    layout: Spec
    """Needs a `height`."""
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    scope: str = ""
    """What the figure must say even without its caption. A second line under the title."""

    @property
    def spec(self) -> Spec:
        """What plotly.js draws."""
        lines = [plain(self.source), plain(self.scope, wrap=SUBTITLE_CHARACTERS)]
        title = {"text": plain(self.title), "subtitle": {"text": "<br>".join(filter(None, lines))}}
        layout = {**self.layout, "template": TEMPLATE, "title": title}
        return {"data": list(self.traces), "layout": layout}

    @property
    def figure(self) -> "Figure":
        from plotly.graph_objects import Figure

        return Figure(self.spec)

    def csv(self) -> bytes:
        return csv_bytes([*self.header, "source"], ([*row, self.source] for row in self.rows))
