"""Checks on what a reviewer's browser posts. Streamlit's own do not cover custom routes."""

from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

T = TypeVar("T")

MAX_BODY_BYTES = 1_000_000


class RefusalError(Exception):
    """A no that the review screen words for the reviewer, by its `reason`."""

    def __init__(self, status: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.status, self.reason = status, reason


async def posted_json(request: Request, shape: type[T]) -> T:
    # A form cannot send JSON, and another site's script cannot without asking first.
    content_type = request.headers.get("content-type", "").partition(";")[0].strip()
    if _is_cross_site(request) or content_type != "application/json":
        raise HTTPException(403, "Only the review screen itself can post here.")
    too_large = RefusalError(413, "invalid", f"The request is over {MAX_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise RefusalError(400, "invalid", f"The request cannot be read: {error}") from error


def _is_cross_site(request: Request) -> bool:
    # Browsers send this only over HTTPS and to loopback; on a plain LAN, the origin decides.
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return origin is not None and urlsplit(origin).netloc not in hosts
