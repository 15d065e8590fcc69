"""A table of statistics, before it becomes HTML, LaTeX, a sheet or tidy rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vvb_core.reports.tables import Entry, Grid, Style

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
    "kappa_x": ("Cross-replication kappa", "coefficient"),
    "within_less_between": ("Within minus between", "points"),
    "permutation_p": ("p", "p"),
    "smallest_p": ("Smallest possible p", "p"),
    "timed_answers": ("Timed answers", "count"),
    "too_fast": ("Too fast", "count"),
    "images": ("Images", "count"),
    "flagged": ("Flagged", "count"),
    "checks": ("Attention checks", "count"),
    "checks_failed": ("Failed", "count"),
}


REFERENCE_NAMES = {
    "pooled": "All the evidence",
    "sae": "SAE's evidence",
    "iae": "IAE's evidence",
    "direct": "Direct answers",
}
"""What the reviewers' majority rests on, under each of a study's references."""


def reference_phrase(reference: str) -> str:
    """A reference's name as it stands within a sentence."""
    name = REFERENCE_NAMES[reference]
    return name if name[1].isupper() else name[0].lower() + name[1:]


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
        if self.reference in ("", "direct"):
            return self.title
        return f"{self.title} (on {reference_phrase(self.reference)})"

    @property
    def columns(self) -> Mapping[str, str]:
        return {entry.key: entry.title for row in self.rows for entry in row.entries}

    @property
    def grid(self) -> Grid:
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
