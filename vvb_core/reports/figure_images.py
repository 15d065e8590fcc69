"""Charts as SVG, PNG and PDF files. Plotly draws only in a browser, which Kaleido drives."""

from collections.abc import Sequence
from pathlib import Path

from vvb_core.charts.chart import EXPORT_WIDTH, PNG_SCALE, Chart
from vvb_core.errors import VvbError
from vvb_core.extras import MissingExtraError, require_extra
from vvb_core.loops import run_to_the_end
from vvb_core.progress import Progress, tracked
from vvb_core.store.files import write_whole

FORMATS = ("svg", "png", "pdf")

_BROWSER = "Install Chrome, Chromium or Edge, or set BROWSER_PATH to one"


class ImagesUnavailableError(VvbError):
    """This machine cannot draw image files. The message says what to install."""


def write_images(charts: Sequence[Chart], folder: Path, progress: Progress) -> None:
    try:
        require_extra("figures", "Writing SVG, PNG and PDF files")
    except MissingExtraError as error:
        raise ImagesUnavailableError(
            f"{error} It draws with Chrome, Chromium or Edge; `kaleido_get_chrome` fetches one."
        ) from error
    from kaleido import errors

    try:
        run_to_the_end(_draw(charts, folder, progress))
    except errors.ChromeNotFoundError as error:
        raise ImagesUnavailableError(
            f"SVG, PNG and PDF files are drawn in a browser, and none was found. {_BROWSER}, or "
            "run `kaleido_get_chrome`."
        ) from error
    except (errors.BrowserFailedError, errors.BrowserClosedError, TimeoutError) as error:
        raise ImagesUnavailableError(
            f"The browser that draws SVG, PNG and PDF files stopped working. {_BROWSER} that "
            "starts on this machine."
        ) from error


async def _draw(charts: Sequence[Chart], folder: Path, progress: Progress) -> None:
    from kaleido import Kaleido

    # Unless told otherwise, Kaleido fetches MathJax from a CDN and reads $ as mathematics.
    async with Kaleido(mathjax=False) as browser:
        for chart in tracked(charts, len(charts), "Drawing figures", progress):
            size = {"width": EXPORT_WIDTH, "height": chart.layout["height"]}
            for suffix in FORMATS:
                options = {**size, "format": suffix, "scale": PNG_SCALE if suffix == "png" else 1}
                image = await browser.calc_fig(chart.spec, opts=options)
                write_whole(folder / f"{chart.name}.{suffix}", image)
