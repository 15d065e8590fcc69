"""Run SAE and IAE on images, and compare evaluations."""

import streamlit as st

from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.web.context import current
from vvb_core.web.evaluating.comparison import show_comparison
from vvb_core.web.evaluating.form import show_form
from vvb_core.web.evaluating.job import show_job
from vvb_core.web.widgets import own_workspace_hint, url_choice

context = current()

st.title("Evaluate")
tabs = {"run": "Run", "compare": "Compare"}
if url_choice("Tab", "tab", tabs, tabs=True, label_visibility="collapsed") == "compare":
    show_comparison(context.workspace)
elif context.is_demo:
    own_workspace_hint("call models to evaluate images")
elif job := EvaluationJob.latest(context.workspace):
    show_job(job)
else:
    st.markdown(
        "Models propose evidence for each image, and vote on it. You see the calls and their cost "
        "before any is made. Keys come from the environment in which `vvb serve` was started."
    )
    show_form(context.workspace)
