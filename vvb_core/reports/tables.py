"""Statistics as people read them in any report: formatted, with intervals, in a grid."""

from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Literal, Protocol

from markupsafe import Markup

from vvb_core.analysis.agreement.sentences import p_text
from vvb_core.reports.templating import render
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Undefined

REPORT_STYLE = "report.css"

Style = Literal["count", "share", "points", "coefficient", "score", "p", "answer", "dollars"]
Value = float | bool | Undefined


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    style: Style
    value: Value
    interval: Interval | Undefined | None = None

    @property
    def text(self) -> str:
        if isinstance(self.value, Undefined):
            return f"Undefined: {self.value.reason}"
        return self._formatted(self.value) + ("%" if self.style == "share" else "")

    @property
    def interval_text(self) -> str:
        if isinstance(self.value, Undefined) or not isinstance(self.interval, Interval):
            return ""
        return f"[{self._formatted(self.interval.low)}, {self._formatted(self.interval.high)}]"

    @property
    def ends(self) -> tuple[float | None, float | None]:
        if isinstance(self.interval, Interval):
            return self.interval.low, self.interval.high
        return None, None

    @property
    def caveat(self) -> str | None:
        """Why a value has no interval, where one was due."""
        if isinstance(self.interval, Undefined) and not isinstance(self.value, Undefined):
            return f"No interval: {self.interval.reason}"
        return None

    @property
    def full_text(self) -> str:
        parts = self.text, self.interval_text, self.caveat and f"({self.caveat})"
        return " ".join(filter(None, parts))

    def _formatted(self, number: float) -> str:
        if self.style == "answer":
            return "yes" if number else "no"
        if self.style == "p":
            return p_text(number)
        if self.style == "dollars":
            return f"{'-' if round(number) < 0 else ''}${abs(number):,.0f}"
        scale = 100 if self.style in ("share", "points") else 1
        form = {"count": ",.0f", "share": "z.1f", "points": "+z.1f", "score": "+z.2f"}
        return format(scale * number, form.get(self.style, "z.3f"))


@dataclass(frozen=True)
class Grid:
    """A table as it is laid out."""

    label_titles: list[str]
    titles: list[str]
    labels: list[list[str]]
    cells: list[list[Entry | None]]


@dataclass
class Footnotes:
    texts: list[str] = field(default_factory=list)

    def mark(self, text: str) -> str:
        """A letter, since a raised digit after a number reads as a power."""
        if text not in self.texts:
            self.texts.append(text)
        repeats, letter = divmod(self.texts.index(text), 26)
        return ascii_lowercase[letter] * (repeats + 1)


class Presentable(Protocol):
    """What a page, a sheet or the terminal needs of a table."""

    @property
    def key(self) -> str: ...
    @property
    def caption(self) -> str: ...
    @property
    def note(self) -> str: ...
    @property
    def grid(self) -> Grid: ...


def table_html(table: Presentable, source: str) -> Markup:
    return render(
        "report_table.html",
        table=table,
        grid=table.grid,
        source=source,
        footnotes=Footnotes(),
        is_undefined=lambda entry: isinstance(entry.value, Undefined),
    )
