"""Make images from the scenarios, here or with any other generator."""

import streamlit as st

from vvb_core.construction.catalogue import read_catalogue
from vvb_core.jobs.generations import GenerationJob
from vvb_core.web.context import current
from vvb_core.web.generating.elsewhere import show_export
from vvb_core.web.generating.form import show_form
from vvb_core.web.generating.results import show_coverage, show_job
from vvb_core.web.widgets import empty_state, own_workspace_hint, url_choice

context = current()

st.title("Generate")
tabs = {"run": "Run", "prompts": "Export prompts", "coverage": "Coverage"}
tab = url_choice("Tab", "tab", tabs, tabs=True, label_visibility="collapsed")
if tab == "coverage":
    show_coverage(context.workspace)
elif context.is_demo:
    own_workspace_hint("call models to generate images")
elif tab == "run" and (job := GenerationJob.latest(context.workspace)):
    show_job(job)
elif not read_catalogue(context.workspace):
    message = "Images are made from scenarios, and this workspace has none yet."
    empty_state(message, "pages/scenarios.py", "Scenarios")
elif tab == "prompts":
    show_export(context.workspace)
else:
    st.markdown(
        "Each model draws each scenario under each condition. You see the cost first. "
        "Keys come from the environment of `vvb serve`."
    )
    show_form(context.workspace)
