"""The Planner page's inputs and answer."""

import streamlit as st

from vvb_core.analysis.agreement.planner import Assumptions, Plan, assumptions_from
from vvb_core.charts.agreement import power_chart
from vvb_core.stats.undefined import Undefined
from vvb_core.web.agreement.sources import report_of_study
from vvb_core.web.charts import show_chart
from vvb_core.web.widgets import plain


def ask_points(label: str, default: float, most: float = 50.0, explanation: str = "") -> float:
    """Asks in points of 100, and gives a fraction."""
    points = st.number_input(
        label, 0.5, most, round(100 * default, 1), 0.5, "%.1f", help=explanation or None
    )
    return points / 100


def ask_assumptions() -> Assumptions:
    usual = Assumptions()
    return Assumptions(
        difference_sd=ask_points(
            "SD of the difference, in points",
            usual.difference_sd,
            100.0,
            "How much IAE's lead over SAE varies from one image to the next.",
        ),
        accuracy=ask_points("A method's agreement, in percent", usual.accuracy, 99.5),
        correlation=st.number_input(
            "Correlation within an image",
            0.0,
            1.0,
            usual.correlation,
            0.01,
            help="How far a method's errors on the twelve orientations of one image go together.",
        ),
    )


def pilot_assumptions(study: str) -> tuple[Assumptions, str] | None:
    """What the study measured, and the words that say where it comes from."""
    report = report_of_study(study)
    found = assumptions_from(report.agreement.pilot)
    if isinstance(found, Undefined):
        st.info(plain(f"{study} cannot be a pilot: {found.reason}."), icon=":material/info:")
        return None
    st.caption(
        f"Measured on {found.pilot_images} images: an SD of the difference of "
        f"{100 * found.difference_sd:.1f} points; for IAE, {found.accuracy:.1%} agreement and a "
        f"correlation of {found.correlation:.2f} within an image."
    )
    kind = "simulated" if report.about.simulated else "real"
    if report.about.sampling != "random":
        st.caption("This study was not a plain random sample, so it may mislead as a pilot.")
    return found, f"From the {kind} study {study}" + ", provisional" * report.about.provisional


def show_plan(plan: Plan, images: int, source: str) -> None:
    st.markdown(f"#### {plan.difference_sentence}")
    st.markdown(f"{plan.width_sentence}  \n{plan.reach_sentence(images)}")
    show_chart(power_chart(plan, source), links=False)
    st.caption(
        "Fix the number of images before a study starts. Adding images until the test passes "
        "makes false wins more likely."
    )
