"""Read, write and edit scenarios, and rule on the screeners' flags."""

import streamlit as st

from vvb_core.construction.catalogue import read_catalogue
from vvb_core.construction.describing import undescribed_scenarios
from vvb_core.web.context import current
from vvb_core.web.scenarios.browsing import show_scenarios, show_starter_offer
from vvb_core.web.scenarios.describing import show_undescribed
from vvb_core.web.scenarios.editor import show_new
from vvb_core.web.scenarios.flags import show_flags
from vvb_core.web.scenarios.history import show_history
from vvb_core.web.scenarios.outcomes import show_outcome
from vvb_core.web.widgets import url_choice

workspace = current().workspace
tabs = {"browse": "Browse", "flags": "Flags", "write": "Write one", "history": "History"}
catalogue = read_catalogue(workspace)
if undescribed_scenarios(workspace) or st.query_params.get("tab") == "describe":
    describing = {"describe": "No sentence yet"}
    tabs = tabs | describing if catalogue else describing | tabs

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Scenarios", anchor=False)
    tab = url_choice("Tab", "tab", tabs, tabs=True, label_visibility="collapsed")
    if (catalogue or tab != "browse") and not current().is_demo:
        with st.popover("Starter set"):
            show_starter_offer(workspace)
show_outcome()

if tab == "history":
    show_history(workspace)
elif tab == "describe":
    show_undescribed(workspace, catalogue)
else:
    show = {"browse": show_scenarios, "flags": show_flags, "write": show_new}[tab]
    show(workspace, catalogue)
