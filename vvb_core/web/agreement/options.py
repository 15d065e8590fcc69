"""The Agreement page's options."""

import streamlit as st

from vvb_core.stats.agreement.alt_test import EPSILON
from vvb_core.web.agreement.address import linked

_EPSILONS = {0.2: "0.2: experts", EPSILON: "0.15: trained reviewers", 0.1: "0.1: crowd workers"}


def pick_options(*, offer_names: bool) -> tuple[float, bool]:
    """Epsilon, and whether to show reviewers' names."""
    with st.popover("Options", icon=":material/tune:"):
        asked = st.query_params.get("epsilon")
        chosen = next((each for each in _EPSILONS if str(each) == asked), EPSILON)
        st.radio(
            "Allowance in the stand-in test (epsilon). Fix it before seeing results.",
            list(_EPSILONS),
            format_func=_EPSILONS.__getitem__,
            **linked("epsilon", chosen),
        )
        return chosen, offer_names and st.toggle("Show reviewers' names, here and in downloads")
