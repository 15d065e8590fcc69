"""Which part of a report a link asks for. The page and a saved step both read it here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vvb_core.analysis.agreement.cases import REVIEWERS, Cases
from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.analysis.query import Parameters, Query
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, Dimension
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import reference_phrase
from vvb_core.studies.decisions import Reference
from vvb_core.studies.kinds import kind_of

SPLIT = "split"
"""In place of two sides to compare: the items on which single reviewers differ."""
BY_REFERENCE = ("judges", "reviewers", "groups", "stand-in", "breakdowns", "disagreements")
"""The tabs that show one reference at a time."""

_STATE_NAMES = {"first_only": "first end only", "second_only": "second end only"}


@dataclass(frozen=True)
class View:
    """A value that the report has no use for, as after a change of study, gives the default."""

    report: StudyReport | RatingsReport
    document: Document
    query: Query

    def _chosen(self, parameter: str, options: list[str]) -> str:
        asked = Parameters(self.query).last(parameter)
        return asked if asked in options else options[0]

    @property
    def study(self) -> StudyReport | None:
        return self.report if isinstance(self.report, StudyReport) else None

    @property
    def tabs(self) -> list[str]:
        found, study = self.report.agreement, self.study
        offered = {
            "overview": True,
            "judges": found.models,
            "reviewers": True,
            "groups": found.groups,
            "stand-in": found.models,
            "breakdowns": found.by,
            "disagreements": study,
            "cards": study and kind_of(study.study.record).has_cards,
            "corrected scores": study and found.models,
            "methods": True,
        }
        return [tab for tab, wanted in offered.items() if wanted]

    @property
    def tab(self) -> str:
        return self._chosen("tab", self.tabs)

    @property
    def references(self) -> list[Reference]:
        return list(self.study.references) if self.study else []

    @property
    def reference(self) -> Reference | None:
        """None for a file of ratings."""
        asked = Parameters(self.query).last("reference") if self.tab in BY_REFERENCE else None
        named = [each for each in self.references if each == asked]
        return next(iter(named or self.references), None)

    @property
    def found(self) -> Agreement:
        study, reference = self.study, self.reference
        return study.references[reference] if study and reference else self.report.agreement

    @property
    def source(self) -> str:
        """For a chart: whether the data are real, and what the majority rests on."""
        if len(self.references) < 2 or self.reference is None:
            return self.document.source
        return f"{self.document.source}. Majority on {reference_phrase(self.reference)}"

    @property
    def by(self) -> str:
        return self._chosen("by", list(self.found.by))

    @property
    def dimension(self) -> Dimension | None:
        asked = self._chosen("dimension", ["", *self.found.by["dimension"]])
        return DIMENSION_BY_CODE.get(asked)

    @property
    def has_states(self) -> bool:
        return bool(self.study and not self.study.study.record.design.is_selective)

    @property
    def by_state(self) -> bool:
        asked = Parameters(self.query).last("states") == "1"
        return asked and self.has_states and self.tab == "disagreements"

    @cached_property
    def cases(self) -> Cases:
        assert self.study
        assert self.reference
        return Cases(self.study.study, self.reference, by_state=self.by_state)

    @cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        """The sides that can be compared, by the value of `compare` that names them."""
        return {f"{rows}~{columns}": (rows, columns) for rows, columns in self.cases.pairs}

    @property
    def comparisons(self) -> dict[str, str]:
        """What people read for each value of `compare`."""
        sides = self.cases.sides
        titles = {
            key: f"{sides[a].title} and {sides[b].title}" for key, (a, b) in self.pairs.items()
        }
        return titles | {SPLIT: "Reviewers among themselves"}

    @property
    def compare(self) -> str:
        return self._chosen("compare", list(self.comparisons))

    @property
    def labels(self) -> list[str]:
        names = _STATE_NAMES
        if dimension := self.dimension:
            ends = dimension.first.short_name, dimension.second.short_name
            names = dict(zip(_STATE_NAMES, ends, strict=True))
        return [names.get(label, label) for label in self.cases.labels]

    @property
    def counts(self) -> list[list[int]]:
        """The confusion table of the two sides."""
        rows, columns = self.pairs[self.compare]
        return list(self.cases.counts(rows, columns, self.dimension).tolist())

    @property
    def cell(self) -> tuple[int, int]:
        """By default, the commonest disagreement."""
        counts = np.array(self.counts)
        np.fill_diagonal(counts, -1)
        cells = [divmod(int(at), len(counts)) for at in np.argsort(-counts.ravel(), kind="stable")]
        named = {f"{row},{column}": (row, column) for row, column in cells}
        return named[self._chosen("cell", list(named))]

    @property
    def items(self) -> list[int]:
        """Those that the Disagreements tab lists."""
        if self.compare == SPLIT:
            return self.cases.split(self.dimension)
        rows, columns = self.pairs[self.compare]
        return self.cases.in_cell(rows, columns, self.cell, self.dimension)

    @property
    def items_title(self) -> str:
        if self.compare == SPLIT:
            return "Reviewers are split"
        sides = (self.cases.sides[side].title for side in self.pairs[self.compare])
        said = zip(sides, self.cell, strict=True)
        return ". ".join(f"{title}: {self.labels[label]}" for title, label in said)

    def comparison_of(self, kind: str) -> str:
        """The value of `compare` for the first two sides of a kind, `judge` or `group`.

        A lone judge is set against the reviewers, and reviewers alone against each other.
        """
        sides = [key for key in self.cases.sides if key.startswith(f"{kind}:")][:2]
        pair = tuple([REVIEWERS, *sides][-2:])
        return next((key for key, each in self.pairs.items() if each == pair), SPLIT)

    def parting(self, kind: str) -> tuple[str, list[int]]:
        """A title for that comparison, and the items on which its sides differ."""
        if (compare := self.comparison_of(kind)) == SPLIT:
            return "Where reviewers are split", self.cases.split()
        first, second = self.pairs[compare]
        return f"Where {self.comparisons[compare]} part", self.cases.parting(first, second)
