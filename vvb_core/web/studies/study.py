"""One study on the Studies page."""

import streamlit as st

from vvb_core.reports.monitor import describe_study
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.management import close_study, reopen_study
from vvb_core.studies.record import load_study
from vvb_core.web.studies.adjudication import show_adjudication
from vvb_core.web.studies.monitor import show_monitor
from vvb_core.web.studies.reviewers import show_links, show_reviewers
from vvb_core.web.widgets import plain, url_choice

_PARTS = {
    "progress": show_monitor,
    "links": show_links,
    "reviewers": show_reviewers,
    "adjudication": show_adjudication,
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
        if record.closed_at:
            st.button("Reopen the study", on_click=reopen_study, args=(workspace, name))
        else:
            st.button("Close the study", on_click=close_study, args=(workspace, name))
    _PARTS[part](workspace, record)
