"""A page of one message, for a visitor who is not let in."""

from markupsafe import Markup
from starlette.responses import HTMLResponse

from vvb_core.web.assets import read_asset
from vvb_core.web.cookies import PRIVATE


def notice_page(message: str, status: int) -> HTMLResponse:
    page = Markup(read_asset("notice.html")).format(message=message.replace("`", ""))
    return HTMLResponse(page, status, headers=PRIVATE)
