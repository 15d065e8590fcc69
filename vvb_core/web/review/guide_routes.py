"""The reviewer's interface text, guide and practice round. They hold nothing of the workspace."""

from functools import cache

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from vvb_core.benchmark.guide import load_guide
from vvb_core.demo.teaching import TEACHING_PICTURES, practice_round, teaching_picture
from vvb_core.resources import DATA
from vvb_core.web.image_responses import not_found

_MESSAGES = DATA / "messages"


@cache
def languages() -> dict[str, dict[str, str]]:
    return {
        path.stem: msgspec.json.decode(path.read_bytes(), type=dict[str, str])
        for path in sorted(_MESSAGES.glob("*.json"))
    }


def text(request: Request) -> Response:
    """All languages at once, so that switching needs no network."""
    body = {
        "languages": {
            code: {"messages": messages, "guide": load_guide(code)}
            for code, messages in languages().items()
        },
        "practice": practice_round(),
    }
    headers = {"Cache-Control": "no-cache"}
    return Response(msgspec.json.encode(body), headers=headers, media_type="application/json")


def picture(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in TEACHING_PICTURES:
        return not_found()
    headers = {"Cache-Control": "max-age=3600"}
    return Response(teaching_picture(name), headers=headers, media_type="image/webp")


GUIDE_ROUTES = [Route("/guide/text", text), Route("/guide/pictures/{name}", picture)]
