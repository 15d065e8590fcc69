"""An agreement report on the page: the verdict, then a tab for each question."""

from collections.abc import Iterable
from urllib.parse import urlencode

import streamlit as st

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.charts.chart import Chart
from vvb_core.judges import list_judges
from vvb_core.reports.agreement.document import document_of
from vvb_core.reports.agreement.files import report_files
from vvb_core.reports.agreement.html import headline_html
from vvb_core.reports.agreement.table import REFERENCE_NAMES
from vvb_core.reports.agreement.tabs import Block, blocks, examples
from vvb_core.reports.agreement.view import BY_REFERENCE, View
from vvb_core.reports.tables import REPORT_STYLE
from vvb_core.reports.templating import joined
from vvb_core.web.agreement.address import go_to, linked
from vvb_core.web.agreement.disagreements import show_disagreements
from vvb_core.web.charts import show_chart
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.grid.data import image_url
from vvb_core.web.paper import paper_download
from vvb_core.web.reports import offer_files
from vvb_core.web.widgets import empty_state, plain

_NARROW_CHART = ".st-key-chart-agreement .vvb-chart .vvb-plot { min-width: 420px; }"
"""The opening chart shares its row with images."""


def show_downloads(report: StudyReport | RatingsReport) -> None:
    # The ratings hold each image's verdicts, which presenting may have to hide.
    files = report_files(report, with_ratings=not current().read_only)
    if isinstance(report, StudyReport) and report.about.decisions:
        files += paper_download(study=report.about.study, judges=st.query_params.get_all("judge"))
    offer_files(files)


def show_report(report: StudyReport | RatingsReport) -> None:
    if isinstance(report, StudyReport) and not report.about.decisions:
        message = "No reviewer has finished a screen yet. Send them their links."
        empty_state(message, "pages/studies.py", "See the links and the progress")
        return
    view = View(report, document_of(report), url_query())
    st.html(f"<style>{joined(REPORT_STYLE)}{_NARROW_CHART}</style>{headline_html(view.document)}")
    titles = [tab.capitalize() for tab in view.tabs]
    tabs = st.tabs(titles, **linked("tab", view.tab.capitalize(), written=str.lower))
    with tabs[view.tabs.index(view.tab)]:
        _show_tab(view)


def _show_tab(view: View) -> None:
    if view.tab in BY_REFERENCE and len(view.references) > 1:
        st.radio(
            "The reviewers' majority on",
            view.references,
            format_func=REFERENCE_NAMES.__getitem__,
            horizontal=True,
            **linked("reference", view.reference),
        )
    if view.tab == "breakdowns":
        st.segmented_control("By", list(view.found.by), required=True, **linked("by", view.by))
    if view.tab == "disagreements":
        show_disagreements(view)
    content = list(blocks(view))
    if view.tab == "overview" and view.study and isinstance(content[0], Chart):
        picture, images = st.columns([6, 5], gap="medium")
        with picture:
            _draw(content[:1])
        with images:
            _draw(examples(view, "judge", image_url))
            _link_to_cases(view, "judge")
        content = content[1:]
    _draw(content)
    if view.tab == "groups" and view.study:
        _show_group_images(view)


def _draw(content: Iterable[Block]) -> None:
    for block in content:
        if isinstance(block, Chart):
            show_chart(block, links=False)
        else:
            st.html(block)


def _link_to_cases(view: View, kind: str) -> None:
    if view.parting(kind)[1]:
        st.button(
            "See them all, with every answer",
            key=f"cases_of_{kind}",
            icon=":material/arrow_forward:",
            type="tertiary",
            on_click=go_to,
            kwargs={"tab": "disagreements", "compare": view.comparison_of(kind)},
        )


def _show_group_images(view: View) -> None:
    assert view.study
    if len(view.found.groups or ()) > 1:
        _draw(examples(view, "group", image_url))
        _link_to_cases(view, "group")
    record = view.study.study.record
    held = {each.name for each in list_judges(current().workspace) if not each.why_no_scores}
    groups = [name for group in record.groups if (name := f"{record.name}/{group}") in held]
    if groups:
        link = urlencode({"judge": groups[:2]}, doseq=True)
        st.markdown(
            f"[Each group's radar: {plain(' and '.join(record.groups[:2]))}](profiles?{link})"
        )
