"""Create a study, hand out its links, and follow it."""

import streamlit as st

from vvb_core.analysis.choices import evaluations_of
from vvb_core.studies.overview import all_studies
from vvb_core.web.context import current
from vvb_core.web.studies.creation import show_creation
from vvb_core.web.studies.study import show_study
from vvb_core.web.widgets import empty_state, url_choice

workspace = current().workspace
studies = {study.name: study.label for study in all_studies(workspace)}
creating = not studies or "new" in st.query_params or "pick" in st.query_params

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("New study" if creating else "Studies")
    if not creating:
        name = url_choice("Study", "study", studies, label_visibility="collapsed", width=320)
    if studies and st.button("Back to the studies" if creating else "New study"):
        st.query_params.from_dict({} if creating else {"new": "1"})
        st.rerun()

if not creating:
    show_study(workspace, name)
elif evaluations_of(workspace):
    show_creation(workspace)
else:
    empty_state(
        "A study has people check an evaluation, and this workspace has none yet. "
        "Import a run folder, or votes and their images, or evaluate your own.",
        "pages/import.py",
        "Import",
    )
