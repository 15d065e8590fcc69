"""Choosing what to evaluate, and with which judges."""

from pathlib import Path

import streamlit as st

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.evaluation.starters import DEFAULT_CONFIG, Starter, write_starter
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.store.workspace import Workspace
from vvb_core.web.widgets import plain, shown_errors

_METHODS: dict[str, tuple[Method, ...]] = {"Both": METHODS, "SAE": ("sae",), "IAE": ("iae",)}
_STARTERS: dict[Starter, str] = {
    "openai": "OpenAI",
    "gemini": "Gemini",
    "openrouter": "OpenRouter",
    "local": "A local server",
}
_LAST_REQUEST = "evaluation_request"


def return_to_form(job: EvaluationJob) -> None:
    if job.exists():
        st.session_state[_LAST_REQUEST] = job.read().request.evaluation
    job.discard()


def show_form(workspace: Workspace) -> None:
    last: EvaluationRequest = st.session_state.get(_LAST_REQUEST, EvaluationRequest(""))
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
        calls, cost = choices.columns(2)
        max_calls = calls.number_input(
            "Cap on calls", 0, value=last.max_calls, placeholder="No cap"
        )
        max_cost = cost.number_input(
            "Cap in dollars", 0.0, value=last.max_cost, placeholder="No cap"
        )
        chosen = list(_METHODS.values()).index(last.methods)
        methods = choices.radio("Methods", list(_METHODS), chosen, horizontal=True)
        if st.form_submit_button("Estimate", type="primary"):
            request = EvaluationRequest(
                _path(config),
                _path(manifest) or None,
                _path(materials) or None,
                name.strip() or None,
                _METHODS[methods],
                max_calls=max_calls,
                max_cost=max_cost,
            )
            with shown_errors():
                EvaluationJob.preview(workspace, request)
                st.rerun()
    with st.expander("Write a starting config"), st.form("starter", border=False):
        provider, place = st.columns(2, gap="large")
        starter = provider.selectbox("For", list(_STARTERS), format_func=_STARTERS.__getitem__)
        path = Path(_path(place.text_input("New file", str(DEFAULT_CONFIG)))).expanduser()
        if st.form_submit_button("Write it"):
            with shown_errors():
                write_starter(starter, path)
                st.success(plain(f"Wrote {path.resolve()}. Edit it, then give its path above."))


def _path(typed: str) -> str:
    return typed.strip().strip('"')  # Windows' "Copy as path" adds quotes.
