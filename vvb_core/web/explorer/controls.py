"""The widgets above a chart."""

import streamlit as st

from vvb_core.analysis.choices import Choices
from vvb_core.analysis.findings import headline_contrasts
from vvb_core.analysis.query import Parameters
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.analysis.sources import focus_key
from vvb_core.benchmark.conditions import cue_name, cue_order, is_paper_cue
from vvb_core.construction.conditions import cues_in_order, set_cue_order
from vvb_core.reports.views import VIEWS, Control, Page, views_of
from vvb_core.web.context import current
from vvb_core.web.explorer.address import Address
from vvb_core.web.widgets import key_following_url, plain, shown_errors


def show_controls(address: Address, choices: Choices, page: Page, chart: str) -> None:
    """Into a horizontal container."""
    st.segmented_control(
        "Chart",
        views_of(page),
        format_func=lambda name: VIEWS[name].label,
        required=True,
        label_visibility="collapsed",
        **address.parameter("chart", chart),
    )
    heeded = VIEWS[chart].controls
    judges = choices.analysis.judges
    if "judge" in heeded and len(judges) > 1:
        titles = {focus_key(each, judges): plain(each.title) for each in judges}
        st.segmented_control(
            "Judge",
            list(titles),
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            **address.parameter("method", focus_key(choices.judge, judges)),
        )
    if "contrast" in heeded:
        _pick_contrast(address, choices)
    if "contrast" in heeded or "contrasts" in heeded:
        _pick_baseline(choices)
    _filters(address, choices, heeded)
    if choices.analysis.describe_images():
        st.toggle("Same images for every judge", **address.flag("same_images"))
    if "overlay" in heeded and choices.analysis.source.kind != "published":
        st.toggle("Over the published systems", **address.flag("overlay"))


def _contrast_names(choices: Choices) -> dict[str, str]:
    """The usual ones first."""
    analysis, systems = choices.analysis, choices.systems
    contrasts = [
        *headline_contrasts(analysis, systems),
        *analysis.contrasts(systems),
        *choices.asked_contrasts,
    ]
    return {each.key: each.name for each in contrasts}


def _pick_contrast(address: Address, choices: Choices) -> None:
    if names := _contrast_names(choices):
        st.selectbox(
            "Contrast",
            list(names),
            format_func=names.__getitem__,
            label_visibility="collapsed",
            width=320,
            **address.parameter("contrast", choices.contrast.key),
        )


def _pick_baseline(choices: Choices) -> None:
    """For variants of the user's own, whose order vvb cannot know. It holds for the workspace."""
    analysis = choices.analysis
    used = {cue for each in analysis.contrasts() if each.factor == "cue" for cue in each.ends}
    if current().read_only or (all(map(is_paper_cue, used)) and not analysis.cue_order):
        return
    cues = sorted(used, key=lambda cue: cue_order(cue, analysis.cue_order))
    if not cues:
        return
    key = key_following_url("explorer_baseline", cues[0])
    st.session_state[key] = cues[0]

    def choose() -> None:
        workspace, first = current().workspace, st.session_state[key]
        with shown_errors():
            set_cue_order(workspace, dict.fromkeys([first, *cues_in_order(workspace)]))
            st.query_params.pop("contrast", None)

    st.selectbox(
        "Baseline",
        cues,
        format_func=lambda cue: f"Baseline: {cue_name(cue)}",
        label_visibility="collapsed",
        width=220,
        key=key,
        on_change=choose,
    )


def _filters(address: Address, choices: Choices, heeded: tuple[Control, ...]) -> None:
    analysis = choices.analysis
    conditions = [each.key for each in choices.asked_conditions]
    contrasts = [each.key for each in choices.asked_contrasts]
    in_use = int(bool(choices.asked_systems))
    in_use += "conditions" in heeded and bool(conditions)
    in_use += "contrasts" in heeded and bool(contrasts)
    in_use += Parameters(address.query).flag("retired")
    label = f"Filters ({in_use})" if in_use else "Filters"
    with st.popover(label, key="explorer_filters"), st.container(width=460):
        st.multiselect(
            "Systems",
            list(analysis.systems),
            format_func=analysis.name_of,
            placeholder="All but the controls" if analysis.main_systems else "All",
            **address.parameter("system", list(choices.asked_systems)),
        )
        if "conditions" in heeded and analysis.source.kind != "published":
            shared = {each.key: each.name for each in analysis.shared_conditions(choices.systems)}
            st.multiselect(
                "Conditions to pool",
                list(shared),
                format_func=shared.__getitem__,
                placeholder="All that the systems share",
                **address.parameter("condition", conditions),
            )
        if "contrasts" in heeded:
            names = _contrast_names(choices)
            st.multiselect(
                "Contrasts",
                list(names),
                format_func=names.__getitem__,
                placeholder="The main ones, of those that most systems have",
                **address.bind("contrasts", contrasts, lambda keys: {"contrast": keys}),
            )
        if analysis.source.kind != "published" and retired_scenarios(current().workspace):
            st.toggle("Score removed and replaced scenarios too", **address.flag("retired"))
