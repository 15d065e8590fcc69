"""What a reviewer can reach: their own screens, those images, and nothing else."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from vvb_core.errors import InputError, WorkspaceError
from vvb_core.store.images import MEDIA_TYPES, ImageRef
from vvb_core.store.study_tables import ReviewerRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies import crowds, seats
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.screens import completion_for, review_plan
from vvb_core.web.access import WORKSPACE_AWAY
from vvb_core.web.context import current
from vvb_core.web.cookies import PRIVATE, cookie_prefix, sign_in
from vvb_core.web.image_responses import image_response
from vvb_core.web.notices import notice_page
from vvb_core.web.review.pages import join_page, link_page
from vvb_core.web.review.requests import RefusalError, posted_json
from vvb_core.web.review.words import messages

MAX_ENTRIES_A_POST = 200
_PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "frame-ancestors 'self'",
}
_STORAGE_FAULTS = (WorkspaceError, OSError)


class _Outbox(msgspec.Struct):
    reviewer: str
    entries: Annotated[list[Entry], msgspec.Meta(max_length=MAX_ENTRIES_A_POST)]


class _Joining(msgspec.Struct):
    participant: Annotated[str, msgspec.Meta(max_length=200)] | None = None
    region: str | None = None
    attempt: Annotated[str, msgspec.Meta(min_length=24, max_length=64)] | None = None


def _workspace() -> Workspace:
    if current().read_only:
        raise HTTPException(503, "This server is presenting, and takes no answers.")
    return current().workspace


def _token(request: Request) -> str:
    return request.cookies.get(cookie_prefix(_workspace()) + request.path_params["key"], "")


def _reviewer(request: Request) -> int:
    found = seats.signed_in_reviewer(_workspace(), request.path_params["key"], _token(request))
    if found is None:
        raise RefusalError(403, "revoked", "This link is not valid, or has been revoked.")
    return found


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, PRIVATE, "application/json")


def _refusal(error: RefusalError) -> Response:
    """The screen believes only this body. A Wi-Fi login page can send any status."""
    return _json({"vvb_refusal": error.reason, "message": str(error)}, error.status)


def _enter(request: Request, seat: ReviewerRow) -> Response:
    return sign_in(request, _workspace(), seat.key, str(seat.token), f"../review/{seat.key}/")


def personal_link(request: Request) -> Response:
    seat = seats.reviewer_with_token(_workspace(), request.path_params["token"])
    if seat is None:
        return notice_page(_in_their_language(request)["join_unknown"], 403)
    with suppress(*_STORAGE_FAULTS):  # A full disk must not lock a reviewer out.
        seats.mark_seated(_workspace(), seat.id)
    return _enter(request, seat)


def _in_their_language(request: Request) -> dict[str, str]:
    wanted = (tag.strip()[:2] for tag in request.headers.get("accept-language", "").split(","))
    return messages()[next((code for code in wanted if code in messages()), "en")]


def open_link_page(request: Request) -> Response:
    """A script takes the seat, so that mail scanners and link previews use up none."""
    return HTMLResponse(join_page(), headers=_PAGE_HEADERS)


async def take_seat(request: Request) -> Response:
    workspace, joining = _workspace(), await posted_json(request, _Joining)
    try:
        seat = await run_in_threadpool(
            crowds.take_seat,
            workspace,
            request.path_params["token"],
            participant_id=joining.participant,
            held_tokens=set(request.cookies.values()),
            region=joining.region,
            attempt=joining.attempt,
        )
    except crowds.NoSeatError as error:
        raise RefusalError(403, error.reason, str(error)) from error
    return _enter(request, seat)


def page(request: Request) -> Response:
    """The same empty shell for everyone: after a revocation it still shows the unsent answers."""
    status = 200
    try:
        _reviewer(request)
    except RefusalError as error:
        status = error.status
    except _STORAGE_FAULTS:
        status = 503
    return HTMLResponse(link_page(), status, _PAGE_HEADERS)


def plan(request: Request) -> Response:
    return _json(review_plan(_workspace(), _reviewer(request)))


def completion(request: Request) -> Response:
    return _json(completion_for(_workspace(), _reviewer(request)))


def image(request: Request) -> Response:
    workspace, size = _workspace(), request.path_params["size"]
    sha256 = seats.own_image(workspace, _reviewer(request), request.path_params["image"])
    if sha256 and size in MEDIA_TYPES:
        response = image_response(workspace, ImageRef(sha256), size)
        if response.status_code == 200:
            return response
    raise RefusalError(404, "no_picture", "There is no such image, or it cannot be read.")


async def start(request: Request) -> Response:
    reviewer_id = _reviewer(request)
    agreed = await posted_json(request, seats.Agreed)
    try:
        await run_in_threadpool(
            seats.mark_started,
            _workspace(),
            reviewer_id,
            consented=agreed.consented,
            region=agreed.region,
            group=agreed.group,
        )
    except InputError as error:
        raise RefusalError(400, "changed", str(error)) from error
    return _json({"recorded": True})


async def decline(request: Request) -> Response:
    """Needs no valid link: declining frees the seat, and the request may be sent again."""
    await posted_json(request, dict)
    await run_in_threadpool(crowds.decline, _workspace(), _token(request))
    return _json({"recorded": True})


async def judgments(request: Request) -> Response:
    reviewer_id = _reviewer(request)
    outbox = await posted_json(request, _Outbox)
    if outbox.reviewer != request.path_params["key"]:
        raise HTTPException(403, "These answers are another reviewer's.")
    receipt = await run_in_threadpool(
        record_judgments, _workspace(), reviewer_id, outbox.entries, token=_token(request)
    )
    return _json(receipt)


def _get(path: str, endpoint: Callable[[Request], Response]) -> Route:
    def answered(request: Request) -> Response:
        try:
            return endpoint(request)
        except RefusalError as error:
            return _refusal(error)
        except _STORAGE_FAULTS:
            return notice_page(WORKSPACE_AWAY, 503)

    return Route(path, answered)


def _post(path: str, endpoint: Callable[[Request], Awaitable[Response]]) -> Route:
    async def answered(request: Request) -> Response:
        try:
            return await endpoint(request)
        except RefusalError as error:
            return _refusal(error)
        except _STORAGE_FAULTS:
            return _refusal(RefusalError(507, "disk", "The server cannot write to its disk."))

    return Route(path, answered, methods=["POST"])


REVIEW_ROUTES = [
    _get("/r/{token}", personal_link),
    _get("/join/{token}", open_link_page),
    _post("/join/{token}", take_seat),
    _get("/review/{key}/", page),
    _get("/review/{key}/plan", plan),
    _get("/review/{key}/completion", completion),
    _get("/review/{key}/pictures/{image}/{size}", image),
    _post("/review/{key}/start", start),
    _post("/review/{key}/decline", decline),
    _post("/review/{key}/judgments", judgments),
]
