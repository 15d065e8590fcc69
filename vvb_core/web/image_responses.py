"""Sending an image to a browser."""

from starlette.responses import PlainTextResponse, Response

from vvb_core.store.images import MEDIA_TYPES, ImageRef, Size
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.workspace import Workspace
from vvb_core.web.cookies import PRIVATE


def image_response(workspace: Workspace, image: ImageRef, size: Size) -> Response:
    try:
        data = workspace.images.rendition(image, size)
    except UnreadableImageError as error:
        return not_found(f"The image {error}.")
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(data, media_type=MEDIA_TYPES[size], headers=headers)


def not_found(message: str = "Not found.") -> Response:
    return PlainTextResponse(message, 404, headers=PRIVATE)
