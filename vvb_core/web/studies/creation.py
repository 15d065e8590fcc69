"""The form for a new study, which shows the workload before anything is stored."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import streamlit as st

from vvb_core.analysis.retired import logged_changes
from vvb_core.analysis.study_drafts import compare_judges, draft_comparison
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.errors import InputError
from vvb_core.judges import default_source, judges_revision, list_judges
from vvb_core.store.evaluations import list_evaluations
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import create_study
from vvb_core.studies.design import (
    FACTORS,
    MAX_REVIEWERS,
    MAX_TEXT_CHARACTERS,
    OWN_DIMENSION,
    USUAL_IMAGES,
    USUAL_KEEP,
    USUAL_SEAT_MINUTES,
    Design,
    new_seed,
    parse_groups,
)
from vvb_core.studies.draft import Draft
from vvb_core.studies.drafting import draft_study
from vvb_core.web.forms import OnceForm
from vvb_core.web.widgets import plain, shown_errors

_SAMPLINGS = {
    "random": "At random",
    "stratified": "Balanced",
    "disagreement": "Where SAE and IAE disagree",
}
_DEPTHS = {
    "standard": "Cards, until one holds",
    "all": "Every card",
    "quick": "One answer for each set of cards",
}
_DIRECTLY = "direct"
_NO_EVALUATION = " "  # No evaluation has a blank name.


@dataclass(frozen=True, kw_only=True)
class _Request:
    design: Design
    evaluation: str | None
    direct: bool
    usual_size: bool
    focus: tuple[str, ...] | None

    def draft(self, workspace: Workspace) -> Draft:
        if self.focus is None:
            return draft_study(
                workspace,
                self.design,
                self.evaluation,
                direct=self.direct,
                usual_size=self.usual_size,
            )
        if len(self.focus) != 2:
            raise InputError("Choose the two judges that the study is to compare.")
        comparison = compare_judges(workspace, self.focus, self.evaluation, direct=self.direct)
        return draft_comparison(workspace, self.design, comparison, usual_size=self.usual_size)


@lru_cache(maxsize=3)
def _draft(workspace: Workspace, request: _Request, revision: Hashable) -> Draft:
    return request.draft(workspace)


def show_creation(workspace: Workspace) -> None:
    creating = OnceForm("new_study")
    picks = tuple(dict.fromkeys(st.query_params.get_all("pick")))
    form, outcome = st.columns([5, 2], gap="large")
    with form:
        named, source = st.columns(2)
        name = named.text_input("Name", max_chars=80, placeholder="pilot").strip()
        with source:
            chosen = _ask_evaluation(workspace, picked=bool(picks))
        evaluation = None if chosen == _NO_EVALUATION else chosen
        choices = _sample(picks, has_evaluation=evaluation is not None)
        choices |= _task(has_evaluation=evaluation is not None)
        focus = _ask_focus(workspace, evaluation, choices)
        with st.expander("Instructions, consent and recruiting"):
            choices |= ask_texts() | _ask_groups()
            open_link = st.checkbox("One open link that hands out the seats, as Prolific needs")
            simulated = st.checkbox("The answers will be scripted, not people's")
    with outcome.container(border=True), shown_errors():
        st.markdown("**Expected workload**")
        if chosen is None:
            raise InputError("This workspace has several evaluations. Choose one, or none.")
        images, direct = choices.pop("images"), choices.pop("direct")
        request = _Request(
            design=Design(images=images or USUAL_IMAGES, **choices),
            evaluation=evaluation,
            direct=direct,
            usual_size=images is None,
            focus=focus,
        )
        draft = _draft(workspace, request, (judges_revision(workspace), logged_changes(workspace)))
        st.markdown(plain(draft.workload))
        st.caption(f"Drawn from {draft.population:,} images. The minutes are an estimate.")
        for notice in draft.notices:
            st.info(plain(notice))

        def create() -> str:
            create_study(workspace, name, draft, open_link=open_link, simulated_reviewers=simulated)
            return name

        if st.button("Create the study", type="primary", width="stretch"):
            creating.act(create)
        if created := creating.take_done():
            st.session_state.pop("new_study_seed", None)
            st.query_params.from_dict({"study": created, "part": "links"})
            st.rerun()


def _ask_evaluation(workspace: Workspace, *, picked: bool) -> str | None:
    """An evaluation's name or `_NO_EVALUATION`. None until one of several has been chosen."""
    with workspace.results.read() as connection:
        labels = {each.name: each.label for each in list_evaluations(connection)}
    if not labels:
        return _NO_EVALUATION
    # The grid names the evaluation that it showed, so picks without one came from all images.
    linked = st.query_params.get("evaluation") or (_NO_EVALUATION if picked else None)
    only = next(iter(labels)) if len(labels) == 1 else None
    labels[_NO_EVALUATION] = "None: draw from all the images"
    first = next(
        (each for each in (linked, default_source(workspace), only) if each in labels), None
    )
    return st.selectbox(
        "Evaluation to check",
        list(labels),
        index=list(labels).index(first) if first else None,
        format_func=labels.__getitem__,
    )


