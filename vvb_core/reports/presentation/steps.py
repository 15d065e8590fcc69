"""What one step of the presentation holds, and the deck that shows a list of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
from markupsafe import Markup

from vvb_core.analysis.grid.page import GridPage
from vvb_core.analysis.grid.tiles import open_samples
from vvb_core.charts.chart import Chart
from vvb_core.charts.theme import DARK
from vvb_core.reports.grid import GRID_STYLES, ImageUrl, blocks_html, counts_html, samples_html
from vvb_core.reports.tables import REPORT_STYLE
from vvb_core.reports.templating import render

DECK_STYLES = (*GRID_STYLES, REPORT_STYLE, "deck.css")
DECK_SCRIPTS = ("plotting.js", "deck.js")


@dataclass(frozen=True, kw_only=True)
class Step:
    title: str
    source: str = ""
    """Whether what it shows is real, published or simulated."""
    sentences: Sequence[str] = ()
    chart: Chart | None = None
    body: Markup = field(default_factory=Markup)
    caveats: Sequence[str] = ()
    """In small type, under the sentences."""
    problem: str = ""
    """Why it cannot be shown, which then takes its place."""


def grid_body(page: GridPage, image_url: ImageUrl, *, counts: bool) -> Markup:
    """The samples that the view opens; else its page of the grid, with each image's evidence."""
    if page.opened:
        return samples_html(page.source, page.view, page.opened, image_url)
    evidence = {
        sample.tile.sample_id: samples_html(
            page.source, page.view, [sample], image_url, all_dimensions=False
        )
        for sample in open_samples(page.source, list(page.tiles))
    }
    return render(
        "deck_grid.html",
        page=page,
        counts=counts_html(page) if counts else "",
        blocks=blocks_html(page, image_url),
        evidence=evidence,
    )


def deck_html(steps: Sequence[Step]) -> Markup:
    return render("deck.html", steps=steps, dark_colours=msgspec.json.encode(DARK).decode())
