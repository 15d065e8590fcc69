"""What the grid component draws, as Streamlit sends it and as a route does, sooner."""

from collections.abc import Callable, Sequence
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from vvb_core.analysis.grid.page import GridPage, grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.grid.tiles import OpenedSample, open_samples
from vvb_core.analysis.grid.view import MAX_COMPARED, GridView
from vvb_core.analysis.query import Query
from vvb_core.errors import VvbError
from vvb_core.reports.grid import blocks_html, counts_html, samples_html
from vvb_core.store.images import Size
from vvb_core.web.context import current
from vvb_core.web.cookies import PRIVATE
from vvb_core.web.grid.address import view_query
from vvb_core.wording import counted


def image_url(sha256: str, size: Size) -> str:
    return f"images/{sha256}/{size}"


def source_for(query: Query) -> GridSource:
    """Asked for afresh each time: a study may have opened since the last."""
    context = current()
    return chosen_source(context.workspace, query, for_audience=context.read_only)


def grid_data(source: GridSource, page: GridPage) -> dict[str, Any]:
    read_only = current().read_only
    of_all = "" if page.shown == page.counted else f"{page.shown:,} of "
    return {
        **_viewer_data(source, page.view, page.opened),
        "counts": counts_html(page, as_filters=True),
        "blocks": blocks_html(page, image_url),
        "summary": f"{of_all}{counted(page.counted, 'sample')} · {source.label}",
        "page": page.layout.page,
        "pages": page.layout.pages,
        "states": page.view.states,
        "scope": [each.name for each in source.evaluations[:1]],
        "maxCompared": MAX_COMPARED,
        "mayPick": not read_only,
        "maySave": not read_only,
        "mayRemove": not (read_only or current().is_demo),
    }


def _viewer_data(
    source: GridSource, view: GridView, opened: Sequence[OpenedSample]
) -> dict[str, Any]:
    return {
        "query": view_query(source, view),
        "viewer": samples_html(source, view, opened, image_url),
        "opened": [sample.tile.sample_id for sample in opened],
    }


def _whole_grid(source: GridSource, view: GridView) -> dict[str, Any]:
    return grid_data(source, grid_page(source, view))


def _viewer_alone(source: GridSource, view: GridView) -> dict[str, Any]:
    found = [at for at in map(source.index.position, view.samples) if at is not None]
    return _viewer_data(source, view, open_samples(source, found))


def _route(path: str, data_of: Callable[[GridSource, GridView], dict[str, Any]]) -> Route:
    def respond(request: Request) -> Response:
        query = {name: request.query_params.getlist(name) for name in request.query_params}
        try:
            source = source_for(query)
            return JSONResponse(data_of(source, source.view(query)), headers=PRIVATE)
        except VvbError as error:
            return PlainTextResponse(str(error), 400)

    return Route(path, respond)


GRID_ROUTES = [_route("/grid-data", _whole_grid), _route("/grid-viewer", _viewer_alone)]
