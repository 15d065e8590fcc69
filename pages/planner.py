import streamlit as st

from vvb_core.analysis.agreement.planner import USUAL_DIFFERENCE, USUAL_HALF_WIDTH, plan_study
from vvb_core.web.agreement.planner import ask_assumptions, ask_points, pilot_assumptions, show_plan
from vvb_core.web.agreement.sources import visible_studies
from vvb_core.web.widgets import url_choice

# No study's name holds a slash.
ASSUMED = "/assumed"

st.title("Planner")
inputs, answer = st.columns([1, 2], gap="large")
with inputs:
    pilots = {name: f"The pilot {label}" for name, label in visible_studies().items()}
    pilot = url_choice("Plan from", "study", {ASSUMED: "Assumptions"} | pilots)
    difference = ask_points("Difference between the methods to find, in points", USUAL_DIFFERENCE)
    half_width = ask_points("Margin on one method's agreement, in points", USUAL_HALF_WIDTH)
    images = st.number_input("Images that you can afford", 6, 100_000, 20)
    basis = (
        (ask_assumptions(), "From assumptions, not from data")
        if pilot == ASSUMED
        else pilot_assumptions(pilot)
    )
if basis:
    assumptions, source = basis
    with answer:
        show_plan(
            plan_study(assumptions, difference=difference, half_width=half_width), images, source
        )
