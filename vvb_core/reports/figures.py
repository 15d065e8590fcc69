"""The paper-style set of figures, as files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from markupsafe import Markup

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.choices import Choices, NothingToShowError
from vvb_core.analysis.findings import findings, headline_contrasts
from vvb_core.charts.chart import EXPORT_WIDTH, PNG_SCALE, Chart, plotly_script
from vvb_core.progress import Progress, no_progress
from vvb_core.reports.browser import ImagesUnavailableError
from vvb_core.reports.figure_images import FORMATS, write_images
from vvb_core.reports.templating import joined, render
from vvb_core.reports.views import VIEWS, View
from vvb_core.store.exports import Destination

PAGE = "figures.html"
_KIND = "figures"


def figure_set(analysis: Analysis) -> list[Chart]:
    """Every view of the explorer that the data can give, for all systems but the controls."""
    usual = Choices(
        analysis=analysis,
        systems=analysis.main_systems or list(analysis.systems),
        judge=analysis.leading_judges[0],
    )
    charts = []
    for view in VIEWS.values():
        for choices in _variants(view, usual):
            with suppress(NothingToShowError):
                charts.append(view.draw(choices))
    return [replace(chart, name=re.sub(r"[^\w.+-]", "_", chart.name)) for chart in charts]


def export_figures(analysis: Analysis, out: Destination, progress: Progress = no_progress) -> int:
    """Writes each figure as SVG, PNG, PDF and CSV, and all on one page. Returns how many.

    The page and the data need no browser, so they are there even if this raises
    ImagesUnavailableError.
    """
    charts = figure_set(analysis)
    names = [f"{chart.name}.{suffix}" for chart in charts for suffix in ("csv", *FORMATS)]
    out.check_folder(_KIND, [*names, PAGE, plotly_script().name])
    page = render(
        PAGE,
        source=analysis.source.label,
        notes=[*(each.text for each in findings(analysis)), *analysis.caveats],
        charts=charts,
        script=Markup(joined("figures.js")),
        width=EXPORT_WIDTH,
        png_scale=PNG_SCALE,
    )
    unavailable = None
    # An earlier export's other figures go, or they would stand beside data that is not theirs.
    with out.staged_folder(_KIND, drop_earlier=True) as folder:
        for chart in charts:
            (folder / f"{chart.name}.csv").write_bytes(chart.csv())
        (folder / PAGE).write_bytes(page.encode())
        (folder / plotly_script().name).write_bytes(plotly_script().read_bytes())
        try:
            write_images(charts, folder, progress)
        except ImagesUnavailableError as error:
            unavailable = error
    if unavailable:
        raise unavailable
    return len(charts)


def _variants(view: View, usual: Choices) -> Iterator[Choices]:
    if "judge" in view.controls:
        yield from (replace(usual, judge=judge) for judge in usual.analysis.judges)
    elif "contrast" in view.controls:
        contrasts = headline_contrasts(usual.analysis, usual.systems)
        yield from (replace(usual, asked_contrasts=(each,)) for each in contrasts)
    else:
        yield usual
    if "overlay" in view.controls and usual.analysis.source.kind != "published":
        yield replace(usual, overlay=True)
