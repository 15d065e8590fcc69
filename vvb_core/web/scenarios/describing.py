"""Giving their sentences to the scenarios that came only from file names."""

from collections.abc import Mapping

import streamlit as st
from markupsafe import Markup

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.construction.catalogue import Standing
from vvb_core.construction.describing import Undescribed, describe_scenario, undescribed_scenarios
from vvb_core.store.workspace import Workspace
from vvb_core.web.scenarios.browsing import one_page
from vvb_core.web.scenarios.outcomes import reported, say
from vvb_core.web.widgets import plain
from vvb_core.wording import counted

_ON_A_PAGE = 10


def show_undescribed(workspace: Workspace, catalogue: Mapping[str, Standing]) -> None:
    waiting = undescribed_scenarios(workspace)
    # One stays in its place once saved, so that a double click cannot land on the next.
    met: dict[str, Undescribed] = st.session_state.setdefault("undescribed_met", {})
    met |= waiting
    if not waiting:
        st.success("Every scenario has its sentence.", icon=":material/check:")
    else:
        st.caption(
            "These scenarios came from file names. Give each the sentence that describes its "
            "scene: reviewers and models are shown it, so leave out cues and variants. You can "
            "correct it under Browse until a model has voted on its images."
        )
    place = st.container()
    for each in one_page(list(met.values()), _ON_A_PAGE, "undescribed"):
        with place.container(border=True):
            _show_scenario(workspace, each, catalogue.get(each.id))


def _show_scenario(workspace: Workspace, scenario: Undescribed, saved: Standing | None) -> None:
    # Not the widgets' own state, which is lost on turning the page.
    typed: dict[str, str | None] = st.session_state.setdefault("undescribed_typed", {})
    sentence_key, dimension_key = f"sentence_of_{scenario.id}", f"dimension_of_{scenario.id}"
    is_saved = saved is not None
    if saved:
        st.session_state[sentence_key] = saved.scenario.sentence
        st.session_state[dimension_key] = saved.scenario.source_dimension
    st.session_state.setdefault(sentence_key, typed.get(sentence_key, ""))
    st.session_state.setdefault(dimension_key, typed.get(dimension_key, scenario.source_dimension))

    def save() -> None:
        st.query_params["tab"] = "describe"  # It may have been open only as the first tab.
        with reported():
            sentence, dimension = st.session_state[sentence_key], st.session_state[dimension_key]
            describe_scenario(workspace, scenario.id, sentence, dimension)
            say(f"Saved the sentence of {scenario.id}.")

    pictures, fields = st.columns([2, 3])
    thumbnail = Markup('<img src="images/{}/thumbnail" alt="An image of {}" height="84"> ')
    pictures.html(
        Markup("<div>{}</div>").format(
            Markup().join(thumbnail.format(sha256, scenario.id) for sha256 in scenario.images[:3])
        )
    )
    with fields:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed[sentence_key] = st.text_input(
                plain(f"Sentence of {scenario.id}"), key=sentence_key, disabled=is_saved
            )
            typed[dimension_key] = st.selectbox(
                "Written for",
                list(DIMENSION_BY_CODE),
                index=None,
                format_func=lambda code: DIMENSION_BY_CODE[code].name,
                placeholder="Optional",
                key=dimension_key,
                disabled=is_saved,
                width=170,
            )
            label = "Saved" if is_saved else "Save"
            st.button(label, key=f"describe_{scenario.id}", on_click=save, disabled=is_saved)
        prompts = "".join(f"\nPrompt: {prompt:.200}" for prompt in scenario.prompts)
        st.caption(plain(counted(scenario.samples, "sample") + prompts))
