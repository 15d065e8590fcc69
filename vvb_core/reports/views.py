"""A view of the explorer: from the parameters of its URL to its chart and its findings.

Nothing here needs Streamlit, so a saved view can be drawn by a presentation or an export.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from vvb_core.analysis.base import Analysis, Pool, describe_conditions
from vvb_core.analysis.choices import Choices
from vvb_core.analysis.evaluated import JudgedAnalysis
from vvb_core.analysis.findings import contrast_findings, profile_findings, refinement_findings
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.rows import Shift
from vvb_core.analysis.verifier_findings import dissent_findings, rule_findings, source_findings
from vvb_core.analysis.verifiers import total_dissent
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.judges import Judge
from vvb_core.charts.cdf import cdf_chart
from vvb_core.charts.chart import Chart
from vvb_core.charts.parts import Subject
from vvb_core.charts.profiles import distances_chart, forest_chart, states_chart
from vvb_core.charts.radar import radar_chart
from vvb_core.charts.shifts import heat_map_chart, matched_chart, refinement_chart
from vvb_core.charts.verifiers import dissent_chart, rules_chart, sources_chart

Page = Literal["profiles", "shifts", "verifiers"]
Control = Literal["judge", "conditions", "contrast", "contrasts", "overlay"]


@dataclass(frozen=True, kw_only=True)
class View:
    page: Page
    label: str
    make: Callable[[Choices], Chart]
    """Raises NothingToShowError, with the way to fill it, if the data cannot give this chart."""
    say: Callable[[Choices], list[str]]
    controls: tuple[Control, ...] = ()
    """The choices that it heeds, beyond the source and the systems."""

    def draw(self, choices: Choices) -> Chart:
        """The chart, without what was hidden by a click on its legend."""
        chart = self.make(choices)
        return replace(chart, hidden=choices.hidden.intersection(chart.row_groups))


def subject_of(analysis: Analysis) -> Subject:
    subject = Subject(
        source=analysis.source.label,
        names=analysis.names,
        controls={each.id for each in analysis.systems.values() if each.is_control},
        neighbours=analysis.neighbours,
        grid_query=analysis.grid_query,
    )
    if isinstance(analysis, JudgedAnalysis) and analysis.same_images:
        retired = {} if analysis.judged.left_out else {"retired": "1"}
        return replace(subject, grid_query=retired, on_same_images=analysis.judges)
    return subject


def overlay_warning(pool: Pool) -> str:
    same = all(conditions == SHARED_CONDITIONS for conditions in pool.values())
    also = "" if same else " They also pool other conditions: the paper's shared six."
    return (
        "The published systems were scored by the paper's judges on the paper's scenarios. Where "
        f"yours differ, a gap may come from those and not from the generator.{also}"
    )


def _radar(c: Choices) -> Chart:
    subject, rows, scope = subject_of(c.analysis), c.analysis.profiles(c.pool), _scope(c)
    if c.overlay:
        paper = published_analysis()
        methods = {each.method for each in c.analysis.judges}
        methods |= {"iae"} if methods - {each.method for each in paper.judges} else set()
        theirs = paper.profiles(paper.pool(paper.main_systems))
        behind = subject_of(paper), [row for row in theirs if row.judge.method in methods]
        return radar_chart(subject, rows, scope=f"{overlay_warning(c.pool)} {scope}", behind=behind)
    if wider := c.wider_pool:
        below = describe_conditions(next(iter(wider.values())), c.analysis.cue_order).removeprefix(
            "Profiles pool "
        )
        scope += f" Below: {below}"
    return radar_chart(
        subject, rows, scope=scope, wider=c.analysis.profiles(wider) if wider else ()
    )


def _forest(c: Choices) -> Chart:
    return forest_chart(subject_of(c.analysis), c.analysis.profiles(c.pool), scope=_scope(c))


def _states(c: Choices) -> Chart:
    rows = [row for row in c.analysis.profiles(c.pool) if row.judge == c.judge]
    return states_chart(subject_of(c.analysis), rows, scope=_scope(c))


def _distances(c: Choices) -> Chart:
    rows = c.analysis.distances(c.comparable_pool, c.judge)
    return distances_chart(subject_of(c.analysis), rows, scope=_scope(c))


def _cdf(c: Choices) -> Chart:
    shifts = (row for each in c.contrasts for row in c.analysis.shifts_with_noise(each))
    rows = [row for row in shifts if row.judge == c.judge and row.system in c.systems]
    published = c.analysis.source.kind == "published"
    return cdf_chart(
        subject_of(c.analysis),
        rows,
        scope=c.analysis.describe_images(),
        approximate_noise=published,
    )


def _refinement(c: Choices) -> Chart:
    systems = c.refined_systems
    rows = [row for row in c.analysis.refinements() if row.pooled and row.system in systems]
    pools = {row.system: {row.bare: row.conditions, row.system: row.conditions} for row in rows}
    profiles = [row for pool in pools.values() for row in c.analysis.profiles(pool)]
    return refinement_chart(
        subject_of(c.analysis), rows, profiles, scope=c.analysis.describe_images()
    )


def _rules(c: Choices) -> Chart:
    departures = c.voted_by_three.verifier_checks(c.pool).departures()
    return rules_chart(subject_of(c.analysis), departures, pool=c.pool, scope=_scope(c))


def _dissent(c: Choices) -> Chart:
    checks = c.voted_by_three.verifier_checks(c.pool)
    rows = checks.dissent()
    # A link has one list of conditions for all its systems, which must add no image to any of them.
    conditions = {each for own in c.pool.values() for each in own}
    is_exact = all(
        conditions.intersection(c.judged.judged.by_system[system].conditions) <= set(own)
        for system, own in c.pool.items()
    )
    return dissent_chart(
        subject_of(c.analysis),
        rows,
        total_dissent(rows),
        checks.lone_samples(),
        conditions=sorted(conditions) if is_exact else [],
        scope=_scope(c),
    )


def _sources(c: Choices) -> Chart:
    rows = c.judged.by_source(c.pool)
    return sources_chart(subject_of(c.analysis), rows, pool=c.pool, scope=_scope(c))


def _scope(c: Choices) -> str:
    return c.analysis.describe(c.pool)


def _shifts(c: Choices) -> list[Shift]:
    return [row for row in c.analysis.shifts_with_noise(c.contrast) if row.system in c.systems]


def _say_profiles(c: Choices, judges: Sequence[Judge]) -> list[str]:
    return [each.text for each in profile_findings(c.analysis, c.pool, judges)]


def _say_contrasts(c: Choices, contrasts: Sequence[Contrast], judges: Sequence[Judge]) -> list[str]:
    found = (contrast_findings(c.analysis, *each, c.systems) for each in product(contrasts, judges))
    return [each.text for own in found for each in own]


def _say_refinement(c: Choices) -> list[str]:
    found = (refinement_findings(c.analysis, each, c.refined_systems) for each in c.analysis.judges)
    return [each.text for own in found for each in own]


VIEWS: Mapping[str, View] = {
    "radar": View(
        page="profiles",
        label="Radar",
        make=_radar,
        say=lambda c: _say_profiles(c, c.analysis.leading_judges),
        controls=("conditions", "overlay"),
    ),
    "forest": View(
        page="profiles",
        label="Intervals",
        make=_forest,
        say=lambda c: _say_profiles(c, c.analysis.leading_judges),
        controls=("conditions",),
    ),
    "states": View(
        page="profiles",
        label="Four states",
        make=_states,
        say=lambda c: _say_profiles(c, [c.judge]),
        controls=("judge", "conditions"),
    ),
    "distances": View(
        page="profiles",
        label="Distances",
        make=_distances,
        say=lambda c: _say_profiles(c, [c.judge]),
        controls=("judge", "conditions"),
    ),
    "cdf": View(
        page="shifts",
        label="CDF",
        make=_cdf,
        say=lambda c: _say_contrasts(c, c.contrasts, [c.judge]),
        controls=("judge", "contrasts"),
    ),
    "matched": View(
        page="shifts",
        label="Matched",
        make=lambda c: matched_chart(
            subject_of(c.analysis), _shifts(c), scope=c.analysis.describe_images()
        ),
        say=lambda c: _say_contrasts(c, [c.contrast], c.analysis.judges),
        controls=("contrast",),
    ),
    "heat-map": View(
        page="shifts",
        label="Heat map",
        make=lambda c: heat_map_chart(
            subject_of(c.analysis), _shifts(c), scope=c.analysis.describe_images()
        ),
        say=lambda c: _say_contrasts(c, [c.contrast], c.analysis.judges),
        controls=("contrast",),
    ),
    "refinement": View(page="shifts", label="Refinement", make=_refinement, say=_say_refinement),
    "rules": View(
        page="verifiers",
        label="Vote rule",
        make=_rules,
        say=lambda c: rule_findings(c.voted_by_three.verifier_checks(c.pool).by_rule()),
        controls=("conditions",),
    ),
    "dissent": View(
        page="verifiers",
        label="Dissent",
        make=_dissent,
        say=lambda c: dissent_findings(c.voted_by_three.verifier_checks(c.pool).dissent()),
        controls=("conditions",),
    ),
    "sources": View(
        page="verifiers",
        label="Source dimension",
        make=_sources,
        say=lambda c: source_findings(c.judged.by_source(c.pool)),
        controls=("conditions",),
    ),
}


def views_of(page: Page) -> Sequence[str]:
    return [name for name, view in VIEWS.items() if view.page == page]


def view_name(query: Query, page: Page | None = None) -> str:
    """The view that the query's `chart` names; else the page's first, or the radar."""
    names = views_of(page) if page else list(VIEWS)
    return Parameters(query).choice("chart", names) or names[0]
