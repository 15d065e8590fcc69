"""Choosing what to evaluate, and with which judges."""

import streamlit as st

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.store.workspace import Workspace
from vvb_core.web.calls.form import ask_limits, config_path, last_asked, offer_starter, typed_path
from vvb_core.web.widgets import shown_errors

_METHODS: dict[str, tuple[Method, ...]] = {"Both": METHODS, "SAE": ("sae",), "IAE": ("iae",)}


def show_form(workspace: Workspace) -> None:
    last, limits = last_asked(EvaluationJob, EvaluationRequest(""))
    with st.form("evaluate", enter_to_submit=False):
        files, choices = st.columns(2, gap="large")
        config = files.text_input("Config file", last.config, placeholder="A path on the server")
        manifest = files.text_input(
            "Manifest", last.manifest or "", placeholder="Empty: every image in the workspace"
        )
        materials = files.text_input(
            "The authors' materials folder",
            last.materials or "",
            placeholder="Empty: vvb's own prompts",
            help="Use the authors' prompts to compare with the paper.",
        )
        name = choices.text_input("Name", last.evaluation or "", placeholder="From the config")
        with choices:
            limits = ask_limits(limits)
        chosen = list(_METHODS.values()).index(last.methods)
        methods = choices.radio("Methods", list(_METHODS), chosen, horizontal=True)
        if st.form_submit_button("Estimate", type="primary"):
            with shown_errors():
                request = EvaluationRequest(
                    config_path(config),
                    typed_path(manifest) or None,
                    typed_path(materials) or None,
                    name.strip() or None,
                    _METHODS[methods],
                )
                EvaluationJob.preview(workspace, request, limits)
                st.rerun()
    offer_starter("evaluate")
