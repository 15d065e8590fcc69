"""The paper-style set of figures, as files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.choices import Choices, NothingToShowError
from vvb_core.analysis.findings import findings, headline_contrasts
from vvb_core.charts.chart import EXPORT_WIDTH, PNG_SCALE, Chart, plotly_script
from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress
from vvb_core.reports.figure_images import write_images
from vvb_core.reports.templating import joined, render
from vvb_core.reports.views import VIEWS, View
from vvb_core.store.files import write_whole

PAGE = "figures.html"


def figure_set(analysis: Analysis) -> list[Chart]:
    """Every view of the explorer that the data can give, for all systems but the controls."""
    usual = Choices(analysis, analysis.main_systems or list(analysis.systems), analysis.methods[-1])
    charts = []
    for view in VIEWS.values():
        for choices in _variants(view, usual):
            with suppress(NothingToShowError):
                charts.append(view.draw(choices))
    return [replace(chart, name=re.sub(r"[^\w.+-]", "_", chart.name)) for chart in charts]


def export_figures(analysis: Analysis, folder: Path, progress: Progress = no_progress) -> int:
    """Writes each figure as SVG, PNG, PDF and CSV, and all on one page. Returns how many.

    The page and the data come first and need no browser, so they are there even if this raises
    ImagesUnavailableError.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the figures.")
    charts = figure_set(analysis)
    for chart in charts:
        write_whole(folder / f"{chart.name}.csv", chart.csv())
    page = render(
        PAGE,
        source=analysis.source.label,
        notes=[*(each.text for each in findings(analysis)), *analysis.caveats],
        charts=charts,
        script=Markup(joined("figures.js")),
        width=EXPORT_WIDTH,
        png_scale=PNG_SCALE,
    )
    write_whole(folder / PAGE, page.encode())
    write_whole(folder / plotly_script().name, plotly_script().read_bytes())
    write_images(charts, folder, progress)
    return len(charts)


def _variants(view: View, usual: Choices) -> Iterator[Choices]:
    if "method" in view.controls:
        yield from (replace(usual, method=method) for method in usual.analysis.methods)
    elif "contrast" in view.controls:
        contrasts = headline_contrasts(usual.analysis, usual.systems)
        yield from (replace(usual, asked_contrasts=(each,)) for each in contrasts)
    else:
        yield usual
    if "overlay" in view.controls and usual.analysis.source.kind != "published":
        yield replace(usual, overlay=True)
