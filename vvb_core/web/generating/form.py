"""Choosing what to generate, and with which models."""

import streamlit as st

from vvb_core.construction.generation import GenerationRequest
from vvb_core.jobs.generations import GenerationJob
from vvb_core.store.workspace import Workspace
from vvb_core.web.calls.form import ask_limits, config_path, last_asked, offer_starter, typed_path
from vvb_core.web.generating.choices import ask_conditions, ask_scenarios, ask_seeds
from vvb_core.web.widgets import shown_errors


def show_form(workspace: Workspace) -> None:
    last, limits = last_asked(GenerationJob, GenerationRequest(""))
    with st.form("generate", enter_to_submit=False):
        files, choices = st.columns(2, gap="large")
        config = files.text_input("Config file", last.config, placeholder="A path on the server")
        instructions = files.text_input(
            "Instructions for the rewriter",
            last.instructions or "",
            placeholder="A path. Empty: vvb's own",
            help="Used if the config names a rewriter, which adds a refined system to each model.",
        )
        with choices:
            which, how_often = st.columns((2, 1))
            with which:
                only = ask_scenarios(last.only)
            with how_often:
                seeds = ask_seeds(last.seeds)
            limits = ask_limits(limits)
        conditions = ask_conditions(workspace, last.conditions)
        if st.form_submit_button("Estimate", type="primary"):
            with shown_errors():
                request = GenerationRequest(
                    config=config_path(config),
                    conditions=conditions,
                    only=only,
                    instructions=typed_path(instructions) or None,
                    seeds=seeds,
                )
                GenerationJob.preview(workspace, request, limits)
                st.rerun()
    offer_starter("generate")
