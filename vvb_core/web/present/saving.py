"""The control that saves a page's view as a step of the presentation."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from vvb_core.analysis.query import Query
from vvb_core.reports.presentation.saved import SavablePage, save_view, why_withheld
from vvb_core.store.steps import MAX_CAPTION_CHARACTERS
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.widgets import shown_errors

_JUST_SAVED = "step_just_saved"
_TO_SAVE = "step_to_save"


def save_step_button(page: SavablePage, **named: str | Sequence[str]) -> None:
    """Saves what the URL says, and `named` over it. A read-only server has no such button."""
    if current().read_only:
        return
    if st.session_state.pop(_JUST_SAVED, False):
        st.toast("Saved as the last step of the presentation.", icon=":material/check:")
    if st.button("Save as a step", icon=":material/slideshow:"):
        _ask_for_caption(page, {**url_query(), **named})
    elif query := st.session_state.pop(_TO_SAVE, None):
        _ask_for_caption(page, query)


def save_from_fragment(query: Query) -> NoReturn:
    """Has the page's `save_step_button` ask for the caption, in a run of the whole page.

    A fragment that reruns just after opening a dialog drops the dialog's unsent frame but not its
    content, and Streamlit's front end then blanks the page.
    """
    st.session_state[_TO_SAVE] = query
    st.rerun()


@st.dialog("Save this view as a step")
def _ask_for_caption(page: SavablePage, query: Query) -> None:
    if reason := why_withheld(current().workspace, page, query):
        st.info(f"This view cannot be a step yet. {reason}", icon=":material/info:")
        return
    with st.form("save_step", border=False):
        caption = st.text_input(
            "Caption", placeholder="The step's heading", max_chars=MAX_CAPTION_CHARACTERS
        )
        if st.form_submit_button("Save", type="primary"):
            with shown_errors():
                save_view(current().workspace, page, query, caption)
                st.session_state[_JUST_SAVED] = True
                st.rerun()
