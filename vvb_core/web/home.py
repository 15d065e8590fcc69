"""The parts of the home page."""

import streamlit as st
from markupsafe import Markup

from vvb_core.analysis.status import holdings
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.samples import example_images
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.web.context import Context
from vvb_core.web.review.component import join
from vvb_core.web.widgets import plain, show_table

_holdings = cached_by_revision(holdings)
_IMAGE = Markup('<img src="images/{}/screen" alt="{}" />')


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
    explore, validate, bring = st.columns(3, border=True)
    with explore:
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
    with bring:
        _step("Look at the images", "From any score to the pictures and reasoning behind it.")
        _link("grid", "Image grid")
        if not context.read_only:
            _link("import", "Import your own")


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
