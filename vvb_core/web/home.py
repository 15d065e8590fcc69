"""The parts of the home page."""

from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from vvb_core.analysis.status import Stage, holdings
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.samples import example_images
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.web.context import Context
from vvb_core.web.review.component import join
from vvb_core.web.widgets import plain, show_table

_holdings = cached_by_revision(holdings)
_IMAGE = Markup('<img src="images/{}/screen" alt="{}" />')
_BEHIND_A_SCORE = "From any score to the pictures and reasoning behind it."


class _Card(NamedTuple):
    title: str
    meaning: str
    links: dict[str, str]
    """By page."""


_NEXT: dict[Stage, _Card] = {
    "empty": _Card(
        "Start here",
        "Import a run or images, or benchmark a generator from the starter scenarios.",
        {"import": "Import", "scenarios": "Scenarios"},
    ),
    "scenarios": _Card(
        "Next: make images",
        "Have a generator draw your scenarios, or import what it drew.",
        {"generate": "Generate", "import": "Import"},
    ),
    "samples": _Card(
        "Next: evaluate the images",
        "Have models run SAE and IAE on them, or import their votes.",
        {"evaluate": "Evaluate", "import": "Import"},
    ),
    "evaluated": _Card(
        "Explore your results",
        _BEHIND_A_SCORE,
        {"profiles": "Profiles", "grid": "Image grid"},
    ),
}


@cached_by_revision
def _examples(workspace: Workspace) -> tuple[str, list[str]] | None:
    with workspace.results.read() as connection:
        return example_images(connection, most=4)


def show_examples(workspace: Workspace) -> None:
    if found := _examples(workspace):
        sentence, images = found
        row = Markup().join(_IMAGE.format(sha256, sentence) for sha256 in images)
        st.html(Markup('<div class="vvb-examples">{}</div>').format(row))
        st.caption(plain(f"“{sentence}”, from different systems."))


def show_next_steps(context: Context) -> None:
    workspace = context.workspace
    studies = [] if context.read_only else list_studies(workspace)
    own, validate, published = st.columns(3, border=True)
    if context.is_demo or context.read_only:
        own, published = published, own
    with own:
        title, meaning, links = _own_work(context)
        _step(title, meaning)
        for page, label in links.items():
            _link(page, label)
    with published:
        _step("See what the paper found", "Real profiles and shifts, from its published counts.")
        _link("profiles", "Profiles", published="1")
        _link("shifts", "Shifts by language and place", published="1")
    with validate:
        _step("Check the judges", "People judge the evidence, and the methods are scored on it.")
        joinable = next((each for each in studies if each.is_open and each.open_token), None)
        if context.is_demo and joinable and st.button("Try reviewing", type="primary"):
            join(workspace, joinable.name, str(joinable.open_token))
        if not (context.is_demo or context.read_only):
            _link("studies", "Follow a study" if studies else "Create a study")
        _link("agreement", "Agreement")


def _own_work(context: Context) -> _Card:
    if context.read_only:
        return _Card("Look at the images", _BEHIND_A_SCORE, {"grid": "Image grid"})
    if context.is_demo:
        links = {"grid": "Image grid", "import": "Import your own"}
        return _Card("Look at the images", _BEHIND_A_SCORE, links)
    return _NEXT[_holdings(context.workspace).stage]


def _step(title: str, meaning: str) -> None:
    st.markdown(f"**{title}**  \n{meaning}")


def _link(page: str, label: str, **query: str) -> None:
    icon = ":material/arrow_forward:"
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params=query)


def show_holdings(context: Context) -> None:
    held = _holdings(context.workspace)
    for column, (name, count) in zip(st.columns(5), held.totals.items(), strict=True):
        column.metric(name.capitalize(), f"{count:,}")
    if held.evaluations:
        show_table(*held.evaluation_table())
    for gap in held.missing:
        st.info(plain(gap), icon=":material/info:")
