"""From a view of any page to a step: pinning it down when it is saved, and drawing it later."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from markupsafe import Markup

from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.analysis.choices import chosen_analysis, read_choices, source_query
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import chosen_source
from vvb_core.analysis.query import Parameters, Query
from vvb_core.charts.agreement import agreement_chart, reviewer_matrix_chart
from vvb_core.errors import InputError
from vvb_core.reports.agreement.document import study_document
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.presentation.steps import Step, grid_body
from vvb_core.reports.tables import table_html
from vvb_core.reports.views import VIEWS, view_name
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.steps import SavedStep, list_steps, save_step
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies

SavablePage = Literal["grid", "profiles", "shifts", "verifiers", "agreement"]

_TABLES_BY_TAB = {
    "judges": ("judges", "comparison"),
    "stand-in": ("alt_test",),
    "disagreements": ("confusion",),
    "cards": ("cards",),
    "corrected scores": ("corrected_scores",),
}


def save_view(workspace: Workspace, page: SavablePage, query: Query, caption: str) -> None:
    """Defaults are written out, so that no later import puts other results under the caption."""
    parameters: dict[str, Sequence[str]] = {name: Parameters(query).values(name) for name in query}
    if page == "grid":
        parameters |= chosen_source(workspace, query, for_audience=False).query
    elif page != "agreement":
        parameters["chart"] = (view_name(query, page),)
        source = source_query(chosen_analysis(workspace, query).source.evaluation)
        parameters |= {name: (value,) for name, value in source.items()}
    save_step(workspace, page, parameters, caption)


def saved_steps(workspace: Workspace, image_url: ImageUrl) -> Iterator[Step]:
    for saved in list_steps(workspace):
        try:
            if not is_withheld(workspace, saved):
                yield _step(workspace, saved, image_url)
        except InputError as error:
            yield Step(saved.caption, problem=str(error))


def is_withheld(workspace: Workspace, saved: SavedStep) -> bool:
    """Whether it is about an open study, or opens one of its images: the caption could tell."""
    parameters = Parameters(saved.parameters)
    if saved.page == "agreement":
        open_studies = {study.name for study in list_studies(workspace) if study.is_open}
        return not open_studies.isdisjoint(parameters.values("study"))
    if saved.page == "grid" and (opened := parameters.values("sample")):
        index = chosen_source(workspace, saved.parameters, for_audience=True).index
        return bool(index.hidden[index.among(opened)].any())
    return False


def agreement_step(workspace: Workspace, query: Query, title: str) -> Step:
    """One tab of a study's report, as its chart or its main table."""
    parameters = Parameters(query)
    name = next(reversed(parameters.values("study")), "")
    epsilon = float(next(reversed(parameters.values("epsilon")), EPSILON))
    report = study_report(workspace, name, epsilon=epsilon)
    document = study_document(report)
    reference = parameters.choice("reference", report.references) or report.about.primary_reference
    found, source = report.references[reference], f"{document.source}. Reference: {reference}"
    step = Step(title, f"{document.source}, study {name}", caveats=document.warnings)
    tab = next(reversed(parameters.values("tab")), "")
    if tables := document.find(*_TABLES_BY_TAB.get(tab, ()), reference=reference):
        html = Markup().join(table_html(table, document.source) for table in tables)
        return replace(step, body=Markup('<div class="vvb-tables">{}</div>').format(html))
    if tab == "reviewers" and found.reviewer_pairs:
        return replace(step, chart=reviewer_matrix_chart(found, source))
    return replace(step, sentences=[found.summary], chart=agreement_chart(found, str.upper, source))


def _step(workspace: Workspace, saved: SavedStep, image_url: ImageUrl) -> Step:
    query = saved.parameters
    if saved.page == "agreement":
        return agreement_step(workspace, query, saved.caption)
    if saved.page == "grid":
        source = chosen_source(workspace, query, for_audience=True)
        page = grid_page(source, source.view(query))
        return Step(
            saved.caption,
            f"{source.label}. {page.view.dimension.name}",
            page.notices,
            body=grid_body(page, image_url, counts=True),
        )
    choices = read_choices(workspace, query)
    chart = VIEWS[view_name(query)].draw(choices)
    return Step(saved.caption, choices.analysis.source.label, chart=chart)
