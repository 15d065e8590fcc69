"""The widgets above a chart."""

import streamlit as st

from vvb_core.analysis.choices import Choices, evaluations_of, source_query
from vvb_core.analysis.findings import headline_contrasts
from vvb_core.reports.views import VIEWS, Control, Page, views_of
from vvb_core.web.context import current
from vvb_core.web.explorer.address import Address

# No evaluation has a blank name.
_PUBLISHED = " "


def pick_source(address: Address, choices: Choices) -> None:
    labels = {each.name: each.label for each in evaluations_of(current().workspace)}
    labels[_PUBLISHED] = "The paper's results (published)"
    st.selectbox(
        "Results",
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=300,
        **address.bind(
            "source",
            choices.analysis.source.evaluation or _PUBLISHED,
            lambda name: source_query(None if name == _PUBLISHED else name),
        ),
    )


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
    if "method" in heeded:
        st.segmented_control(
            "Method",
            choices.analysis.methods,
            format_func=str.upper,
            required=True,
            label_visibility="collapsed",
            **address.parameter("method", choices.method),
        )
    if "contrast" in heeded:
        _pick_contrast(address, choices)
    _filters(address, choices, heeded)
    if "overlay" in heeded and choices.analysis.source.kind != "published":
        st.toggle(
            "Over the published systems",
            **address.bind("overlay", choices.overlay, lambda on: {"overlay": "1" if on else ""}),
        )


def _contrast_names(choices: Choices) -> dict[str, str]:
    """The usual ones first."""
    analysis, systems = choices.analysis, choices.systems
    contrasts = [*headline_contrasts(analysis, systems), *analysis.contrasts(systems)]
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


def _filters(address: Address, choices: Choices, heeded: tuple[Control, ...]) -> None:
    analysis = choices.analysis
    conditions = [each.key for each in choices.asked_conditions]
    contrasts = [each.key for each in choices.asked_contrasts]
    in_use = int(bool(choices.asked_systems))
    in_use += "conditions" in heeded and bool(conditions)
    in_use += "contrasts" in heeded and bool(contrasts)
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
                placeholder="Changes of language and swaps of cue that most systems have",
                **address.bind("contrasts", contrasts, lambda keys: {"contrast": keys}),
            )
