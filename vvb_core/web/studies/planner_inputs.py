"""The Planner's inputs. Each stands in the URL, so a plan can be sent to a colleague."""

from dataclasses import replace
from typing import Any

import streamlit as st

from vvb_core.analysis.agreement.pilots import USUAL_GAP, outlook_sentence
from vvb_core.analysis.study_plans import Budget, Rates
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.judges import default_source, list_judges
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import MAX_REVIEWERS, USUAL_KEEP, Design
from vvb_core.web.agreement.sources import uploaded_report
from vvb_core.web.agreement.study_source import report_of_study, visible_studies
from vvb_core.web.widgets import plain, url_choice

_IN_URL: dict[str, Any] = {"bind": "query-params"}
_ASSUMED, _UPLOADED = "/assumed", "/uploaded"  # No study's name holds a slash.
_AIMS = {"gap": "Which of two judges is closer to people", "margin": "How well one judge agrees"}


def ask_budget() -> Budget:
    usual, row = Budget(), st.container(horizontal=True)
    reviewers = row.number_input(
        "Reviewers", 1, MAX_REVIEWERS, usual.reviewers, key="reviewers", **_IN_URL
    )
    minutes = row.number_input(
        "Minutes each", 1, 6000, int(usual.minutes), 5, key="minutes", **_IN_URL
    )
    per_image = row.number_input(
        "For each image",
        1,
        MAX_REVIEWERS,
        None,
        placeholder="All",
        help="How many of the reviewers see each image. With fewer, they cover more images.",
        key="per_image",
        **_IN_URL,
    )
    shared_out = per_image if per_image and per_image < reviewers else None
    return Budget(reviewers=reviewers, minutes=minutes, per_image=shared_out)


def ask_aim() -> tuple[str, float]:
    """Whether a gap is to be found or a margin met, and its size as a fraction."""
    question, size = st.columns([5, 2])
    with question:
        aim = url_choice("Question", "aim", _AIMS)
    points = size.number_input(
        "To within, in points",
        0.5,
        50.0,
        100 * USUAL_GAP,
        0.5,
        "%.1f",
        help="The gap between two judges to find, or the margin on one judge's agreement.",
        key="points",
        **_IN_URL,
    )
    return aim, points / 100


def ask_judges(workspace: Workspace) -> tuple[str, str] | None:
    """The two judges to compare. None if the workspace has no two."""
    default = default_source(workspace)
    # A focused study's reviewers know too few items of each image to plan with.
    usable = (each for each in list_judges(workspace) if not each.why_no_scores)
    judges = sorted(usable, key=lambda each: each.source != default)
    if len(judges) < 2:
        return None
    labels = {each.name: each.label for each in judges}
    first = url_choice("First judge", "first", labels)
    del labels[first]
    if st.query_params.get("second") == first:
        del st.query_params["second"]
    return first, url_choice("Second judge", "second", labels)


def ask_design() -> Design:
    """The choices that both designs share. The seed and the sizes are settled on creation."""
    dimensions = st.multiselect(
        "Dimensions", list(DIMENSION_BY_CODE), placeholder="All six", key="dimension", **_IN_URL
    )
    keep = st.number_input(
        "Other items kept, in %",
        1,
        100,
        round(100 * USUAL_KEEP),
        5,
        help="A focused study asks every item on which the judges differ, and this share of the "
        "rest.",
        key="keep",
        width=170,
        **_IN_URL,
    )
    codes = tuple(code for code in DIMENSION_BY_CODE if code in dimensions)
    return Design(seed=0, dimensions=codes, keep=keep / 100)


def ask_direct() -> bool:
    forms = {"0": "Cards, if there are any", "1": "Direct questions"}
    return url_choice("Reviewers answer", "direct", forms, width=220) == "1"


def ask_pilot() -> str | None:
    """A study's name, `_UPLOADED` for the file on the Agreement page, or None for assumptions."""
    sources = {_ASSUMED: "Assumed rates"}
    if uploaded := uploaded_report():
        sources[_UPLOADED] = f"Rates from the file {uploaded.about.file}"
    sources |= {name: f"Rates from {label}" for name, label in visible_studies().items()}
    chosen = url_choice("Study", "study", sources, label_visibility="collapsed", width=380)
    return None if chosen == _ASSUMED else chosen


def pilot_rates(source: str, gap: float) -> tuple[Rates, str] | None:
    """What the pilot measured, and the words that name it. Says what it shows by itself."""
    if source == _UPLOADED and (uploaded := uploaded_report()):
        found, unit = uploaded.agreement.pilot, "cluster"
        named = f"the {'simulated ' * uploaded.about.simulated}file {uploaded.about.file}"
    else:
        report = report_of_study(source)
        found, unit, about = report.agreement.pilot, "scenario", report.about
        named = (
            f"the {'unfinished ' * about.provisional}{'simulated ' * about.simulated}study {source}"
        )
    if found is None:
        st.info(
            plain(
                f"In {named}, there is no item on which two judges and a majority decided, so it "
                "cannot be a pilot. The rates are assumed instead."
            )
        )
        return None
    rates = Rates.of_pilot(found)
    st.caption(
        plain(
            f"In {named}, the second judge agrees on {rates.accuracy:.1%} of items. Within a "
            f"{unit}, its errors have a correlation of {rates.correlation:.2f}, and which judge "
            f"is right has one of {rates.lead_correlation:.2f}. "
            f"{outlook_sentence(found, gap, unit=unit)}"
        )
    )
    return rates, named


def ask_rates(*, with_share: bool) -> Rates:
    """`with_share` also asks how often the judges differ, where that cannot be counted."""
    usual, row = Rates(), st.container(horizontal=True)

    def percent(label: str, key: str, default: float) -> float:
        value = round(100 * default, 1)
        return row.number_input(label, 0.5, 99.5, value, 0.5, "%.1f", key=key, **_IN_URL) / 100

    def correlation(label: str, key: str, default: float, meaning: str) -> float:
        return row.number_input(label, 0.0, 1.0, default, 0.01, help=meaning, key=key, **_IN_URL)

    rates = Rates(
        accuracy=percent("A judge's agreement, in %", "agreement", usual.accuracy),
        correlation=correlation(
            "Correlation of its errors",
            "correlation",
            usual.correlation,
            "How far a judge's errors on the items of one scenario go together.",
        ),
        lead_correlation=correlation(
            "Correlation of the lead",
            "lead_correlation",
            usual.lead_correlation,
            "How far the same judge tends to be the right one throughout a scenario.",
        ),
    )
    if not with_share:
        return rates
    share = percent("Items on which judges differ, in %", "differing", usual.differing_share)
    return replace(rates, differing_share=share)
