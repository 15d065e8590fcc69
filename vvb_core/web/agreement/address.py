"""Widgets of the Agreement page whose value stands in the URL."""

from collections.abc import Callable
from typing import Any

import streamlit as st

_DEPENDENTS = {"compare": ("cell",), "states": ("cell",)}
"""Parameters that mean something else once another has changed."""


def go_to(**parameters: str | None) -> None:
    """Sets these parameters of the URL, and removes those that are empty."""
    for name, value in parameters.items():
        for stale in (name, *_DEPENDENTS.get(name, ())):
            st.query_params.pop(stale, None)
        if value:
            st.query_params[name] = value


def linked(
    parameter: str, value: object, *, written: Callable[[Any], str | None] = str
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and write what is chosen to the URL."""
    key = f"agreement_{parameter}"
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: go_to(**{parameter: written(st.session_state[key])})}
