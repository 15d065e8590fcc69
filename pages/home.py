"""What this is, what to do next, and what the workspace holds."""

import streamlit as st

from vvb_core.web.context import current
from vvb_core.web.home import show_examples, show_holdings, show_own_steps, show_tour

context = current()

st.title("Whose values does a generator draw?")
st.markdown(
    "A prompt leaves things open, such as who holds authority, and an image generator must "
    "choose. **vvb** measures those choices on Hofstede's six dimensions. The judges can be "
    "people, a model of your own, or VisionValueBench's two automatic methods: SAE anticipates "
    "evidence from the scenario, and IAE proposes it from the image."
)
if context.is_demo:
    st.markdown(
        ":orange-badge[Simulated] The demo's images are drawings, its systems are invented, and "
        "its verifiers and reviewers are simulated."
    )
show_examples(context.workspace)
if context.is_demo or context.read_only:
    show_tour(context)
else:
    show_own_steps(context.workspace)
show_holdings(context.workspace)
st.caption(
    "Scores describe a generator's pictures, never a people or a country. vvb is an independent "
    "implementation of VisionValueBench (Lyu et al., 2026, arXiv 2611.05578)."
)
st.space("small")
