"""The list of scenarios, beside the one that is open."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import streamlit as st

from vvb_core.construction.catalogue import STATUSES, Standing, describe
from vvb_core.construction.starter import ABOUT_THE_STARTER_SET, load_starter_set
from vvb_core.store.workspace import Workspace
from vvb_core.web.context import current
from vvb_core.web.scenarios.editor import show_editor
from vvb_core.web.scenarios.outcomes import open_scenario, reported, say
from vvb_core.web.widgets import empty_state, plain

T = TypeVar("T")

_ON_A_PAGE = 30
_KINDS = {"retained": "All in use", "selected": "Evaluation set"} | {
    status: status.capitalize() for status in STATUSES
}


def show_scenarios(workspace: Workspace, catalogue: Mapping[str, Standing]) -> None:
    if not catalogue:
        show_empty(workspace)
        return
    st.caption(describe(catalogue.values()))
    listing, editor = st.columns([2, 3], gap="medium")
    with listing:
        with st.container(horizontal=True):
            words = st.text_input(
                "Search", placeholder="Search words or ids", label_visibility="collapsed"
            )
            kind = st.selectbox(
                "Show",
                list(_KINDS),
                format_func=_KINDS.__getitem__,
                label_visibility="collapsed",
                width=150,
            )
        found = [each for each in catalogue.values() if _is(each, kind) and each.mentions(words)]
        place = st.container(height=500, key="scenario_list")
        asked = st.query_params.get("scenario", "")
        start = next((at for at, each in enumerate(found) if each.scenario.id == asked), 0)
        shown = one_page(found, _ON_A_PAGE, f"scenarios_{kind}_{words}", start)
        opened = catalogue.get(asked) or next(iter(shown), None)
        with place:
            _show_list(shown, opened)
    if opened:
        with editor:
            show_editor(workspace, catalogue, opened)


def show_empty(workspace: Workspace) -> None:
    empty_state(
        "This workspace has no scenarios yet. Load the starter set, write your own, build them "
        "from questions with `vvb scenarios build`, or import a `scenarios.jsonl`.",
        "pages/import.py",
        "Import",
    )
    if not current().is_demo:
        show_starter_offer(workspace)


def show_starter_offer(workspace: Workspace) -> None:
    st.button("Load the starter set", type="primary", on_click=_load_starter, args=[workspace])
    st.caption(f"{ABOUT_THE_STARTER_SET} They join the evaluation set.")


def one_page(items: Sequence[T], size: int, key: str, start: int = 0) -> Sequence[T]:
    """At first, the page with the item at `start`."""
    pages, first = -(-len(items) // size), start // size + 1
    page = st.pagination(pages, default=first, key=f"page_{key}_{pages}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]


def _load_starter(workspace: Workspace) -> None:
    with reported():
        summary = load_starter_set(workspace)
        say(" ".join([summary.sentence(dry_run=False), *summary.notices]).replace("`", ""))


def _is(standing: Standing, kind: str) -> bool:
    kinds = {"retained": standing.is_retained, "selected": standing.is_selected}
    return kinds.get(kind, standing.status == kind)


def _show_list(shown: Sequence[Standing], opened: Standing | None) -> None:
    if not shown:
        st.caption("No scenario fits.")
        return
    sentences = {each.scenario.id: each.scenario.sentence for each in shown}
    is_listed = opened and opened.scenario.id in sentences
    st.session_state["opened_scenario"] = opened.scenario.id if opened and is_listed else None
    st.radio(
        "Scenario",
        list(sentences),
        index=None,
        format_func=lambda scenario_id: plain(sentences[scenario_id]),
        captions=[plain(f"{each.scenario.id} · {each.status}") for each in shown],
        label_visibility="collapsed",
        key="opened_scenario",
        on_change=lambda: open_scenario(st.session_state["opened_scenario"]),
    )
