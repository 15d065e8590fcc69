"""What every page with a report has: downloads, and tabs."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st

from vvb_core.reports.files import ReportFile


def offer_files(files: Iterable[ReportFile]) -> None:
    """Each is made only when its button is pressed."""
    with st.popover("Download", icon=":material/download:"):
        for file in files:
            st.download_button(
                file.title, file.content, file.name, on_click="ignore", width="stretch"
            )


def show_tabs(tabs: Mapping[str, Callable[[], object]], *, key: str) -> None:
    """Only the open tab is computed."""
    shown = st.tabs(list(tabs), key=key, on_change="rerun")
    for tab, show in zip(shown, tabs.values(), strict=True):
        if tab.open:
            with tab:
                show()
