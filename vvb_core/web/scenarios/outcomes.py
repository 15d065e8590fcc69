"""Changes are made in callbacks, before the page reads anything that could fail."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from vvb_core.errors import VvbError
from vvb_core.web.widgets import plain, shown_errors

_ERROR, _DONE = "scenarios_error", "scenarios_done"


@contextmanager
def reported(*, is_action: bool = True) -> Iterator[None]:
    """An error stays until the next action. If typing cleared it, Save would move mid-click."""
    if is_action:
        st.session_state.pop(_ERROR, None)
    try:
        yield
    except VvbError as error:
        st.session_state[_ERROR] = (st.query_params.to_dict(), error)


def say(done: str) -> None:
    st.session_state[_DONE] = done


def show_outcome() -> None:
    # Always there, so that the widgets below keep their places, and the text in them.
    with st.container(), shown_errors():
        if done := st.session_state.pop(_DONE, None):
            st.toast(plain(done), icon=":material/check:")
        place, error = st.session_state.get(_ERROR, (None, None))
        if error and place == st.query_params.to_dict():
            raise error
        st.session_state.pop(_ERROR, None)


def open_scenario(scenario_id: str) -> None:
    st.query_params.from_dict({"scenario": scenario_id})
