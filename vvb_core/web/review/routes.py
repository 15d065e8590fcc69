"""What a reviewer can reach: their own screens, those images, and nothing else."""

from contextlib import suppress
from typing import Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from vvb_core.errors import WorkspaceError
from vvb_core.store.images import MEDIA_TYPES, ImageRef
from vvb_core.store.study_tables import ReviewerRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies import seats
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.screens import completion_for, review_plan
from vvb_core.web.assets import read_asset
from vvb_core.web.context import current
from vvb_core.web.cookies import PRIVATE, cookie_prefix, sign_in
from vvb_core.web.image_responses import image_response, not_found
from vvb_core.web.notices import notice_page
from vvb_core.web.review.requests import posted_json

MAX_ENTRIES_A_POST = 200
_PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "frame-ancestors 'self'; base-uri 'none'",
}


class _Outbox(msgspec.Struct):
    reviewer: str
    entries: Annotated[list[Entry], msgspec.Meta(max_length=MAX_ENTRIES_A_POST)]


class _Start(msgspec.Struct):
    consented: bool = False
    region: str | None = None


class _Joining(msgspec.Struct):
    participant: Annotated[str, msgspec.Meta(max_length=200)] | None = None
    region: str | None = None


def _workspace() -> Workspace:
    if current().read_only:
        raise HTTPException(503, "This server is presenting, and takes no answers.")
    return current().workspace


def _signed_in(request: Request) -> int | None:
    workspace, key = _workspace(), request.path_params["key"]
    token = request.cookies.get(cookie_prefix(workspace) + key, "")
    return seats.signed_in_reviewer(workspace, key, token)


def _reviewer(request: Request) -> int:
    if (reviewer_id := _signed_in(request)) is None:
        raise HTTPException(403, "This link is not valid, or has been revoked.")
    return reviewer_id


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, PRIVATE, "application/json")


def _enter(request: Request, seat: ReviewerRow) -> Response:
    return sign_in(request, _workspace(), seat.key, str(seat.token), f"../review/{seat.key}/")


def personal_link(request: Request) -> Response:
    seat = seats.reviewer_with_token(_workspace(), request.path_params["token"])
    if seat is None:
        return notice_page("This link is not valid. Ask the organiser for a new one.", 403)
    with suppress(WorkspaceError, OSError):  # A full disk must not lock a reviewer out.
        seats.mark_seated(_workspace(), seat.id)
    return _enter(request, seat)


def open_link_page(request: Request) -> Response:
    """A script takes the seat, so that mail scanners and link previews use up none."""
    return HTMLResponse(read_asset("review/join.html"), headers=_PAGE_HEADERS)


async def take_seat(request: Request) -> Response:
    workspace, joining = _workspace(), await posted_json(request, _Joining)
    try:
        seat = await run_in_threadpool(
            seats.take_seat,
            workspace,
            request.path_params["token"],
            participant_id=joining.participant,
            held_tokens=set(request.cookies.values()),
            region=joining.region,
        )
    except seats.NoSeatError as error:
        return _json({"message": str(error)}, 403)
    return _enter(request, seat)


def page(request: Request) -> Response:
    """The same empty shell for everyone: after a revocation it still shows the unsent answers."""
    status = 403 if _signed_in(request) is None else 200
    return HTMLResponse(read_asset("review/page.html"), status, _PAGE_HEADERS)


def plan(request: Request) -> Response:
    return _json(review_plan(_workspace(), _reviewer(request)))


def completion(request: Request) -> Response:
    return _json(completion_for(_workspace(), _reviewer(request)))


def image(request: Request) -> Response:
    workspace, size = _workspace(), request.path_params["size"]
    sha256 = seats.own_image(workspace, _reviewer(request), request.path_params["image"])
    if sha256 is None or size not in MEDIA_TYPES:
        return not_found()
    return image_response(workspace, ImageRef(sha256), size)


async def start(request: Request) -> Response:
    reviewer_id = _reviewer(request)
    agreed = await posted_json(request, _Start)
    try:
        await run_in_threadpool(
            seats.mark_started,
            _workspace(),
            reviewer_id,
            consented=agreed.consented,
            region=agreed.region,
        )
    except seats.NoSeatError as error:
        raise HTTPException(400, str(error)) from error
    except (WorkspaceError, OSError) as error:
        raise _cannot_store() from error
    return _json({"started": True})


async def judgments(request: Request) -> Response:
    reviewer_id = _reviewer(request)
    outbox = await posted_json(request, _Outbox)
    if outbox.reviewer != request.path_params["key"]:
        raise HTTPException(403, "These answers are another reviewer's.")
    try:
        receipt = await run_in_threadpool(
            record_judgments, _workspace(), reviewer_id, outbox.entries
        )
    except (WorkspaceError, OSError) as error:
        raise _cannot_store() from error
    return _json(receipt)


def _cannot_store() -> HTTPException:
    return HTTPException(507, "The server cannot write to its disk.")


REVIEW_ROUTES = [
    Route("/r/{token}", personal_link),
    Route("/join/{token}", open_link_page),
    Route("/join/{token}", take_seat, methods=["POST"]),
    Route("/review/{key}/", page),
    Route("/review/{key}/plan", plan),
    Route("/review/{key}/completion", completion),
    Route("/review/{key}/pictures/{image}/{size}", image),
    Route("/review/{key}/start", start, methods=["POST"]),
    Route("/review/{key}/judgments", judgments, methods=["POST"]),
]
