"""The form for a new study, which shows the workload before anything is stored."""

from typing import Any

import streamlit as st

from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import FACTORS, MAX_REVIEWERS, MAX_TEXT_CHARACTERS, Design, new_seed
from vvb_core.studies.drafting import draft_study
from vvb_core.web.widgets import pick_evaluation, plain, shown_errors

_SAMPLINGS = {
    "random": "At random",
    "stratified": "Balanced",
    "disagreement": "Where SAE and IAE disagree",
}
_DEPTHS = {
    "standard": "Standard: cards until one holds",
    "all": "All: every card",
    "quick": "Quick: one answer for each cell",
}

_draft = cached_by_revision(draft_study)


def show_creation(workspace: Workspace) -> None:
    form, outcome = st.columns([5, 2], gap="large")
    with form:
        named, source = st.columns(2)
        name = named.text_input("Name", max_chars=80, placeholder="pilot").strip()
        with source:
            evaluation = pick_evaluation()
        choices = _sample(tuple(dict.fromkeys(st.query_params.get_all("pick")))) | _task()
        with st.expander("Instructions, consent and recruiting"):
            choices |= ask_texts()
            open_link = st.checkbox("One open link that hands out the seats, as Prolific needs")
    with outcome.container(border=True), shown_errors():
        st.markdown("**Expected workload**")
        draft = _draft(workspace, Design(**choices), evaluation.name if evaluation else None)
        st.markdown(plain(draft.workload))
        st.caption(f"Drawn from {draft.population:,} images. The minutes are an estimate.")
        for notice in draft.notices:
            st.warning(plain(notice))
        if st.button("Create the study", type="primary", width="stretch"):
            create_study(workspace, name, draft, open_link=open_link)
            del st.session_state["new_study_seed"]
            st.query_params.from_dict({"study": name, "part": "links"})
            st.rerun()


def _sample(picks: tuple[str, ...]) -> dict[str, Any]:
    choices: dict[str, Any]
    if picks:
        st.info(f"The {len(picks)} picked in the grid make up the sample.", icon=":material/check:")
        choices = {"sampling": "picked", "picks": picks, "images": len(picks)}
    else:
        drawn, balanced = st.columns(2)
        sampling = drawn.selectbox(
            "Draw the images",
            list(_SAMPLINGS),
            format_func=_SAMPLINGS.__getitem__,
            help="To choose them yourself, pick images in the Image grid.",
        )
        is_stratified = sampling == "stratified"
        factors = balanced.multiselect(
            "Balance by", FACTORS, ["system"], disabled=not is_stratified
        )
        choices = {"sampling": sampling, "stratify_by": tuple(factors) if is_stratified else ()}
    images, reviewers, per_image, seed = st.columns(4)
    if not picks:
        choices["images"] = images.number_input("Images", 1, value=20)
    st.session_state.setdefault("new_study_seed", new_seed())
    return choices | {
        "reviewers": reviewers.number_input("Reviewers", 1, MAX_REVIEWERS, 5),
        "per_image": per_image.number_input("For each image", 1, value=None, placeholder="All"),
        "seed": seed.number_input("Seed", 0, key="new_study_seed"),
    }


def _task() -> dict[str, Any]:
    depth, checks, repeats = st.columns([2, 1, 1])
    switches = st.container(horizontal=True, gap="large")
    return {
        "depth": depth.selectbox("Depth", list(_DEPTHS), format_func=_DEPTHS.__getitem__),
        "attention_checks": checks.number_input(
            "Attention checks", 0, help="Cards from another image. They stay out of the statistics."
        ),
        "repeats": repeats.number_input(
            "Repeats", 0, help="Images shown again at the end. They stay out of the statistics."
        ),
        "practice": switches.checkbox("A practice round first", True),
        "show_verifiers": switches.checkbox("Audit: show the verifiers' verdicts (not blind)"),
    }


def ask_texts() -> dict[str, Any]:
    return {
        "instructions": st.text_area("Your instructions", max_chars=MAX_TEXT_CHARACTERS).strip(),
        "consent": st.text_area("Consent text, if any", max_chars=MAX_TEXT_CHARACTERS).strip(),
        "completion_url": st.text_input("Completion URL, if any", placeholder="https://").strip(),
    }
