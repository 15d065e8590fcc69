"""The grid itself: a fragment, so that turning a page or opening an image reruns nothing else."""

from dataclasses import replace

import streamlit as st

from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.grid.view import MAX_COMPARED
from vvb_core.reports.grid import GRID_STYLES, blocks_html, counts_html, samples_html
from vvb_core.reports.templating import joined
from vvb_core.store.images import Size
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query, view_query, write_view
from vvb_core.web.present.saving import ask_for_caption
from vvb_core.web.widgets import asset_component, plain, shown_errors
from vvb_core.wording import counted

_KEY = "grid"


def image_url(sha256: str, size: Size) -> str:
    return f"images/{sha256}/{size}"


def current_source() -> GridSource:
    """Asked for on every run, fragments' too: a study may have opened since the last."""
    context = current()
    return chosen_source(context.workspace, url_query(), for_audience=context.read_only)


@st.fragment
def show_grid() -> None:
    with shown_errors():
        _show(current_source())


def _show(source: GridSource) -> None:
    context, evaluation = current(), source.evaluation
    page = grid_page(source, source.view(url_query()))
    if page.notices:
        st.warning(plain("\n".join(page.notices)))

    def apply_request() -> None:
        asked = st.session_state[_KEY]["request"]["parameters"]
        changes = {name: list(map(str, values)) for name, values in asked.items()}
        write_view(source, source.view(url_query() | changes))

    of_all = "" if page.shown == page.counted else f"{page.shown:,} of "
    result = asset_component("grid", shared_css=joined(*GRID_STYLES))(
        key=_KEY,
        data={
            "counts": counts_html(page, as_filters=True),
            "blocks": blocks_html(page, image_url),
            "viewer": samples_html(page, page.opened, image_url),
            "opened": [sample.tile.sample_id for sample in page.opened],
            "summary": f"{of_all}{counted(page.counted, 'sample')} · {source.label}",
            "page": page.layout.page,
            "pages": page.layout.pages,
            "states": page.view.states,
            "scope": evaluation and evaluation.name,
            "maxCompared": MAX_COMPARED,
            "mayPick": evaluation is not None and not context.read_only,
            "maySave": not context.read_only,
            "answered": (st.session_state.get(_KEY, {}).get("request") or {}).get("serial"),
        },
        on_request_change=apply_request,
        on_start_study_change=lambda: None,
        on_save_change=lambda: None,
    )
    if context.read_only:
        return
    if result.start_study and evaluation:
        picked = {"evaluation": evaluation.name, "pick": result.start_study}
        st.switch_page("pages/studies.py", query_params=picked)
    if result.save:
        ask_for_caption("grid", view_query(source, replace(page.view, samples=tuple(result.save))))
