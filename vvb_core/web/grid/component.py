"""The grid and its controls: a fragment, so that using them reruns nothing else."""

from dataclasses import replace

import streamlit as st

from vvb_core.analysis.grid.page import GridPage, grid_page
from vvb_core.reports.grid import GRID_STYLES
from vvb_core.reports.templating import joined
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query, view_query, write_view
from vvb_core.web.grid.controls import show_controls
from vvb_core.web.grid.data import grid_data, source_for
from vvb_core.web.present.saving import save_from_fragment
from vvb_core.web.sheet import offer_sheet
from vvb_core.web.widgets import asset_component, plain, shown_errors

_KEY = "grid"


@st.fragment
def show_grid() -> None:
    with shown_errors():
        source = source_for(url_query())
        view = source.view(url_query())
        # The controls stand above the grid but are sent after it, so that it repaints sooner.
        controls = st.container(horizontal=True, vertical_alignment="center")
        page = grid_page(source, view)
        _show(page)
        source.searches.prepare()
        with controls:
            show_controls(source, view)
            offer_sheet(current().workspace, page)


def _show(page: GridPage) -> None:
    source = page.source
    if page.notices:
        st.warning(plain("\n".join(page.notices)))

    def apply_request() -> None:
        asked = st.session_state[_KEY]["request"]["parameters"]
        changes = {name: list(map(str, values)) for name, values in asked.items()}
        write_view(source, source.view(url_query() | changes))

    answered = (st.session_state.get(_KEY, {}).get("request") or {}).get("serial")
    result = asset_component("grid", shared_css=joined(*GRID_STYLES))(
        key=_KEY,
        data=grid_data(source, page) | {"answered": answered},
        on_request_change=apply_request,
        on_start_study_change=lambda: None,
        on_save_change=lambda: None,
        on_remove_change=lambda: None,
    )
    if current().read_only:
        return
    if result.start_study:
        evaluation = [each.name for each in source.evaluations[:1]]
        picked = {"evaluation": evaluation, "pick": result.start_study}
        st.switch_page("pages/studies.py", query_params=picked)
    if result.remove:
        st.switch_page("pages/remove.py", query_params={"kind": "sample", "name": result.remove})
    if result.save:
        save_from_fragment(view_query(source, replace(page.view, samples=tuple(result.save))))
