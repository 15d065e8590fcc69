"""The Planner page: a full and a focused design side by side, either created in one click."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import count

import msgspec
import streamlit as st

from vvb_core.analysis.agreement.pilots import percent, points
from vvb_core.analysis.retired import logged_changes
from vvb_core.analysis.study_drafts import Comparison, compare_judges, draft_comparison
from vvb_core.analysis.study_plans import (
    Budget,
    Material,
    Outcome,
    Planner,
    assumed_material,
    workspace_material,
)
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.charts.agreement_planning import PowerPoint, power_chart
from vvb_core.judges import judges_revision
from vvb_core.reports.plans import advice
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import Design, new_seed
from vvb_core.studies.overview import all_studies
from vvb_core.studies.pace import measured_pace
from vvb_core.web.charts import show_chart
from vvb_core.web.forms import OnceForm
from vvb_core.web.studies import planner_inputs as inputs
from vvb_core.web.widgets import plain

_DESIGNS = {False: "Full", True: "Focused"}


def show_planner(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Planner")
        pilot = inputs.ask_pilot()
    having, wanting = st.columns(2, gap="large")
    with having:
        budget = inputs.ask_budget()
    with wanting:
        aim, size = inputs.ask_aim()
    with st.container(horizontal=True):
        judges = inputs.ask_judges(workspace)
        design = inputs.ask_design()
        direct = judges is None or inputs.ask_direct()
    answer = st.container()
    measured = inputs.pilot_rates(pilot, size) if pilot else None
    if measured is None:
        st.caption("Only people's answers can tell these rates, so they are assumed until a pilot.")
    rates, rates_from = measured or (inputs.ask_rates(with_share=judges is None), None)

    comparison = None
    if judges:
        revision = judges_revision(workspace), logged_changes(workspace)
        comparison, material = _material(workspace, judges, design, direct, revision)
    else:
        dimensions = len(design.dimensions or DIMENSIONS)
        material = assumed_material(rates.differing_share, dimensions=dimensions, keep=design.keep)
    planner = Planner(material=material, rates=rates, pace=measured_pace(workspace), gap=size)
    with answer:
        outcomes = {focused: planner.outcome(budget, focused=focused) for focused in _DESIGNS}
        better, sentences = advice(planner, budget, outcomes, for_gap=aim == "gap")
        st.markdown(f"**{plain(sentences[0])}** {plain(' '.join(sentences[1:]))}")
        for column, (focused, outcome) in zip(
            st.columns(2, border=True), outcomes.items(), strict=True
        ):
            with column:
                _show_outcome(_DESIGNS[focused], outcome, planner)
                if outcome and comparison:
                    sized = msgspec.structs.replace(
                        design,
                        images=outcome.images,
                        reviewers=budget.reviewers,
                        per_image=budget.per_image,
                    )
                    _offer(workspace, sized, comparison, focused, is_better=outcome is better)
        st.caption(plain(f"{_basis(material, comparison)} {planner.pace}"))
        if planner.gap_is_possible:
            source = _source(comparison, rates_from)
            chart = power_chart(
                _curves(planner, budget), gap=points(size), minutes=budget.minutes, source=source
            )
            show_chart(chart, links=False)
        st.caption(
            "Fix the number of images before a study starts. Adding images until the test passes "
            "makes false wins more likely."
        )


@lru_cache(maxsize=4)
def _material(
    workspace: Workspace, judges: tuple[str, str], design: Design, direct: bool, revision: Hashable
) -> tuple[Comparison, Material]:
    comparison = compare_judges(workspace, judges, direct=direct)
    return comparison, workspace_material(workspace, design, comparison)


def _show_outcome(title: str, outcome: Outcome | None, planner: Planner) -> None:
    if outcome is None:
        st.markdown(f"**{title} study.** The time is too short for it.")
        return
    st.markdown(f"**{title} study:** {outcome.images:,} images, about {outcome.items:,} items")
    power, margin, minutes = st.columns(3)
    power.metric(
        "Power",
        "–" if outcome.power is None else percent(outcome.power).removeprefix("about "),
        help=f"The chance that the exact test finds a true gap of {points(planner.gap)}.",
    )
    margin.metric(
        "Margin, in points",
        "–" if outcome.margin is None else f"±{100 * min(outcome.margin, 0.5):.1f}",
        help="About half the width of the 95% interval on one judge's agreement.",
    )
    minutes.metric("Minutes each", f"{outcome.workload.minutes:,}")


def _offer(
    workspace: Workspace, design: Design, comparison: Comparison, focused: bool, *, is_better: bool
) -> None:
    kind, taken = _DESIGNS[focused].lower(), {each.name for each in all_studies(workspace)}
    form, row = OnceForm("planned_study"), st.container(horizontal=True)
    free = next(name for number in count(1) if (name := f"{kind}-{number}") not in taken)
    name = row.text_input(
        f"Name of the {kind} study",
        max_chars=80,
        placeholder=f"Name, or else {free}",
        label_visibility="collapsed",
        key=form.key(kind),
    ).strip()
    pressed = row.button(
        f"Create the {kind} study",
        type="primary" if is_better else "secondary",
        key=form.key(f"create_{kind}"),
    )

    def create() -> str:
        seeded = msgspec.structs.replace(design, seed=new_seed())
        create_study(
            workspace,
            name or free,
            draft_comparison(workspace, seeded, comparison, focused=focused),
        )
        return name or free

    if pressed:
        form.act(create)
    if created := form.take_done():
        st.switch_page("pages/studies.py", query_params={"study": created, "part": "links"})


def _curves(planner: Planner, budget: Budget) -> dict[str, list[PowerPoint]]:
    powers = planner.curve(budget)
    return {
        title: [
            PowerPoint(
                images=images, minutes=planner.minutes(images, budget, focused=focused), power=power
            )
            for images, power in powers.items()
        ]
        for focused, title in _DESIGNS.items()
    }


def _basis(material: Material, comparison: Comparison | None) -> str:
    if comparison is None:
        return (
            "This workspace has no two judges to compare, so the plan assumes direct questions on "
            "images that are each of a scenario of their own. Create the study on the Studies page."
        )
    return (
        f"The two judges differ on {material.share:.1%} of the items that both decided, in "
        f"{material.images:,} images from {material.clusters:,} scenarios."
    )


def _source(comparison: Comparison | None, rates_from: str | None) -> str:
    rates = f"rates from {rates_from}" if rates_from else "assumed rates"
    if comparison is None:
        return f"Simulated with {rates}"
    first, second = comparison.judges
    judges = "the simulated judges" if first.simulated or second.simulated else "the judges"
    return f"Simulated from where {judges} {first.name} and {second.name} differ, with {rates}"
