"""The image grid."""

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.web.grid.address import url_query
from vvb_core.web.grid.component import show_grid
from vvb_core.web.grid.data import source_for
from vvb_core.web.present.saving import save_step_button
from vvb_core.web.sources import page_source, pick_source
from vvb_core.web.widgets import empty_state, plain

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Image grid", anchor=False)
try:
    chosen = page_source(published=False)
    source = source_for(url_query())
    source.view(url_query())  # Refuses a link that names what is not there.
except InputError as error:
    st.error(plain(error), icon=":material/error:")
    st.button("Show the whole grid", on_click=st.query_params.clear)
    st.stop()

if not len(source.index):
    empty_state(
        "There are no images yet: the published results come without them. Import a folder of "
        "images, or a run folder.",
        "pages/import.py",
        "Import",
    )
    st.stop()

with heading:
    pick_source(chosen, published=False, keep=("dimension", "rows", "columns"))
    save_step_button("grid")
show_grid()
