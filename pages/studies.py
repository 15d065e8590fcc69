"""Create a study, hand out its links, and follow it."""

import streamlit as st

from vvb_core.store.samples import count_images
from vvb_core.studies.overview import all_studies
from vvb_core.web.context import current
from vvb_core.web.studies.creation import show_creation
from vvb_core.web.studies.study import show_study
from vvb_core.web.studies.taking_back import show_erasures
from vvb_core.web.widgets import empty_state, url_choice

workspace = current().workspace
studies = {study.name: study.label for study in all_studies(workspace)}
creating = not studies or "new" in st.query_params or "pick" in st.query_params

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("New study" if creating else "Studies")
    if not creating:
        name = url_choice("Study", "study", studies, label_visibility="collapsed", width=320)
        # Or a study that someone else creates would take this one's place under an open form.
        st.query_params["study"] = name
    if studies and st.button("Back to the studies" if creating else "New study"):
        st.query_params.from_dict({} if creating else {"new": "1"})
        st.rerun()

with st.container():
    show_erasures(workspace)
if not creating:
    show_study(workspace, name)
elif count_images(workspace):
    show_creation(workspace)
else:
    empty_state(
        "A study has people judge images, and this workspace has none yet. Import your images "
        "first. No evaluation is needed.",
        "pages/import.py",
        "Import",
    )
