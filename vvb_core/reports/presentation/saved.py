"""From a view of any page to a step: pinning it down when it is saved, and drawing it later."""

from collections.abc import Iterator, Sequence
from typing import Literal

from vvb_core.analysis.audience import presentable_studies
from vvb_core.analysis.choices import chosen_analysis, read_choices
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import chosen_source
from vvb_core.analysis.query import Parameters, Query
from vvb_core.errors import InputError
from vvb_core.reports.agreement.tabs import slide
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.presentation.steps import Step, grid_body
from vvb_core.reports.views import VIEWS, view_name
from vvb_core.store.steps import list_steps, save_step
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies

SavablePage = Literal["grid", "profiles", "shifts", "verifiers", "agreement"]


def save_view(workspace: Workspace, page: SavablePage, query: Query, caption: str) -> None:
    """Stores the view with its defaults written out, so that no later import can change it."""
    if reason := why_withheld(workspace, page, query):
        raise InputError(f"This view cannot be a step yet. {reason}")
    parameters: dict[str, Sequence[str]] = {name: Parameters(query).values(name) for name in query}
    if page == "grid":
        source = chosen_source(workspace, query, for_audience=False)
        parameters = {**source.query, **source.view(query).parameters()}
    elif page != "agreement":
        parameters["chart"] = (view_name(query, page),)
        parameters |= chosen_analysis(workspace, query).source.query
    _step(workspace, page, parameters, caption, lambda *_: "")  # Refuses a view with nothing in it.
    save_step(workspace, page, parameters, caption)


def saved_steps(workspace: Workspace, image_url: ImageUrl) -> Iterator[Step]:
    for saved in list_steps(workspace):
        try:
            if not why_withheld(workspace, saved.page, saved.parameters):
                yield _step(workspace, saved.page, saved.parameters, saved.caption, image_url)
        except InputError as error:
            yield Step(title=saved.caption, problem=str(error))


def why_withheld(workspace: Workspace, page: str, query: Query) -> str | None:
    """Why an audience may not see this view now, nor its caption, which could tell a verdict."""
    parameters = Parameters(query)
    named = {each.partition("/")[0] for each in parameters.values("judge")}
    studies = list_studies(workspace)
    withheld = {each.name for each in studies if each.is_open} & named
    if page == "agreement":
        closed = {each.name for each in presentable_studies(workspace)}
        withheld |= {each.name for each in studies} & set(parameters.values("study")) - closed
    if withheld:
        return (
            "Reviewers may be in the audience, so a study is not presented while it is open, or "
            "while another study of its images is. Close the study first."
        )
    if page == "grid" and (opened := parameters.values("sample")):
        index = chosen_source(workspace, query, for_audience=True).index
        if index.hidden[index.among(opened)].any():
            return (
                "Reviewers may be in the audience, so the verdicts on an open study's images are "
                "not presented. Close the study first."
            )
    return None


def agreement_step(workspace: Workspace, query: Query, title: str, image_url: ImageUrl) -> Step:
    """What the Agreement page shows for this query."""
    shown = slide(workspace, query, image_url)
    return Step(
        title=title,
        source=shown.source,
        sentences=shown.sentences,
        chart=shown.chart,
        body=shown.body,
        caveats=shown.caveats,
    )


def _step(workspace: Workspace, page: str, query: Query, caption: str, image_url: ImageUrl) -> Step:
    if page == "agreement":
        return agreement_step(workspace, query, caption, image_url)
    if page == "grid":
        source = chosen_source(workspace, query, for_audience=True)
        grid = grid_page(source, source.view(query))
        return Step(
            title=caption,
            source=f"{source.label}. {grid.view.dimension.name}",
            sentences=grid.notices,
            body=grid_body(grid, image_url, counts=True),
        )
    choices = read_choices(workspace, query, for_audience=True)
    return Step(
        title=caption,
        source=choices.analysis.source.label,
        chart=VIEWS[view_name(query)].draw(choices),
        caveats=choices.analysis.caveats,
    )
