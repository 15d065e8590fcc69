"""Charts as SVG, PNG and PDF files. Plotly draws only in a browser, which Kaleido drives."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vvb_core.charts.chart import EXPORT_WIDTH, PNG_SCALE, Chart
from vvb_core.charts.theme import Spec
from vvb_core.loops import run_to_the_end
from vvb_core.progress import Progress, tracked
from vvb_core.reports.browser import PIXELS_AN_INCH, explained_browser_errors, svg_as_pdf

FORMATS = ("svg", "png", "pdf")


def write_images(charts: Sequence[Chart], folder: Path, progress: Progress) -> None:
    """Each chart in each format, into the folder of an export that is being staged."""
    jobs = {
        f"{chart.name}.{suffix}": (
            chart.spec,
            {"format": suffix, "width": EXPORT_WIDTH, "height": chart.layout["height"]}
            | {"scale": PNG_SCALE if suffix == "png" else 1},
        )
        for chart in charts
        for suffix in FORMATS
    }
    for name, image in zip(jobs, _drawn(list(jobs.values()), progress), strict=True):
        (folder / name).write_bytes(image)


def column_pdfs(specs: Sequence[Spec], inches: float, progress: Progress) -> list[bytes]:
    """Vector PDFs of that width, from figures whose layouts have their size in pixels."""
    sizes = ({side: spec["layout"][side] for side in ("width", "height")} for spec in specs)
    options = (
        {"format": "pdf", "scale": inches * PIXELS_AN_INCH / size["width"], **size}
        for size in sizes
    )
    return _drawn(list(zip(specs, options, strict=True)), progress)


def _drawn(jobs: Sequence[tuple[Spec, Spec]], progress: Progress) -> list[bytes]:
    """An image for each figure and its options."""

    async def draw() -> list[bytes]:
        from kaleido import Kaleido

        # Unless told otherwise, Kaleido fetches MathJax from a CDN and reads $ as mathematics.
        async with Kaleido(mathjax=False) as browser:
            return [
                await _image(browser, spec, options)
                for spec, options in tracked(jobs, len(jobs), "Drawing figures", progress)
            ]

    with explained_browser_errors():
        return run_to_the_end(draw())


async def _image(browser: Any, spec: Spec, options: Spec) -> bytes:
    if options["format"] != "pdf":
        return bytes(await browser.calc_fig(spec, opts=options))
    # Kaleido's own PDFs have margins, which shrink a figure and cut off the foot of a wide one.
    svg = await browser.calc_fig(spec, opts=options | {"format": "svg", "scale": 1})
    width, height = (options[side] * options["scale"] for side in ("width", "height"))
    return await svg_as_pdf(browser, svg, width, height)
