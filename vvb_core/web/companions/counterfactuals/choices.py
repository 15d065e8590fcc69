"""Select boxes that stand in the URL, and whose options depend on those before them."""

from collections.abc import Iterable, Mapping

import streamlit as st

from vvb_core.web.widgets import url_choice


def choice(label: str, parameter: str, names: Iterable[str] | Mapping[str, str]) -> str:
    options = dict(names) if isinstance(names, Mapping) else {name: name for name in names}
    # A value that another choice has just ruled out is no mistake in the URL.
    if f"choice_{parameter}" in st.session_state and st.query_params.get(parameter) not in options:
        st.query_params.pop(parameter, None)
    return url_choice(label, parameter, options, width=240)
