"""The routes of the reviewer's words and drawings, which need no link."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from vvb_core.demo.teaching import TEACHING_PICTURES, teaching_picture
from vvb_core.web.image_responses import not_found
from vvb_core.web.review.words import all_words


def text(request: Request) -> Response:
    headers = {"Cache-Control": "no-cache"}
    return Response(msgspec.json.encode(all_words()), 200, headers, "application/json")


def picture(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in TEACHING_PICTURES:
        return not_found()
    headers = {"Cache-Control": "max-age=3600"}
    return Response(teaching_picture(name), headers=headers, media_type="image/webp")


GUIDE_ROUTES = [Route("/guide/text", text), Route("/guide/pictures/{name}", picture)]
