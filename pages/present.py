"""The presentation."""

import streamlit as st

from vvb_core.reports.presentation.story import presentation_steps
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.grid.component import image_url
from vvb_core.web.present.deck import show_deck
from vvb_core.web.present.editing import edit_steps
from vvb_core.web.widgets import use_whole_window

use_whole_window()
with st.container(horizontal=True, vertical_alignment="center"):
    edit_steps()
show_deck(presentation_steps(current().workspace, url_query(), image_url))
