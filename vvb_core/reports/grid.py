"""The grid as HTML, for the app and for the static site."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from vvb_core.analysis.grid.page import GridPage
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.tiles import OpenedSample
from vvb_core.analysis.grid.view import STATE_FILTERS, GridView
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.reports.evidence import EVIDENCE_STYLES, evidence_html
from vvb_core.reports.templating import render
from vvb_core.store.images import Size

GRID_STYLES = (*EVIDENCE_STYLES, "grid.css", "samples.css")

ImageUrl = Callable[[str, Size], str]
"""From an image's content hash to where a browser finds it."""


def counts_html(page: GridPage, *, as_filters: bool = False) -> Markup:
    """The four-state counts and their arithmetic; with `as_filters`, each count is a button."""
    if page.source.evaluation is None:
        return Markup()
    return render("grid_counts.html", page=page, states=STATE_FILTERS, as_filters=as_filters)


def blocks_html(page: GridPage, image_url: ImageUrl) -> Markup:
    index = page.source.index
    values = {"scenario": index.scenarios, "system": index.systems, "condition": index.conditions}
    return render("grid.html", page=page, values=values, image_url=image_url)


def samples_html(
    source: GridSource,
    view: GridView,
    opened: Sequence[OpenedSample],
    image_url: ImageUrl,
    *,
    all_dimensions: bool = True,
) -> Markup:
    """One sample with its evidence, or several side by side."""
    if not opened:
        return Markup()
    return render(
        "samples.html",
        opened=opened,
        evaluation=source.evaluation,
        aspect_ratio=source.aspect_ratio,
        dimension=view.dimension,
        dimensions=DIMENSIONS,
        only=None if all_dimensions else view.dimension,
        evidence_html=evidence_html,
        image_url=image_url,
    )
