"""Every route beside Streamlit's own."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from vvb_core.store.images import MEDIA_TYPES, ImageRef, Size
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace
from vvb_core.web.access import UNGATED, AccessGate, open_entry_link
from vvb_core.web.assets import ASSETS
from vvb_core.web.charts import PLOTLY_ROUTE
from vvb_core.web.context import current
from vvb_core.web.grid.data import GRID_ROUTES
from vvb_core.web.image_responses import image_response, not_found
from vvb_core.web.review.guide_routes import GUIDE_ROUTES
from vvb_core.web.review.routes import REVIEW_ROUTES


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # Old scripts must not meet a new server.
        if path.endswith(".js"):  # Windows' registry can say text/plain, which browsers refuse.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


async def _image(request: Request) -> Response:
    workspace = current().workspace
    sha256, size = request.path_params["sha256"], request.path_params["size"]
    if size not in MEDIA_TYPES or not re.fullmatch("[0-9a-f]{64}", sha256):
        return not_found()
    # A cached thumbnail is read sooner than it could be handed to a thread.
    if size == "thumbnail" and workspace.images.is_cached(sha256, size):
        return image_response(workspace, ImageRef(sha256), size)
    return await run_in_threadpool(_rendered_image, workspace, sha256, size)


def _rendered_image(workspace: Workspace, sha256: str, size: Size) -> Response:
    image = ImageRef(sha256)
    # Only a linked file needs the results database, and only until it is cached.
    if not (workspace.images.is_cached(sha256, size) or workspace.images.path(sha256).exists()):
        with workspace.results.read() as connection:
            image = find_image(connection, sha256) or image
    return image_response(workspace, image, size)


def _no_such_route(request: Request) -> Response:
    return not_found()


ROUTES: list[BaseRoute] = [
    Route("/open/{token}", open_entry_link),
    Route("/images/{sha256}/{size}", _image),
    PLOTLY_ROUTE,
    *GRID_ROUTES,
    *REVIEW_ROUTES,
    *GUIDE_ROUTES,
    Mount("/assets", _Assets(directory=ASSETS)),
    # Otherwise Streamlit would answer an unknown path behind the gate's back, with its own page.
    *(Route(f"/{prefix}/{{rest:path}}", _no_such_route) for prefix in UNGATED),
]
MIDDLEWARE = [Middleware(AccessGate)]
