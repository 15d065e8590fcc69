"""The review screen inside the app, for a demo visitor or an organiser who reviews too."""

import streamlit as st

from vvb_core.store.workspace import Workspace
from vvb_core.studies.crowds import take_seat
from vvb_core.studies.overview import StudySummary
from vvb_core.studies.record import Reviewer, load_study
from vvb_core.web.widgets import asset_component, plain, shown_errors


def join(workspace: Workspace, study: str, open_token: str, region: str | None = None) -> None:
    """Goes to the Review page with a seat: the one this browser has, or a free one."""
    held = {*st.context.cookies.values(), st.session_state.get("seat_token", "")}
    with shown_errors():
        seat = take_seat(workspace, open_token, held_tokens=held, region=region)
        st.session_state["seat_token"] = seat.token
        _go_to(study, seat.key)


def offer_seat(workspace: Workspace, study: StudySummary) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(study.label)}**")
        record, key = load_study(workspace, study.name), f"join_{study.name}"
        if study.open_token and record.regions:
            regions = {plain(region): region for region in record.regions}
            if chosen := st.menu_button("Rate for", list(regions), type="primary", key=key):
                join(workspace, study.name, study.open_token, regions[chosen])
        elif study.open_token and st.button("Join", type="primary", key=key):
            join(workspace, study.name, study.open_token)
        seats = {
            plain(f"{each.pseudonym}, {each.region}") if each.region else each.pseudonym: each.key
            for each in record.reviewers
            if each.token
        }
        if chosen := st.menu_button(
            "Answer as", list(seats) or ["-"], key=f"as_{study.name}", disabled=not seats
        ):
            _go_to(study.name, seats[chosen])


def _go_to(study: str, seat: str) -> None:
    st.switch_page("pages/review.py", query_params={"study": study, "seat": seat})


def seat_in_url(workspace: Workspace) -> Reviewer | None:
    study, key = st.query_params.get("study"), st.query_params.get("seat")
    reviewers = load_study(workspace, study).reviewers if study and key else []
    return next((each for each in reviewers if each.key == key and each.token), None)


def show_review(reviewer: Reviewer) -> None:
    asset_component("review")(
        key=f"review-{reviewer.key}",
        data={"link": f"r/{reviewer.token}", "theme": st.context.theme.type},
    )
