"""Choosing two evaluations, and the table that compares them."""

import streamlit as st

from vvb_core.analysis.choices import evaluations_of
from vvb_core.analysis.comparison import compare_evaluations
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace
from vvb_core.web.widgets import empty_state, plain, show_table, url_choice

_compared = cached_by_revision(compare_evaluations)


def show_comparison(workspace: Workspace) -> None:
    labels = {each.name: each.label for each in evaluations_of(workspace)}
    if len(labels) < 2:
        empty_state("Evaluate the same images with a second config, and compare the two here.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        first = url_choice("First evaluation", "first", labels)
    with right:
        others_first = dict(sorted(labels.items(), key=lambda each: each[0] == first))
        second = url_choice("Second evaluation", "second", others_first)
    comparison = _compared(workspace, first, second)
    show_table(*comparison.table())
    st.caption(plain(comparison.sentence()))
