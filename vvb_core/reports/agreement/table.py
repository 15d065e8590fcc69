"""A table of statistics, before it becomes HTML, LaTeX, a sheet or tidy rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, Literal

from vvb_core.analysis.agreement.sentences import p_text
from vvb_core.stats.agreement.bootstrap import Interval
from vvb_core.stats.agreement.undefined import Undefined

Style = Literal["count", "share", "points", "coefficient", "score", "p", "answer"]
Value = float | bool | Undefined

STATISTICS: dict[str, tuple[str, Style]] = {
    "n": ("Items", "count"),
    "items": ("Items rated", "count"),
    "ratings": ("Ratings", "count"),
    "clusters": ("Clusters", "count"),
    "missing": ("Not answered", "count"),
    "tied": ("Tied items", "count"),
    "incomplete": ("Items short of ratings", "count"),
    "accuracy": ("Agreement", "share"),
    "agreement": ("Agreement", "share"),
    "cohen_kappa": ("Cohen's kappa", "coefficient"),
    "positive_agreement": ("Positive agreement", "share"),
    "negative_agreement": ("Negative agreement", "share"),
    "precision": ("Precision", "share"),
    "recall": ("Recall", "share"),
    "tp": ("TP", "count"),
    "fp": ("FP", "count"),
    "fn": ("FN", "count"),
    "tn": ("TN", "count"),
    "pairwise_agreement": ("Pairwise agreement", "share"),
    "alpha_nominal": ("Krippendorff's alpha", "coefficient"),
    "alpha_ordinal": ("Alpha, ordinal", "coefficient"),
    "alpha_interval": ("Alpha, interval", "coefficient"),
    "fleiss_kappa": ("Fleiss' kappa", "coefficient"),
    "gwet_ac1": ("Gwet's AC1", "coefficient"),
    "gap": ("Minus the reviewer", "points"),
    "holm_p": ("Holm's p", "p"),
    "winning_rate": ("Winning rate", "share"),
    "clustered_winning_rate": ("Allowing for clusters", "share"),
    "advantage_probability": ("Advantage probability", "coefficient"),
    "passes": ("Passes", "answer"),
}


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
    def caveat(self) -> str | None:
        if isinstance(self.value, Undefined) or self.interval is None:
            return None
        if isinstance(self.interval, Undefined):
            return f"No interval: {self.interval.reason}"
        return self.interval.caveat and f"Interval {self.interval.caveat}"

    @property
    def footnote(self) -> str | None:
        """The caveat, with one note for all the slight ones. The CSV and JSON have their counts."""
        slight = isinstance(self.interval, Interval) and not self.interval.doubtful
        return "A few undefined resamples were dropped" if slight and self.caveat else self.caveat

    @property
    def full_text(self) -> str:
        parts = self.text, self.interval_text, self.caveat and f"({self.caveat})"
        return " ".join(filter(None, parts))

    def _formatted(self, number: float) -> str:
        if self.style == "answer":
            return "yes" if number else "no"
        if self.style == "p":
            return p_text(number)
        scale = 100 if self.style in ("share", "points") else 1
        form = {"count": ",.0f", "share": "z.1f", "points": "+z.1f", "score": "+z.2f"}
        return format(scale * number, form.get(self.style, "z.3f"))


def entries(result: Any, *keys: str) -> list[Entry]:
    """Those fields of a result that apply, each with its interval."""
    intervals = getattr(result, "intervals", None) or {}
    return [
        Entry(key, *STATISTICS[key], value, intervals.get(key))
        for key in keys
        if (value := getattr(result, key)) is not None
    ]


@dataclass(frozen=True)
class Row:
    subject: str
    entries: Sequence[Entry]
    group: str = ""


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    note: str
    rows: Sequence[Row]
    subject: str = ""
    """The heading of the subjects' column."""
    group: str = ""
    reference: str = ""
    upright: bool = False
    """Shown with a row for each statistic, and a column for each subject."""

    @property
    def caption(self) -> str:
        return f"{self.title} (reference: {self.reference})" if self.reference else self.title

    @property
    def columns(self) -> Mapping[str, str]:
        return {entry.key: entry.title for row in self.rows for entry in row.entries}

    @property
    def grid(self) -> "Grid":
        columns = self.columns
        cells = [
            [found.get(key) for key in columns]
            for found in ({entry.key: entry for entry in row.entries} for row in self.rows)
        ]
        if self.upright:
            turned = [list(column) for column in zip(*cells, strict=True)]
            subjects = [row.subject for row in self.rows]
            return Grid([""], subjects, [[title] for title in columns.values()], turned)
        roles = [role for role in ("group", "subject") if any(getattr(r, role) for r in self.rows)]
        labels = [[getattr(row, role) for role in roles] for row in self.rows]
        return Grid([getattr(self, role) for role in roles], list(columns.values()), labels, cells)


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
