"""Choosing two judges or evaluations, and the table that compares them."""

import streamlit as st

from vvb_core.analysis.comparison import Comparison, compare_judges, source_label
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.judges import judges_revision, list_judges
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace
from vvb_core.web.widgets import empty_state, plain, show_table, url_choice


def show_comparison(workspace: Workspace) -> None:
    judges = list_judges(workspace)
    sources = {each.evaluation or each.name: each for each in judges}
    if len(sources) < 2:
        empty_state(
            "Evaluate the same images with a second config, import a judge's table or close a "
            "study, and compare the two here."
        )
        return
    labels = {name: source_label(name, judge) for name, judge in sources.items()}
    labels |= {each.name: each.label for each in judges}
    left, right = st.columns(2, gap="large")
    with left:
        first = url_choice("First judge", "first", labels)
    with right:
        others_first = dict(sorted(labels.items(), key=lambda each: each[0] == first))
        second = url_choice("Second judge", "second", others_first)
    state = judges_revision(workspace), retired_scenarios(workspace)
    comparison = _compared(workspace, first, second, state)
    show_table(*comparison.table())
    st.caption(plain(comparison.sentence()))


@cached_by_revision
def _compared(workspace: Workspace, first: str, second: str, state: object) -> Comparison:
    """`state` is for the cache's key: what can change the figures without a new revision."""
    return compare_judges(workspace, first, second)
