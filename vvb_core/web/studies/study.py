"""One study on the Studies page."""

import streamlit as st

from vvb_core.reports.monitor import describe_study
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.management import close_study, reopen_study
from vvb_core.studies.record import load_study
from vvb_core.web.studies.adjudication import show_adjudication
from vvb_core.web.studies.decisions_sheet import offer_import_of_decisions
from vvb_core.web.studies.links import show_links
from vvb_core.web.studies.monitor import show_monitor
from vvb_core.web.studies.packs import show_packs
from vvb_core.web.studies.reviewers import show_reviewers
from vvb_core.web.studies.taking_back import show_taking_back
from vvb_core.web.widgets import plain, url_choice

_PARTS = {
    "progress": show_monitor,
    "links": show_links,
    "packs": show_packs,
    "reviewers": show_reviewers,
    "adjudication": show_adjudication,
    "remove": show_taking_back,
}


def show_study(workspace: Workspace, name: str) -> None:
    record = load_study(workspace, name)
    st.caption(plain(describe_study(record)))
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        names = {part: part.capitalize() for part in _PARTS}
        if not kind_of(record).decides:
            del names["adjudication"]
            if st.query_params.get("part") == "adjudication":
                del st.query_params["part"]
        part = url_choice("Part", "part", names, tabs=True, label_visibility="collapsed")
        actions = st.container(horizontal=True, width="content")
    with actions:
        if record.closed_at:
            # Behind a popover, or the second half of a double click on Close would land on it.
            with st.popover("Reopen the study"):
                st.caption("While it is open, its reviewers' majority is shown nowhere as a judge.")
                st.button("Take answers again", on_click=reopen_study, args=(workspace, name))
        else:
            if kind_of(record).decides:
                offer_import_of_decisions(name)
            st.button("Close the study", on_click=close_study, args=(workspace, name))
    _PARTS[part](workspace, record)
