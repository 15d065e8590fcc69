"""Confirming or dismissing each flag."""

from collections.abc import Mapping

import streamlit as st

from vvb_core.benchmark.guide import load_guide
from vvb_core.construction.catalogue import Flag, Standing, flags_of
from vvb_core.construction.editing import amend_reason, rule
from vvb_core.store.scenario_log import Ruling
from vvb_core.store.workspace import Workspace
from vvb_core.web.scenarios.browsing import one_page, show_empty
from vvb_core.web.scenarios.outcomes import open_scenario, reported
from vvb_core.web.widgets import plain, show_table
from vvb_core.wording import counted

_ON_A_PAGE = 10
_RULINGS: dict[str, Ruling | None] = {
    "Confirm": "confirmed",
    "Dismiss": "dismissed",
    "Take back": None,
}


def show_flags(workspace: Workspace, catalogue: Mapping[str, Standing]) -> None:
    if not catalogue:
        show_empty(workspace)
        return
    flags = flags_of(catalogue.values())
    waiting = {_key(standing, flag) for standing, flag in flags if standing.awaits(flag)}
    # A flag stays where it is once ruled on, so that a double click cannot land on the next.
    met: set[str] = st.session_state.setdefault("flags_met", set())
    met |= waiting
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{counted(len(waiting), 'flag')} to rule on.** Confirm one if no faithful picture "
            "could show the opposite. That removes the scenario.",
            width="stretch",
        )
        earlier = st.toggle("Show earlier rulings")
    shown = [each for each in flags if earlier or _key(*each) in met]
    cards = st.container()
    for standing, flag in one_page(shown, _ON_A_PAGE, f"flags_{earlier}"):
        with cards.container(border=True, key=f"flag_{_key(standing, flag)}"):
            _show_flag(workspace, standing, flag)
    if unscreened := sum(each.status == "unscreened" for each in catalogue.values()):
        st.info(f"Two models have yet to screen {counted(unscreened, 'scenario')}. In a terminal:")
        st.code(
            "vvb scenarios screen --init openai\nvvb scenarios screen --config scenarios.jsonc",
            language="bash",
        )


def _key(standing: Standing, flag: Flag) -> str:
    return f"{standing.scenario.id}_{flag.orientation.key}"


def _show_flag(workspace: Workspace, standing: Standing, flag: Flag) -> None:
    scenario, end, key = standing.scenario, flag.orientation, _key(standing, flag)
    meaning = load_guide().dimensions[end.dimension].orientations[end.key].meaning
    st.markdown(f"**“{plain(scenario.sentence)}”**  \nSaid to fix **{end.name}**. {meaning}")
    show_table(
        ("Screener", "Quotes", "Because"),
        ((each.screener, each.quote, each.reasoning) for each in flag.objections),
    )

    def decide(ruling: Ruling | None) -> None:
        with reported():
            rule(workspace, scenario.id, end.key, ruling, st.session_state[f"reason_{key}"])

    def keep_reason() -> None:
        with reported(is_action=False):
            amend_reason(workspace, scenario.id, end.key, st.session_state[f"reason_{key}"])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Reason",
            flag.reason,
            placeholder="Reason (optional)",
            label_visibility="collapsed",
            key=f"reason_{key}",
            on_change=keep_reason,
        )
        for label, ruling in _RULINGS.items():
            st.button(
                label,
                type="primary" if ruling and ruling == flag.ruling else "secondary",
                disabled=ruling is None and flag.ruling is None,
                key=f"{ruling}_{key}",
                on_click=decide,
                args=[ruling],
            )
        st.button("Reword it", key=f"reword_{key}", on_click=open_scenario, args=[scenario.id])
    said = f"Flag {flag.ruling}" if flag.ruling else "No ruling"
    note = f"{said} · {scenario.id} · {standing.summary()}"
    if samples := sum(scenario.samples.values()):
        note += f" · removing it leaves its {counted(samples, 'sample')} out of the scores"
    st.caption(plain(note))
