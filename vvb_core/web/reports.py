"""The downloads of a page with a report."""

from collections.abc import Iterable

import streamlit as st

from vvb_core.reports.files import ReportFile


def offer_files(files: Iterable[ReportFile]) -> None:
    """Each is made only when its button is pressed."""
    with st.popover("Download", icon=":material/download:"):
        for file in files:
            st.download_button(
                file.title, file.content, file.name, on_click="ignore", width="stretch"
            )
