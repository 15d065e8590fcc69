"""The Agreement page's options, and its import of decisions."""

import streamlit as st

from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.studies.imported_decisions import blank_sheet, import_decisions
from vvb_core.studies.record import load_study
from vvb_core.web.agreement.address import linked
from vvb_core.web.agreement.sources import MOST_UPLOAD_MB, on_disk
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, shown_errors

_EPSILONS = {0.2: "0.2: experts", EPSILON: "0.15: trained reviewers", 0.1: "0.1: crowd workers"}


def pick_options(*, offer_names: bool) -> tuple[float, bool]:
    """Epsilon, and whether to show reviewers' names."""
    with st.popover("Options", icon=":material/tune:"):
        asked = st.query_params.get("epsilon")
        chosen = next((each for each in _EPSILONS if str(each) == asked), EPSILON)
        st.radio(
            "Allowance in the stand-in test (epsilon). Fix it before seeing results.",
            list(_EPSILONS),
            format_func=_EPSILONS.__getitem__,
            **linked("epsilon", chosen),
        )
        return chosen, offer_names and st.toggle("Show reviewers' names, here and in downloads")


def offer_import_of_decisions(study: str) -> None:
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
        if upload and st.button("Add to the study", type="primary"):
            notices: list[str] = []
            with shown_errors(), on_disk(upload) as path:
                imported = import_decisions(workspace, study, path, notices.append)
                st.success(plain("\n".join([imported.sentence, *notices])))
