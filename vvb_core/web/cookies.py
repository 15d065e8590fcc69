"""A link becomes a cookie: one for each workspace and holder, so that none replaces another."""

from functools import cache

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from vvb_core.store.settings import secret
from vvb_core.store.workspace import Workspace

PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_A_YEAR = 365 * 24 * 3600


@cache
def cookie_prefix(workspace: Workspace) -> str:
    """Browsers share cookies between a host's ports, and so between workspaces."""
    return f"vvb_{secret(workspace, 'workspace_id')[:12]}_"


def sign_in(
    request: HTTPConnection, workspace: Workspace, holder: str, token: str, then: str
) -> Response:
    """`then` is relative, so that it holds behind a proxy that adds a sub-path."""
    response = RedirectResponse(then, status_code=303, headers=PRIVATE)
    response.set_cookie(
        cookie_prefix(workspace) + holder,
        token,
        max_age=_A_YEAR,
        httponly=True,
        samesite="lax",
        secure="https" in (request.url.scheme, request.headers.get("x-forwarded-proto")),
    )
    return response
