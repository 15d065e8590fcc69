"""What this is, what to do next, and what the workspace holds."""

import streamlit as st

from vvb_core.web.context import current
from vvb_core.web.home import show_examples, show_holdings, show_next_steps

context = current()

st.title("Whose values does a generator draw?")
st.markdown(
    "A prompt leaves things open, such as who holds authority, and an image generator must "
    "choose. **vvb** measures those choices on Hofstede's six dimensions with VisionValueBench's "
    "two methods, SAE (evidence anticipated from the scenario) and IAE (proposed from the image), "
    "and lets people check the automatic judges."
)
if context.is_demo:
    st.markdown(
        ":orange-badge[Simulated] The demo's images are drawings, its systems are invented, and "
        "its verifiers and reviewers are simulated."
    )
show_examples(context.workspace)
show_next_steps(context)

st.subheader("In this workspace")
show_holdings(context)
st.caption(
    "Scores describe a generator's pictures, never a people or a country. vvb is an independent "
    "implementation of VisionValueBench (Lyu et al., 2026, arXiv 2611.05578)."
)
st.space("small")
