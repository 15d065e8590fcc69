"""The control that saves a page's view as a step of the presentation."""

import streamlit as st

from vvb_core.analysis.query import Query
from vvb_core.reports.presentation.saved import SavablePage, save_view
from vvb_core.store.steps import MAX_CAPTION_CHARACTERS
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.widgets import shown_errors

_JUST_SAVED = "step_just_saved"


def save_step_button(page: SavablePage, **named: str) -> None:
    """Saves what the URL says, and `named` over it. A read-only server has no such button."""
    if current().read_only:
        return
    if st.session_state.pop(_JUST_SAVED, False):
        st.toast("Saved as the last step of the presentation.", icon=":material/check:")
    if st.button("Save as a step", icon=":material/slideshow:"):
        ask_for_caption(page, {**url_query(), **named})


@st.dialog("Save this view as a step")
def ask_for_caption(page: SavablePage, query: Query) -> None:
    with st.form("save_step", border=False):
        caption = st.text_input(
            "Caption", placeholder="The step's heading", max_chars=MAX_CAPTION_CHARACTERS
        )
        if st.form_submit_button("Save", type="primary"):
            with shown_errors():
                save_view(current().workspace, page, query, caption)
                st.session_state[_JUST_SAVED] = True
                st.rerun()
