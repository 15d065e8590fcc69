"""Choosing what to evaluate, and with which judges."""

import streamlit as st

from vvb_core.analysis.retired import retired_scenarios
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.web.calls.form import ask_limits, config_path, last_asked, offer_starter, typed_path
from vvb_core.web.widgets import shown_errors

_METHODS: dict[str, tuple[Method, ...]] = {"Both": METHODS, "SAE": ("sae",), "IAE": ("iae",)}


def show_form(workspace: Workspace) -> None:
    last, limits = last_asked(EvaluationJob, EvaluationRequest(""))
    with st.form("evaluate", enter_to_submit=False):
        files, choices = st.columns(2, gap="large")
        config = files.text_input("Config file", last.config, placeholder="A path on the server")
        manifest = files.text_input(
            "Manifest", last.manifest or "", placeholder="Empty: the images in the workspace"
        )
        materials = files.text_input(
            "Materials folder",
            last.materials or "",
            placeholder="Empty: vvb's own prompts",
            help="The authors' prompts, to compare with the paper; or your own edits of those "
            "that `vvb export materials` writes.",
        )
        name = choices.text_input("Name", last.evaluation or "", placeholder="From the config")
        with choices:
            limits = ask_limits(limits)
            kinds, studies = st.columns(2)
        chosen = list(_METHODS.values()).index(last.methods)
        methods = kinds.radio("Methods", list(_METHODS), chosen, horizontal=True)
        with studies:
            study = _ask_study(workspace, last.study)
        include_retired = bool(retired_scenarios(workspace)) and st.checkbox(
            "Include removed and replaced scenarios", last.include_retired
        )
        if st.form_submit_button("Estimate", type="primary"):
            with shown_errors():
                request = EvaluationRequest(
                    config=config_path(config),
                    manifest=typed_path(manifest) or None,
                    materials=typed_path(materials) or None,
                    evaluation=name.strip() or None,
                    methods=_METHODS[methods],
                    study=study,
                    include_retired=include_retired,
                )
                EvaluationJob.preview(workspace, request, limits)
                st.rerun()
    offer_starter("evaluate")


def _ask_study(workspace: Workspace, last: str | None) -> str | None:
    if not (names := [study.name for study in list_studies(workspace)]):
        return None
    # By key, so that a study which is created meanwhile does not reset the choice.
    st.session_state.setdefault("study_to_evaluate", last if last in names else None)
    chosen: str | None = st.selectbox(
        "Only the images of a study",
        names,
        index=None,
        placeholder="No study",
        key="study_to_evaluate",
    )
    return chosen