def _sample(picks: tuple[str, ...], *, has_evaluation: bool) -> dict[str, Any]:
    choices: dict[str, Any]
    if picks:
        st.info(f"The {len(picks)} picked in the grid make up the sample.", icon=":material/check:")
        choices = {"sampling": "picked", "picks": picks, "images": len(picks)}
    else:
        drawn, balanced = st.columns(2)
        sampling = drawn.selectbox(
            "Draw the images",
            [each for each in _SAMPLINGS if has_evaluation or each != "disagreement"],
            format_func=_SAMPLINGS.__getitem__,
            help="To choose them yourself, pick images in the Image grid.",
            key="new_study_sampling",
        )
        is_stratified = sampling == "stratified"
        factors = balanced.multiselect(
            "Balance by", FACTORS, ["system"], disabled=not is_stratified
        )
        choices = {"sampling": sampling, "stratify_by": tuple(factors) if is_stratified else ()}
    images, reviewers, per_image, seed = st.columns(4)
    if not picks:
        choices["images"] = images.number_input(
            "Images", 1, value=None, placeholder="Usual", help="Usually 20, or all if fewer."
        )
    st.session_state.setdefault("new_study_seed", new_seed())
    return choices | {
        "reviewers": reviewers.number_input("Reviewers", 1, MAX_REVIEWERS, 5),
        "per_image": per_image.number_input("For each image", 1, value=None, placeholder="All"),
        "seed": seed.number_input("Seed", 0, key="new_study_seed"),
    }


def _task(*, has_evaluation: bool) -> dict[str, Any]:
    how, about = st.columns(2)
    forms = (_DEPTHS if has_evaluation else {}) | {_DIRECTLY: "Direct questions, with no cards"}
    form = how.selectbox("Reviewers answer", list(forms), format_func=forms.__getitem__)
    names = {code: f"{code}: {each.name}" for code, each in DIMENSION_BY_CODE.items()}
    names[OWN_DIMENSION] = "Each scenario's own"
    asked = about.multiselect(
        "Dimensions", list(names), format_func=names.__getitem__, placeholder="All six"
    )
    has_cards = form != _DIRECTLY
    checks, repeats, switches = st.columns([1, 1, 2], vertical_alignment="bottom")
    planted = checks.number_input(
        "Attention checks",
        0,
        help="Cards from another image. They stay out of the statistics.",
        disabled=not has_cards,
    )
    practice = switches.checkbox("A practice round first", True)
    audit = switches.checkbox("Audit: show the verdicts (not blind)", disabled=not has_cards)
    return {
        "direct": not has_cards,
        "depth": form if has_cards else "standard",
        "dimensions": tuple(code for code in DIMENSION_BY_CODE if code in asked),
        "own_dimension": OWN_DIMENSION in asked,
        "attention_checks": planted * has_cards,
        "repeats": repeats.number_input(
            "Repeats", 0, help="Images shown again at the end. They stay out of the statistics."
        ),
        "practice": practice,
        "show_verifiers": audit and has_cards,
    }


def _ask_focus(
    workspace: Workspace, evaluation: str | None, choices: dict[str, Any]
) -> tuple[str, ...] | None:
    """The judges to focus on, or None for a full study. The share to keep goes into `choices`."""
    judges = list_judges(workspace)
    if len(judges) < 2 or not st.toggle(
        "Focus on the items where two judges differ",
        help="It shows which of the two is closer to people with far fewer answers. "
        "The Planner compares it with a full study.",
    ):
        return None
    labels = {each.name: each.label for each in judges}
    compared, kept = st.columns([3, 1])
    names = compared.multiselect(
        "The two judges",
        list(labels),
        [each.name for each in judges if evaluation and each.evaluation == evaluation],
        format_func=labels.__getitem__,
        max_selections=2,
    )
    choices["keep"] = kept.number_input("Other items, in %", 1, 100, round(100 * USUAL_KEEP)) / 100
    return tuple(names)


def _ask_groups() -> dict[str, Any]:
    groups, question = st.columns(2)
    return {
        "groups": parse_groups(
            groups.text_input(
                "Groups that reviewers choose from, if any", placeholder="India, Japan, elsewhere"
            )
        ),
        "group_question": question.text_input(
            "The question above them", placeholder="Where did you grow up?"
        ).strip(),
    }


def ask_texts() -> dict[str, Any]:
    instructions = st.text_area("Your instructions", max_chars=MAX_TEXT_CHARACTERS)
    consent = st.text_area("Consent text, if any", max_chars=MAX_TEXT_CHARACTERS)
    url, code, minutes = st.columns(3)
    return {
        "instructions": instructions.strip(),
        "consent": consent.strip(),
        "completion_url": url.text_input("Completion URL, if any", placeholder="https://").strip(),
        "completion_code": code.text_input("Completion code, if any", max_chars=100).strip(),
        "seat_minutes": minutes.number_input(
            "Minutes that a seat is held",
            1,
            value=USUAL_SEAT_MINUTES,
            help="The open link frees a seat that has had no answer for this long.",
        ),
    }
