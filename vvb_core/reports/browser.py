"""The Chrome on this machine, which draws charts and pages as image and PDF files."""

import asyncio
import base64
import io
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from PIL import Image

from vvb_core.errors import VvbError
from vvb_core.loops import run_to_the_end
from vvb_core.reports.templating import joined
from vvb_core.store.pixels import encode

_BROWSER = "Install Chrome, Chromium or Edge, or set BROWSER_PATH to one"
_SECONDS = 180
PIXELS_AN_INCH = 96
_PIXEL_DENSITY = 2
# Chrome cannot capture a tall page at once.
_STRIP_HEIGHT = 3000
_MOST_PIXELS = 80_000_000
_PAGE_MARGIN = 16


class ImagesUnavailableError(VvbError):
    """This machine cannot draw image files. The message says what to install."""


class Drawn(NamedTuple):
    content: bytes
    undrawable: list[str]
    """Letters that no font on this machine has. They are drawn as empty boxes."""


def has_browser() -> bool:
    from choreographer.browsers import Chromium

    found = Chromium.find_browser(skip_local=False)
    return bool(found and shutil.which(found))


def require_browser() -> None:
    if not has_browser():
        raise ImagesUnavailableError(
            f"Image and PDF files are drawn in a browser, and none was found. {_BROWSER}, or run "
            "`kaleido_get_chrome`."
        )


@contextmanager
def explained_browser_errors() -> Iterator[None]:
    from choreographer import errors

    require_browser()
    try:
        yield
    except (
        errors.BrowserFailedError,
        errors.BrowserClosedError,
        errors.ChannelClosedError,
        errors.ChromeNotFoundError,
        TimeoutError,
    ) as error:
        raise ImagesUnavailableError(
            f"The browser that draws image and PDF files stopped working. {_BROWSER} that starts "
            "on this machine."
        ) from error


def page_as(file_format: str, html: str) -> Drawn:
    """A self-contained page of fixed width as "PDF", "PNG" or "JPEG", cropped to its body."""
    with explained_browser_errors():
        return run_to_the_end(asyncio.wait_for(_capture(file_format, html), _SECONDS))


async def _capture(file_format: str, html: str) -> Drawn:
    from choreographer import Browser

    async with Browser() as browser:
        tab = await _opened(browser, html)
        script = joined("measure_page.js")
        found = await _ask(
            tab, "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        page = found["result"]["value"]
        if file_format == "PDF":
            return Drawn(await _pdf(tab, page["width"], page["height"]), page["undrawable"])
        picture = await _picture(tab, page["width"], page["height"])
    options = {"quality": 92, "subsampling": 0} if file_format == "JPEG" else {"compress_level": 3}
    return Drawn(encode(picture, file_format, **options), page["undrawable"])


async def svg_as_pdf(browser: Any, svg: bytes, width: float, height: float) -> bytes:
    """A page that the drawing fills. Its size is in pixels."""
    tab = await _opened(
        browser,
        f"<style>@page {{ size: {width}px {height}px; margin: 0 }}"
        f"img {{ position: fixed; inset: 0; width: {width}px; height: {height}px }}</style>"
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">',
    )
    await _ask(tab, "Runtime.evaluate", expression="document.images[0].decode()", awaitPromise=True)
    printed = await _ask(tab, "Page.printToPDF", preferCSSPageSize=True, pageRanges="1")
    await browser.close_tab(tab)
    return base64.b64decode(printed["data"])


async def _opened(browser: Any, html: str) -> Any:
    tab = await browser.create_tab("about:blank")
    frame = (await _ask(tab, "Page.getFrameTree"))["frameTree"]["frame"]["id"]
    await _ask(tab, "Page.setDocumentContent", frameId=frame, html=html)
    return tab


async def _pdf(tab: Any, width: int, height: int) -> bytes:
    """One page of its own size, to include in a paper. A long one goes on pages shaped like A4."""
    page_height = height + 2 if height <= max(2 * width, 1600) else max(1.414 * width, 1100)
    paper = {"paperWidth": width, "paperHeight": page_height}
    sizes = {name: (size + 2 * _PAGE_MARGIN) / PIXELS_AN_INCH for name, size in paper.items()}
    sides = ("marginTop", "marginBottom", "marginLeft", "marginRight")
    margins = dict.fromkeys(sides, _PAGE_MARGIN / PIXELS_AN_INCH)
    printed = await _ask(tab, "Page.printToPDF", printBackground=True, **sizes, **margins)
    return base64.b64decode(printed["data"])


async def _picture(tab: Any, width: int, height: int) -> Image.Image:
    scale = _PIXEL_DENSITY if width * height * _PIXEL_DENSITY**2 <= _MOST_PIXELS else 1
    # JPEG holds at most 65,500 pixels a side.
    scale = scale if height * scale < 65_000 else 1
    margin = _PAGE_MARGIN * scale
    whole = Image.new("RGB", (width * scale + 2 * margin, height * scale + 2 * margin), "white")
    for strip in range(math.ceil(height / _STRIP_HEIGHT)):
        top = strip * _STRIP_HEIGHT
        size = {"width": width, "height": min(_STRIP_HEIGHT, height - top)}
        shot = await _ask(
            tab,
            "Page.captureScreenshot",
            clip={"x": 0, "y": top, "scale": scale, **size},
            captureBeyondViewport=True,
            optimizeForSpeed=True,
        )
        with Image.open(io.BytesIO(base64.b64decode(shot["data"]))) as part:
            whole.paste(part, (margin, margin + top * scale))
    return whole


async def _ask(tab: Any, command: str, **parameters: object) -> Any:
    reply = await tab.send_command(command, parameters)
    if "error" in reply:
        raise ImagesUnavailableError(
            f"The browser could not draw the page: {reply['error'].get('message')}. "
            "Choose fewer images, or update the browser."
        )
    return reply["result"]
