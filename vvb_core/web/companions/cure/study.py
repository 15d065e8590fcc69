"""The rating studies that there are, and the form for a new one."""

from collections.abc import Sequence

import streamlit as st

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.study import Choices, create_ratings, describe_draft, draft_ratings
from vvb_core.studies.design import MAX_REVIEWERS, new_seed
from vvb_core.studies.overview import StudySummary
from vvb_core.web.context import current
from vvb_core.web.forms import OnceForm
from vvb_core.web.review.component import offer_seat
from vvb_core.web.studies.creation import ask_texts
from vvb_core.web.widgets import plain, shown_errors


def show_rating_studies(collection: Collection, studies: Sequence[StudySummary]) -> None:
    context = current()
    for study in studies:
        if context.is_demo and study.is_open:
            offer_seat(context.workspace, study)
        else:
            st.page_link(
                "pages/studies.py",
                label=plain(f"{study.label}: {'open' if study.is_open else 'closed'}"),
                icon=":material/arrow_forward:",
                query_params={"study": study.name},
            )
    st.subheader("New study")
    form, outcome = st.columns([5, 2], gap="large")
    with form:
        name = st.text_input("Name", max_chars=80, placeholder="ratings").strip()
        choices, open_link = _ask(collection)
    with outcome.container(border=True), shown_errors():
        draft = draft_ratings(collection, choices)
        st.markdown(plain(describe_draft(draft)))
        for notice in draft.notices:
            st.warning(plain(notice))
        creating = OnceForm("new_rating_study")
        pressed = st.button("Create the study", type="primary", width="stretch")
        if pressed and creating.act(
            lambda: create_ratings(context.workspace, collection, name, draft, open_link=open_link)
        ):
            st.session_state.pop("new_rating_seed", None)
            st.switch_page("pages/studies.py", query_params={"study": name, "part": "links"})


def _ask(collection: Collection) -> tuple[Choices, bool]:
    systems, axes, regions = st.columns(3)
    artifacts, raters, per_rater, seed = st.columns(4)
    with st.expander("Instructions, consent and recruiting"):
        texts = ask_texts()
        open_link = st.checkbox("An open link for each region, as Prolific needs")
    st.session_state.setdefault("new_rating_seed", new_seed())
    choices = Choices(
        systems=systems.multiselect("Systems", collection.systems, placeholder="All"),
        axes=axes.multiselect(
            "Axes", sorted({each.axis for each in collection.artifacts}), placeholder="All"
        ),
        regions=regions.multiselect(
            "Regions", sorted({each.region for each in collection.artifacts}), placeholder="All"
        ),
        artifacts=artifacts.number_input("Artifacts", 1, value=None, placeholder="All"),
        raters=raters.number_input("Raters for each", 1, MAX_REVIEWERS, 3),
        per_rater=per_rater.number_input("Most for one rater", 1, value=10),
        seed=seed.number_input("Seed", 0, key="new_rating_seed"),
        **texts,
    )
    return choices, open_link
