"""What the grid component draws, as Streamlit sends it and as a route does, sooner."""

from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from vvb_core.analysis.grid.page import GridPage, grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.grid.view import MAX_COMPARED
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
    read_only, evaluation = current().read_only, source.evaluation
    of_all = "" if page.shown == page.counted else f"{page.shown:,} of "
    return {
        "query": view_query(source, page.view),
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
        "mayPick": evaluation is not None and not read_only,
        "maySave": not read_only,
    }


def _respond(request: Request) -> Response:
    query = {name: request.query_params.getlist(name) for name in request.query_params}
    try:
        source = source_for(query)
        data = grid_data(source, grid_page(source, source.view(query)))
    except VvbError as error:
        return PlainTextResponse(str(error), 400)
    return JSONResponse(data, headers=PRIVATE)


GRID_ROUTE = Route("/grid-data", _respond)
