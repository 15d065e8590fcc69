"""One page of the explorer."""

import streamlit as st

from vvb_core.analysis.choices import (
    Choices,
    NothingToShowError,
    evaluations_of,
    read_choices,
    source_query,
)
from vvb_core.charts.radar import overlay_warning
from vvb_core.errors import InputError
from vvb_core.reports.views import VIEWS, Page, View, view_name
from vvb_core.web.charts import show_chart
from vvb_core.web.context import current
from vvb_core.web.explorer.address import read_address
from vvb_core.web.explorer.controls import pick_source, show_controls
from vvb_core.web.explorer.systems import edit_systems_button
from vvb_core.web.present.saving import save_step_button
from vvb_core.web.widgets import empty_state, plain


@st.fragment
def show_explorer(page: Page, title: str) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(title, anchor=False)
    address = read_address(page)
    try:
        chart, choices = (
            view_name(address.query, page),
            read_choices(current().workspace, address.query),
        )
    except InputError as error:
        show_dead_end(error)
        return
    # The controls stand above the chart but are sent after it, so that it repaints sooner.
    controls = st.container(horizontal=True, vertical_alignment="center")
    try:
        _show_view(VIEWS[chart], choices)
    except NothingToShowError as error:
        needs_votes = not evaluations_of(current().workspace)
        message = plain(str(error).replace("`", ""))
        empty_state(message, "pages/import.py" if needs_votes else None, "Import")
    except InputError as error:
        show_dead_end(error)
    evaluation = choices.analysis.source.evaluation
    with heading:
        pick_source(address, choices)
        if evaluation:
            edit_systems_button()
        save_step_button(page, **source_query(evaluation))
    with controls:
        show_controls(address, choices, page, chart)


def _show_view(view: View, choices: Choices) -> None:
    chart = view.draw(choices)
    show_chart(chart, key="explorer")
    if choices.overlay and "overlay" in view.controls:
        st.warning(plain(overlay_warning(choices.pool)), icon=":material/warning:")
    if findings := view.say(choices):
        st.subheader("Findings", anchor=False)
        st.markdown("\n".join(f"- {plain(text)}" for text in findings))
    notes = [*choices.analysis.caveats]
    if not evaluations_of(current().workspace):
        notes.append("Import votes or a run folder to see your own systems here.")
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
            args=[source_query(None)],
        )
