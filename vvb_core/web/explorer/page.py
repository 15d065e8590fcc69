"""One page of the explorer."""

from contextlib import suppress

import streamlit as st

from vvb_core.analysis.choices import (
    Choices,
    NothingToShowError,
    read_choices,
)
from vvb_core.errors import InputError
from vvb_core.judges import list_judges
from vvb_core.reports.views import VIEWS, Page, View, overlay_warning, view_name
from vvb_core.web.charts import show_chart
from vvb_core.web.context import current
from vvb_core.web.explorer.address import Address, read_address
from vvb_core.web.explorer.controls import show_controls
from vvb_core.web.explorer.systems import edit_systems_button
from vvb_core.web.paper import paper_download
from vvb_core.web.present.saving import save_step_button
from vvb_core.web.reports import offer_files
from vvb_core.web.sources import pick_source
from vvb_core.web.widgets import empty_state, plain


@st.fragment
def show_explorer(page: Page, title: str) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(title, anchor=False)
    address = read_address(page)
    try:
        chart, choices = (
            view_name(address.query, page),
            read_choices(current().workspace, address.query, for_audience=current().read_only),
        )
    except InputError as error:
        show_dead_end(error)
        # If the judges exist, but cannot be scored, the way on is to choose others.
        with heading, suppress(InputError):
            pick_source(address.source, published=True, keep=("chart",))
        return
    # The controls stand above the chart but are sent after it, so that it repaints sooner.
    controls = st.container(horizontal=True, vertical_alignment="center")
    try:
        _show_view(VIEWS[chart], choices, address)
    except NothingToShowError as error:
        needs_votes = not list_judges(current().workspace)
        message = plain(str(error).replace("`", ""))
        empty_state(message, "pages/import.py" if needs_votes else None, "Import")
    except InputError as error:
        show_dead_end(error)
    with heading:
        pick_source(address.source, published=True, keep=("chart",))
        if choices.analysis.source.kind != "published":
            edit_systems_button()
        save_step_button(page, **address.source)
    with controls:
        show_controls(address, choices, page, chart)
        source = choices.analysis.source
        for_a_paper = page == "profiles" and source.kind != "published"
        if for_a_paper and (files := paper_download(study=None, judges=source.judges)):
            offer_files(files)


def _show_view(view: View, choices: Choices, address: Address) -> None:
    chart = view.draw(choices)
    show_chart(chart, key="explorer", on_hide=lambda groups: address.change({"hide": groups}))
    if choices.overlay and "overlay" in view.controls:
        st.warning(plain(overlay_warning(choices.pool)), icon=":material/warning:")
    if findings := view.say(choices):
        st.subheader("Findings", anchor=False)
        st.markdown("\n".join(f"- {plain(text)}" for text in findings))
    notes = [*choices.analysis.caveats]
    if not list_judges(current().workspace):
        notes.append(
            "Your own systems appear here once a study is closed, or votes or a judge are imported."
        )
    notes.append("Scores describe a generator's pictures, never a people or a country.")
    st.caption(plain(" ".join(notes)))
    st.space("small")


def show_dead_end(error: InputError) -> None:
    st.error(plain(error), icon=":material/error:")
    with st.container(horizontal=True):
        st.button("Show the usual view", on_click=st.query_params.clear)
        st.button(
            "Show the paper's results",
            on_click=st.query_params.from_dict,
            args=[{"published": "1"}],
        )
