"""All that was typed and decided, whether or not it was saved."""

import streamlit as st

from vvb_core.construction.history import HISTORY_HEADER, read_history
from vvb_core.store.workspace import Workspace
from vvb_core.web.scenarios.browsing import one_page
from vvb_core.web.widgets import show_table

_ON_A_PAGE = 100


def show_history(workspace: Workspace) -> None:
    st.caption(
        "Every ruling and draw, and whatever was typed into a scenario, saved or not. "
        "The newest comes first."
    )
    if rows := read_history(workspace):
        table = st.container()
        shown = one_page(rows, _ON_A_PAGE, "history")
        with table:
            show_table(HISTORY_HEADER, shown)
    else:
        st.info("Nothing has been typed or decided yet.", icon=":material/info:")
