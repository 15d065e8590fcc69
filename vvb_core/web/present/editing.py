"""Rewording, reordering and removing saved steps."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from vvb_core.reports.presentation.saved import why_withheld
from vvb_core.store.steps import (
    MAX_CAPTION_CHARACTERS,
    SavedStep,
    change_caption,
    list_steps,
    move_step,
    remove_step,
)
from vvb_core.web.context import current
from vvb_core.web.widgets import shown_errors


def edit_steps() -> None:
    """A read-only server has no such control."""
    if current().read_only:
        return
    steps = list_steps(current().workspace)
    with st.popover("Edit steps", icon=":material/edit:"), st.container(width=680):
        if not steps:
            st.write(
                "Add your own steps with **Save as a step**, on the grid, profiles, shifts, "
                "verifiers and agreement pages."
            )
        for step in steps:
            _row(step, first=step == steps[0], last=step == steps[-1])


def _row(step: SavedStep, *, first: bool, last: bool) -> None:
    workspace, key = current().workspace, f"step_{step.id}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Caption",
            step.caption,
            key=key,
            max_chars=MAX_CAPTION_CHARACTERS,
            label_visibility="collapsed",
            on_change=_explained(lambda: change_caption(workspace, step.id, st.session_state[key])),
        )
        st.page_link(f"pages/{step.page}.py", label="Open", query_params=step.parameters)
        for label, action, disabled in (
            ("Earlier", partial(move_step, workspace, step.id, -1), first),
            ("Later", partial(move_step, workspace, step.id, 1), last),
            ("Remove", partial(remove_step, workspace, step.id), False),
        ):
            st.button(label, key=f"{key}_{label}", on_click=_explained(action), disabled=disabled)
    with shown_errors():
        if reason := why_withheld(workspace, step.page, step.parameters):
            st.caption(f"This step is skipped for now. {reason}")


def _explained(action: Callable[[], None]) -> Callable[[], None]:
    """Callbacks run before the page does, outside its handling of errors."""
    return shown_errors()(action)
