import streamlit as st

from vvb_core.analysis.agreement.planner import (
    FEWEST_CHARTED,
    USUAL_DIFFERENCE,
    USUAL_HALF_WIDTH,
    plan_study,
)
from vvb_core.web.agreement.planner import ask_assumptions, ask_points, pilot_assumptions, show_plan
from vvb_core.web.agreement.sources import visible_studies
from vvb_core.web.widgets import url_choice

# No study's name holds a slash.
ASSUMED = "/assumed"

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Planner")
    pilots = {name: f"From the pilot {label}" for name, label in visible_studies().items()}
    sources = {ASSUMED: "From assumptions"} | pilots
    pilot = url_choice("Study", "study", sources, label_visibility="collapsed", width=380)
with st.container(horizontal=True):
    difference = ask_points("Difference between the methods to find, in points", USUAL_DIFFERENCE)
    half_width = ask_points("Margin on one method's agreement, in points", USUAL_HALF_WIDTH)
    images = st.number_input("Images that you can afford", FEWEST_CHARTED, 100_000, 20)
with st.container(horizontal=True):
    assumed = pilot == ASSUMED
    basis = (
        (ask_assumptions(), "From assumptions, not data") if assumed else pilot_assumptions(pilot)
    )
if basis:
    assumptions, source = basis
    show_plan(plan_study(assumptions, difference=difference, half_width=half_width), images, source)
