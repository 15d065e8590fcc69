"""The deck on a page. All its steps are sent at once, so it outlives a lost connection."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from vvb_core.analysis.query import Query
from vvb_core.reports.presentation.steps import DECK_SCRIPTS, DECK_STYLES, Step, deck_html
from vvb_core.reports.site import site_zip
from vvb_core.reports.templating import joined
from vvb_core.web.assets import read_asset
from vvb_core.web.charts import PLOTLY_URL
from vvb_core.web.context import current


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


def offer_site(source: Query) -> None:
    """A download of this same deck. It is made only when the button is pressed."""
    st.download_button(
        "Download",
        partial(site_zip, current().workspace, source),
        "presentation.zip",
        icon=":material/download:",
        help="These steps as a site that needs no server or network. Unzip it and open index.html.",
        on_click="ignore",
    )
