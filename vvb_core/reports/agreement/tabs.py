"""What each tab of a report holds, on the page and on a slide."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from vvb_core.analysis.agreement.sentences import among_reviewers, group_verdicts
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.analysis.query import Parameters, Query
from vvb_core.charts.agreement import dimension_chart, glance_chart, reviewer_matrix_chart
from vvb_core.charts.chart import Chart
from vvb_core.errors import InputError
from vvb_core.reports.agreement.document import study_document
from vvb_core.reports.agreement.html import (
    examples_html,
    methods_html,
    opening_html,
    sentences_html,
)
from vvb_core.reports.agreement.view import View
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.tables import table_html
from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

Block = Chart | Markup

_EXAMPLES = 4
_TABLES = {
    "overview": ("with_cards", "references", "paper_layout", "adjudicated"),
    "judges": (
        *("judges", "comparison", "with_cards", "confusion", "between_judges", "verifiers"),
        *("states", "unsure_as_missing", "dawid_skene"),
    ),
    "reviewers": ("reviewers", "labels", "care"),
    "groups": ("group_pairs", "groups", "group_closeness", "group_judges"),
    "stand-in": ("alt_test", "ceiling", "held_out"),
    "cards": ("cards", "rejections"),
    "corrected scores": ("corrected_scores",),
}
_WITHOUT_JUDGES = ("with_cards", "ceiling", "held_out", "states", "unsure_as_missing")


def blocks(view: View) -> Iterator[Block]:
    """A tab's charts, sentences and tables. The page adds the images."""
    found, tab = view.found, view.tab
    if tab == "overview":
        yield from _chart(view)
        yield opening_html(view.document)
    elif tab == "groups":
        yield sentences_html(list(group_verdicts(found)))
    elif tab == "breakdowns":
        yield from _chart(view)
    elif tab == "methods":
        yield methods_html(view.document)
    yield from _tables(view)
    if tab == "reviewers":
        yield from _chart(view)


def examples(view: View, kind: str, image_url: ImageUrl) -> Iterator[Markup]:
    """A few images on which the first two judges, or groups, part."""
    if view.study:
        title, items = view.parting(kind)
        yield from _examples(view, title, items, image_url)


def _examples(view: View, title: str, items: list[int], image_url: ImageUrl) -> Iterator[Markup]:
    if cases := view.cases.examples(items, _EXAMPLES):
        if view.tab == "overview":
            # The majority and the judges come first. The groups have a tab of their own.
            cases = [replace(c, sides=c.sides[: 1 + len(view.found.models)]) for c in cases]
        note = f"{len(cases)} of {counted(len(items), 'item')}. {view.document.source}."
        yield examples_html(title, note, cases, image_url)


def _chart(view: View) -> Iterator[Chart]:
    found = view.found
    if view.tab == "overview":
        chart = glance_chart(found, view.source, view.document.scope)
    elif view.tab == "reviewers":
        chart = reviewer_matrix_chart(found, view.source, view.document.scope)
    elif view.tab == "breakdowns" and view.by == "dimension" and found.models:
        chart = dimension_chart(found, view.source, view.document.scope)
    else:
        return
    if chart.rows:
        yield chart


def _tables(view: View) -> Iterator[Markup]:
    keys = _TABLES.get(view.tab, ())
    if view.tab == "breakdowns":
        keys = tuple(f"{table}_by_{view.by}" for table in ("comparison", "judges", "reviewers"))
    elif view.tab == "reviewers" and not view.found.models:
        keys += _WITHOUT_JUDGES
    document = view.document
    for table in document.find(*keys, reference=view.reference or ""):
        yield table_html(table, document.source)
    if withheld := [document.withheld[key] for key in keys if key in document.withheld]:
        yield sentences_html(withheld)


class Slide(NamedTuple):
    source: str
    sentences: list[str]
    chart: Chart | None
    body: Markup
    caveats: list[str]


def slide(workspace: Workspace, query: Query, image_url: ImageUrl) -> Slide:
    """The tab that a link names, cut down to its chart, its images or its first two tables."""
    parameters = Parameters(query)
    name = parameters.last("study") or ""
    try:
        epsilon = float(parameters.last("epsilon") or EPSILON)
    except ValueError as error:
        raise InputError("In the link, epsilon must be a number, such as 0.15.") from error
    judges = parameters.values("judge")
    report = study_report(workspace, name, judges=judges, epsilon=epsilon, for_audience=True)
    view = View(report, study_document(report), query)
    document, chart = view.document, next(_chart(view), None)
    sentences = []
    if view.tab == "overview":
        about_judges = [view.found.summary] if view.found.models else [document.headline]
        sentences = [*about_judges, among_reviewers(view.found.humans, with_kappa=True)]
    elif view.tab == "groups":
        sentences = list(group_verdicts(view.found))
    if view.tab == "disagreements":
        title = view.items_title
        body = list(_examples(view, title, view.items, image_url))
        body = body or [sentences_html([f"{title}: no item."])]
    elif view.tab == "methods":
        body = [methods_html(document)]
    else:
        body = [] if chart else list(_tables(view))[:2]
    return Slide(
        source=f"{view.source}, study {name}",
        sentences=sentences,
        chart=chart,
        body=Markup('<div class="vvb-tables">{}</div>').format(Markup().join(body))
        if body
        else Markup(),
        caveats=list(document.warnings),
    )
