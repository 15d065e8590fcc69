"""The presentation."""

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.reports.presentation.story import presentation_steps
from vvb_core.web.context import current
from vvb_core.web.explorer.page import show_dead_end
from vvb_core.web.grid.data import image_url
from vvb_core.web.present.deck import offer_site, show_deck
from vvb_core.web.present.editing import edit_steps
from vvb_core.web.sources import page_source, pick_source

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Present", anchor=False)
source = page_source(published=True, demo_opens_on_the_paper=True)
try:
    with heading:
        pick_source(source, published=True)
        edit_steps()
    with st.spinner("Preparing the steps"):
        steps = presentation_steps(current().workspace, source, image_url)
except InputError as error:
    show_dead_end(error)
    st.stop()

with heading:
    offer_site(source)
show_deck(steps)
