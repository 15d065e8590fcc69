"""An agreement report on the page: the finding, then a tab for each question."""

from collections.abc import Callable

import streamlit as st

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.results import Agreement
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.charts.agreement import agreement_chart, reviewer_matrix_chart
from vvb_core.reports.agreement.document import Document, document_of
from vvb_core.reports.agreement.files import report_files
from vvb_core.reports.agreement.html import methods_html, opening_html
from vvb_core.reports.agreement.study_tables import REFERENCE_MEANINGS
from vvb_core.reports.tables import REPORT_STYLE, table_html
from vvb_core.reports.templating import joined
from vvb_core.studies.decisions import Reference
from vvb_core.web.agreement.disagreements import show_disagreements
from vvb_core.web.charts import show_chart
from vvb_core.web.context import current
from vvb_core.web.reports import offer_files, show_tabs
from vvb_core.web.widgets import empty_state, plain

_Tabs = dict[str, Callable[[], object]]


def show_downloads(report: StudyReport | RatingsReport) -> None:
    # The ratings hold each image's verdicts, which presenting may have to hide.
    offer_files(report_files(report, with_ratings=not current().read_only))


def show_report(report: StudyReport | RatingsReport) -> None:
    if isinstance(report, StudyReport) and not report.about.decisions:
        message = "No reviewer has finished a screen yet. Send them their links."
        empty_state(message, "pages/studies.py", "See the links and the progress")
        return
    document = document_of(report)
    st.html(f"<style>{joined(REPORT_STYLE)}</style>")
    st.html(opening_html(document))
    if isinstance(report, StudyReport):
        tabs = _study_tabs(report, document)
    else:
        tabs = _View(document, report.agreement, "", str).tabs()
    tabs["Methods"] = lambda: st.html(methods_html(document))
    show_tabs(tabs, key="agreement_tab")


def open_tab() -> dict[str, str]:
    """The tab and the reference that are showing, for a saved step."""
    showing = {name: st.session_state.get(f"agreement_{name}") for name in ("tab", "reference")}
    return {name: value.lower() for name, value in showing.items() if value}


def _study_tabs(report: StudyReport, document: Document) -> _Tabs:
    def against(show: Callable[[Reference], None]) -> Callable[[], None]:
        return lambda: show(_pick_reference(report))

    def view(reference: Reference) -> _View:
        return _View(document, report.references[reference], reference, str.upper)

    primary = view(report.about.primary_reference)
    return {
        "Overview": primary.overview,
        "Judges": against(lambda reference: view(reference).judges()),
        "Reviewers": against(lambda reference: view(reference).reviewers()),
        "Stand-in": against(lambda reference: view(reference).stand_in()),
        "Breakdowns": against(lambda reference: view(reference).breakdowns()),
        "Disagreements": against(lambda reference: show_disagreements(report.study, reference)),
        "Cards": lambda: primary.tables("cards", "rejections"),
        "Corrected scores": lambda: primary.tables("corrected_scores"),
    }


def _pick_reference(report: StudyReport) -> Reference:
    references = list(report.references)
    if len(references) == 1:
        return references[0]
    return st.radio(
        "Reference",
        references,
        format_func=lambda name: f"**{name}**: {REFERENCE_MEANINGS[name]}",
        key="agreement_reference",
        horizontal=True,
        label_visibility="collapsed",
    )


class _View:
    """One file's ratings, or a study's under one reference."""

    def __init__(
        self, document: Document, found: Agreement, reference: str, judge_name: Callable[[str], str]
    ) -> None:
        self._document, self._found = document, found
        self._reference, self._judge_name = reference, judge_name
        self._source = document.source + (f". Reference: {reference}" if reference else "")

    def tabs(self) -> _Tabs:
        found = self._found
        offered = {
            "Judges": found.models and self.judges,
            "Reviewers": self.reviewers,
            "Stand-in": found.models and self.stand_in,
            "Breakdowns": found.by and self.breakdowns,
        }
        return {title: show for title, show in offered.items() if callable(show)}

    def tables(self, *keys: str) -> None:
        for table in self._document.find(*keys, reference=self._reference):
            st.html(table_html(table, self._document.source))
        for key in self._document.withheld.keys() & keys:
            st.info(plain(self._document.withheld[key]), icon=":material/info:")

    def overview(self) -> None:
        self.tables("references" if self._document.find("references") else "judges")
        if any(judge.n for judge in self._found.models.values()):
            show_chart(agreement_chart(self._found, self._judge_name, self._source), links=False)
        self.tables("paper_layout", "adjudicated")

    def judges(self) -> None:
        self.tables("judges", "comparison", "confusion", "between_judges")
        self.tables("verifiers", "states", "unsure_as_missing", "dawid_skene")

    def reviewers(self) -> None:
        left, right = st.columns(2, gap="large")
        with left:
            self.tables("reviewers")
        with right:
            self.tables("labels")
        if self._found.reviewer_pairs:
            show_chart(reviewer_matrix_chart(self._found, self._source), links=False)

    def stand_in(self) -> None:
        self.tables("alt_test", "ceiling", "held_out")

    def breakdowns(self) -> None:
        by = st.segmented_control(
            "By", list(self._found.by), default=next(iter(self._found.by)), required=True
        )
        self.tables(f"comparison_by_{by}", f"judges_by_{by}", f"reviewers_by_{by}")
