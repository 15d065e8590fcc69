"""The grid as HTML, for the app and for the static site."""

from collections.abc import Callable, Sequence
from functools import partial

from markupsafe import Markup

from vvb_core.analysis.grid.page import GridPage
from vvb_core.analysis.grid.search import search_pattern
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
    if not page.source.judges:
        return Markup()
    return render("grid_counts.html", page=page, states=STATE_FILTERS, as_filters=as_filters)


def blocks_html(page: GridPage, image_url: ImageUrl) -> Markup:
    index = page.source.index
    values = {"scenario": index.scenarios, "system": index.systems, "condition": index.conditions}
    sought = search_pattern(page.view.search)
    return render("grid.html", page=page, values=values, sought=sought, image_url=image_url)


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
        source=source,
        dimensions=DIMENSIONS,
        evidence=partial(_evidence_html, source, view, all_dimensions and len(opened) < 2),
        sought=search_pattern(view.search),
        image_url=image_url,
    )


def _evidence_html(
    source: GridSource, view: GridView, all_dimensions: bool, sample: OpenedSample
) -> Markup:
    """What the judges said of one sample: plain decisions, then each evaluation's evidence."""
    parts, dimension, sought = [], view.dimension, search_pattern(view.search)
    if plain := [each for each in source.judges if not each.evaluation]:
        said = {
            each.name: sample.tile.said[each.name]
            for each in plain
            if each.name in sample.tile.said
        }
        others = [each for each in DIMENSIONS if all_dimensions and each != dimension]
        decided = [
            end
            for each in others
            for end in each.orientations
            if any(one.decision(end) is not None for one in said.values())
        ]
        parts.append(
            render(
                "decisions.html",
                judges=plain,
                titles=source.titles,
                said=said,
                sought=sought,
                reasons=sample.details.reasons,
                orientations=[*dimension.orientations, *decided] if said else [],
            )
        )
    for evaluation in source.evaluations:
        if len(source.evaluations) > 1:
            parts.append(Markup("<p><b>Evaluation {}</b></p>").format(evaluation.label))
        assessments = sample.details.assessments[evaluation.name]
        only = None if all_dimensions else dimension
        parts.append(evidence_html(assessments, only=only, first=dimension, sought=sought))
    return Markup("<div>{}</div>").format(Markup().join(parts))
