"""A view of the explorer: from the parameters of its URL to its chart and its findings.

Nothing here needs Streamlit, so a saved view can be drawn by a presentation or an export.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from vvb_core.analysis.choices import Choices
from vvb_core.analysis.findings import (
    contrast_findings,
    profile_findings,
    refinement_findings,
)
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.verifier_findings import dissent_findings, rule_findings, source_findings
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.methods import Method
from vvb_core.charts.cdf import cdf_chart
from vvb_core.charts.chart import Chart
from vvb_core.charts.profiles import distances_chart, forest_chart, states_chart
from vvb_core.charts.radar import radar_chart
from vvb_core.charts.shifts import heat_map_chart, matched_chart, refinement_chart
from vvb_core.charts.verifiers import dissent_chart, rules_chart, sources_chart

Page = Literal["profiles", "shifts", "verifiers"]
Control = Literal["method", "conditions", "contrast", "contrasts", "overlay"]


@dataclass(frozen=True)
class View:
    page: Page
    label: str
    draw: Callable[[Choices], Chart]
    """Raises NothingToShowError, with the way to fill it, if the data cannot give this chart."""
    say: Callable[[Choices], list[str]]
    controls: tuple[Control, ...] = ()
    """The choices that it heeds, beyond the source and the systems."""


def _say_profiles(c: Choices) -> list[str]:
    return [each.text for each in profile_findings(c.analysis, c.pool, c.method)]


def _say_contrasts(
    c: Choices, contrasts: Sequence[Contrast], methods: Sequence[Method]
) -> list[str]:
    found = (
        contrast_findings(c.analysis, *each, c.systems) for each in product(contrasts, methods)
    )
    return [each.text for own in found for each in own]


def _say_contrast(c: Choices) -> list[str]:
    return _say_contrasts(c, [c.contrast], c.analysis.methods)


def _say_refinement(c: Choices) -> list[str]:
    found = (refinement_findings(c.analysis, m, c.refined_systems) for m in c.analysis.methods)
    return [each.text for own in found for each in own]


VIEWS: Mapping[str, View] = {
    "radar": View(
        "profiles",
        "Radar",
        lambda c: radar_chart(c.analysis, c.pool, wider=c.wider_pool, overlay=c.overlay),
        _say_profiles,
        ("conditions", "overlay"),
    ),
    "forest": View(
        "profiles",
        "Intervals",
        lambda c: forest_chart(c.analysis, c.pool),
        _say_profiles,
        ("conditions",),
    ),
    "states": View(
        "profiles",
        "Four states",
        lambda c: states_chart(c.analysis, c.pool, c.method),
        _say_profiles,
        ("method", "conditions"),
    ),
    "distances": View(
        "profiles",
        "Distances",
        lambda c: distances_chart(c.analysis, c.comparable_pool, c.method),
        _say_profiles,
        ("method", "conditions"),
    ),
    "cdf": View(
        "shifts",
        "CDF",
        lambda c: cdf_chart(c.analysis, c.contrasts, c.method, c.systems),
        lambda c: _say_contrasts(c, c.contrasts, [c.method]),
        ("method", "contrasts"),
    ),
    "matched": View(
        "shifts",
        "Matched",
        lambda c: matched_chart(c.analysis, c.contrast, c.systems),
        _say_contrast,
        ("contrast",),
    ),
    "heat-map": View(
        "shifts",
        "Heat map",
        lambda c: heat_map_chart(c.analysis, c.contrast, c.systems),
        _say_contrast,
        ("contrast",),
    ),
    "refinement": View(
        "shifts",
        "Refinement",
        lambda c: refinement_chart(c.analysis, c.refined_systems),
        _say_refinement,
    ),
    "rules": View(
        "verifiers",
        "Vote rule",
        lambda c: rules_chart(c.voted_by_three, c.pool),
        lambda c: rule_findings(c.voted_by_three.verifier_checks(c.pool).by_rule()),
        ("conditions",),
    ),
    "dissent": View(
        "verifiers",
        "Dissent",
        lambda c: dissent_chart(c.voted_by_three, c.pool),
        lambda c: dissent_findings(c.voted_by_three.verifier_checks(c.pool).dissent()),
        ("conditions",),
    ),
    "sources": View(
        "verifiers",
        "Source dimension",
        lambda c: sources_chart(c.voted, c.pool),
        lambda c: source_findings(c.voted.verifier_checks(c.pool).by_source()),
        ("conditions",),
    ),
}


def views_of(page: Page) -> Sequence[str]:
    return [name for name, view in VIEWS.items() if view.page == page]


def view_name(query: Query, page: Page | None = None) -> str:
    """The view that the query's `chart` names; else the page's first, or the radar."""
    names = views_of(page) if page else list(VIEWS)
    return Parameters(query).choice("chart", names) or names[0]
