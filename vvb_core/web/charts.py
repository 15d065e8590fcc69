"""Showing one chart, with its caption and its SVG, PNG and data downloads.

`st.plotly_chart` reports no clicks on radars or heat maps and offers one download format, so the
chart is a component of our own. Images are made in the reader's browser: the server needs none.
"""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from vvb_core.charts.chart import EXPORT_WIDTH, PNG_SCALE, Chart, plotly_script
from vvb_core.charts.theme import DARK
from vvb_core.reports.templating import joined

PLOTLY_URL = f"plotly/plotly-{version('plotly')}.js"
_CLICK_HINT = " Click a value to open its images."
_SCRIPT = joined("plotting.js") + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def _plotly_script(request: Request) -> FileResponse:
    return FileResponse(
        plotly_script(), headers={"Cache-Control": "public, max-age=31536000, immutable"}
    )


PLOTLY_ROUTE = Route(f"/{PLOTLY_URL}", _plotly_script)
"""Serves the library that ships with Plotly. It holds nothing of the workspace."""


def show_chart(
    chart: Chart,
    *,
    key: str | None = None,
    links: bool = True,
    on_hide: Callable[[list[str]], None] | None = None,
) -> None:
    """`key` tells apart two charts of one name on a page. `links`: a click opens the grid.

    The browser hides a group of the legend by itself, and then tells `on_hide` which are hidden.
    """
    # Registered on each run, because the registry belongs to the running Streamlit server.
    component = st.components.v2.component(
        "vvb_chart", js=_SCRIPT, css=_STYLE, isolate_styles=False
    )
    key, whole = f"chart-{key or chart.name}".replace("__", "-"), replace(chart, hidden=frozenset())

    def report_hidden() -> None:
        if on_hide and (state := st.session_state[key].get("legend")):
            on_hide([str(each) for each in state["hidden"]])

    component(
        key=key,
        data={
            "name": chart.name,
            "title": chart.title,
            "caption": chart.caption + (_CLICK_HINT if links and chart.has_links else ""),
            "spec": whole.json,
            "height": chart.layout["height"],
            "csv": whole.csv().decode(),
            "rowGroups": list(chart.row_groups),
            "hidden": sorted(chart.hidden),
            "reportsHidden": on_hide is not None,
            "dark": DARK,
            "exportWidth": EXPORT_WIDTH,
            "pngScale": PNG_SCALE,
            "plotlyUrl": PLOTLY_URL,
            "links": links,
        },
        on_legend_change=report_hidden,
    )
