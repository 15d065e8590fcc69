"""Bring scenarios, votes, runs and images into the workspace."""

import streamlit as st

from vvb_core.jobs.imports import ImportJob
from vvb_core.web.context import current
from vvb_core.web.importing import show_form, show_job

context = current()

st.title("Import")
st.markdown(
    "Bring `scenarios.jsonl`, `manifest.jsonl`, `votes.json.gz`, a run folder, or images named "
    "`system__scenario__language__cue`. Each is recognised by its content. The order does not "
    "matter, and importing twice changes nothing."
)
if context.is_demo:
    st.info("The demo imports nothing. For your own files, stop it and serve a workspace:")
    st.code("vvb import path/to/run\nvvb serve", language="bash")
elif job := ImportJob.latest(context.workspace):
    show_job(job)
else:
    show_form(context.workspace)
