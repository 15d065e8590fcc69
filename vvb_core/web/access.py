"""The gate in front of everything but the reviewers' own routes."""

import hmac
from collections.abc import Mapping

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from vvb_core.errors import WorkspaceError
from vvb_core.store.settings import Secret, new_token, secret, write_setting
from vvb_core.web.context import Context, current
from vvb_core.web.cookies import cookie_prefix, sign_in
from vvb_core.web.notices import notice_page

NEEDS_A_LINK = (
    "This workspace needs a link. Reviewers: open the personal link that you were sent. "
    "Organisers: open the link that `vvb serve` printed."
)
WORKSPACE_AWAY = (
    "The server cannot read its workspace just now. Try again later. "
    "Organisers: run `vvb check` to see why."
)

# Each of these checks its own link, or holds nothing of the workspace.
UNGATED = ("open", "r", "join", "review", "guide")
_HEALTH = "/_stcore/health"


def entry_token(context: Context) -> str:
    return secret(context.workspace, _role(context))


def renew_entry_link(context: Context) -> None:
    write_setting(context.workspace, _role(context), new_token())


def _role(context: Context) -> Secret:
    return "presenter_token" if context.read_only else "organiser_token"


def is_admitted(cookies: Mapping[str, str]) -> bool:
    context = current()
    if context.is_demo:
        return True
    held = cookies.get(cookie_prefix(context.workspace) + _role(context), "")
    return hmac.compare_digest(held.encode(), entry_token(context).encode())


def open_entry_link(request: Request) -> Response:
    context, token = current(), request.path_params["token"]
    try:
        expected = entry_token(context)
    except WorkspaceError:
        return notice_page(WORKSPACE_AWAY, 503)
    if not hmac.compare_digest(token.encode(), expected.encode()):
        return notice_page("This link is not valid. Use the one that `vvb serve` printed.", 403)
    return sign_in(request, context.workspace, _role(context), token, then="../")


class AccessGate:
    """Refuses by default, so that a route added later is private until it is listed above."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal: tuple[str, int] | None = None
        try:
            if scope["type"] != "lifespan" and not self._lets_through(scope):
                refusal = NEEDS_A_LINK, 403
        except WorkspaceError:
            refusal = WORKSPACE_AWAY, 503
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await notice_page(*refusal)(scope, receive, send)

    @staticmethod
    def _lets_through(scope: Scope) -> bool:
        path = scope["path"]
        ungated = path == _HEALTH or path.startswith(tuple(f"/{each}/" for each in UNGATED))
        return (scope["type"] == "http" and ungated) or is_admitted(HTTPConnection(scope).cookies)
