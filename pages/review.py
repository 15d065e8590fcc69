"""Take a seat in an open study, and review here."""

import streamlit as st

from vvb_core.studies.overview import all_studies
from vvb_core.web.context import current
from vvb_core.web.review.component import offer_seat, seat_in_url, show_review
from vvb_core.web.widgets import empty_state

workspace = current().workspace

if reviewer := seat_in_url(workspace):
    show_review(reviewer)
else:
    st.title("Review")
    st.markdown(
        "Reviewers open their personal links, and see nothing else of this app. You can take a "
        "seat yourself here, but you are not blind once you have browsed the verdicts."
    )
    open_studies = [study for study in all_studies(workspace) if study.is_open]
    for study in open_studies:
        offer_seat(workspace, study)
    if not open_studies:
        empty_state("No study is open. Create one, or reopen one.", "pages/studies.py", "Studies")
