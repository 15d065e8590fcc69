"""Handing out a blank sheet of decisions, and importing one that is filled."""

import streamlit as st

from vvb_core.formats.text import decoding_as
from vvb_core.studies.imported_decisions import NewNamesError, blank_sheet, import_decisions
from vvb_core.studies.record import load_study
from vvb_core.web.agreement.sources import on_disk
from vvb_core.web.agreement.uploaded import MOST_UPLOAD_MB
from vvb_core.web.context import current
from vvb_core.web.encoding_choice import encoding_selector
from vvb_core.web.widgets import plain, shown_errors


def offer_import_of_decisions(study: str) -> None:
    """A popover. Importing a sheet twice changes nothing, so a double click is harmless."""
    workspace = current().workspace
    with st.popover("Import decisions", icon=":material/upload:"):
        st.caption("For reviewers who worked in a spreadsheet. A decision is yes, no or unsure.")
        st.download_button(
            "Blank sheet",
            lambda: blank_sheet(load_study(workspace, study)),
            "decisions.csv",
            on_click="ignore",
        )
        upload = st.file_uploader(
            "Filled sheet",
            type=["csv", "tsv", "txt", "xlsx"],
            max_upload_size=MOST_UPLOAD_MB,
            key=f"decisions_{study}",
        )
        if not upload:
            return
        key = f"decisions_{upload.file_id}"
        encoding = encoding_selector(upload.getvalue(), upload.name, f"{key}_encoding")
        simulated = st.checkbox("These decisions are scripted, not people's", key=f"{key}_script")
        doubted: list[str] = st.session_state.setdefault(f"{key}_doubted", [])
        new = [name for name in doubted if st.session_state.get(f"{key}_new_{name}")]
        above_the_button = st.container()
        if st.button("Add to the study", type="primary"):
            notices: list[str] = []
            with shown_errors(), on_disk(upload) as path, decoding_as(encoding):
                try:
                    imported = import_decisions(
                        workspace,
                        study,
                        path,
                        notices.append,
                        new_reviewers=new,
                        simulated=simulated,
                    )
                except NewNamesError as error:
                    doubted += [name for name in error.names if name not in doubted]
                    st.error(plain(f"{error.problem} Correct the sheet, or tick who is new."))
                else:
                    st.success(plain("\n".join([imported.sentence, *notices])))
        for name in doubted:
            above_the_button.checkbox(plain(f"{name} is a new reviewer"), key=f"{key}_new_{name}")
