"""The deck on a page. All its steps are sent at once, so it outlives a lost connection."""

from collections.abc import Sequence

import streamlit as st

from vvb_core.reports.presentation.steps import DECK_SCRIPTS, DECK_STYLES, Step, deck_html
from vvb_core.reports.templating import joined
from vvb_core.web.assets import read_asset
from vvb_core.web.charts import PLOTLY_URL


def show_deck(steps: Sequence[Step]) -> None:
    # Plotly puts its styles into the document, where a shadow root would not see them.
    component = st.components.v2.component(
        "vvb_present",
        html='<div class="vvb-present"></div>',
        css=joined(*DECK_STYLES) + read_asset("present/present.css"),
        js=joined(*DECK_SCRIPTS) + read_asset("present/present.js"),
        isolate_styles=False,
    )
    component(key="deck", data={"deck": deck_html(steps), "plotlyUrl": PLOTLY_URL})
