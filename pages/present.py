"""The presentation."""

import streamlit as st

from vvb_core.analysis.choices import read_choices
from vvb_core.errors import InputError
from vvb_core.reports.presentation.story import presentation_steps
from vvb_core.web.context import current
from vvb_core.web.explorer.address import read_address
from vvb_core.web.explorer.controls import pick_source
from vvb_core.web.explorer.page import show_dead_end
from vvb_core.web.grid.data import image_url
from vvb_core.web.present.deck import show_deck
from vvb_core.web.present.editing import edit_steps

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Present", anchor=False)
workspace = current().workspace
address = read_address("profiles")  # The findings open on the same results as their own pages.
try:
    choices = read_choices(workspace, address.query)
except InputError as error:
    show_dead_end(error)
    st.stop()

with heading:
    pick_source(address, choices)
    edit_steps()
with st.spinner("Preparing the steps"):
    steps = presentation_steps(workspace, address.query, image_url)
show_deck(steps)
