"""Naming systems, and declaring controls and refinement pairs."""

import streamlit as st

from vvb_core.store.systems import LONGEST_NAME, amend_system, list_systems
from vvb_core.web.context import current
from vvb_core.web.widgets import shown_errors


def edit_systems_button() -> None:
    """A read-only server has no such button."""
    if not current().read_only and st.button("Edit systems", icon=":material/edit:"):
        _edit_systems()


@st.dialog("Edit systems")
def _edit_systems() -> None:
    workspace = current().workspace
    with workspace.results.read() as connection:
        systems = {each.id: each for each in list_systems(connection)}
    system = systems[st.selectbox("System", list(systems))]
    others = ["", *(each for each in systems if each != system.id)]
    with st.form(f"system_{system.id}", border=False):
        name = st.text_input("Name in pages and figures", system.name, max_chars=LONGEST_NAME)
        refines = st.selectbox(
            "Adds prompt rewriting to",
            others,
            index=others.index(system.refines) if system.refines in others else 0,
            format_func=lambda each: systems[each].name if each else "No other system",
        )
        is_control = st.checkbox(
            "A control: left out of findings, with simultaneous bands of its own", system.is_control
        )
        if st.form_submit_button("Save", type="primary"):
            with shown_errors():
                amend_system(
                    workspace, system.id, name=name, is_control=is_control, refines=refines
                )
                st.rerun()
