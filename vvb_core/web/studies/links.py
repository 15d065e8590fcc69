"""A study's links: each reviewer's own, and the open link with its settings for a crowd."""

from contextlib import suppress

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.store.workspace import Workspace
from vvb_core.studies.crowds import set_crowd_terms, shared_code
from vvb_core.studies.links import (
    checked_base_url,
    choose_base_url,
    last_base_url,
    open_links,
    reach_warning,
    reviewer_links,
)
from vvb_core.studies.management import set_open_link
from vvb_core.studies.record import StudyRecord
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, shown_errors


def show_links(workspace: Workspace, record: StudyRecord) -> None:
    base = _address(workspace)
    region = st.selectbox("Raters from", record.regions, width=520) if record.regions else None
    if base is None:
        return
    if (warning := reach_warning(base)) and not current().is_demo:
        st.info(warning, icon=":material/info:")
    links = reviewer_links(record, base)
    for reviewer in (each for each in record.reviewers if each.region == region):
        who, link = st.columns([1, 5], vertical_alignment="center")
        who.markdown(f"**{reviewer.pseudonym}** {plain(reviewer.name or '')}")
        if url := links.get(reviewer.pseudonym):
            link.code(url, language=None)
        else:
            link.caption(
                "Erased." if reviewer.erased_at else "Revoked. Reissue it under Reviewers."
            )
    enabled = record.open_token is not None
    label = f"One open link{' for each region' * bool(region)} that hands out the free seats"
    if st.toggle(label, enabled, key=f"open_link_{record.name}_{enabled}") != enabled:
        set_open_link(workspace, record.name, enabled=not enabled)
        st.rerun()
    if url := open_links(record, base).get(region or "anyone"):
        st.code(url, language=None)
        st.caption(
            "The open link hands out only seats that have no name or pack, and were never opened. "
            "Once a seat is handed out, its personal link stops working. On Prolific, let it add "
            "PROLIFIC_PID to this address. Those seated can return after you turn the link off."
        )
        _crowd_form(workspace, record)


def _address(workspace: Workspace) -> str | None:
    """The address for links, stored as soon as it is typed. None while what is typed is no URL."""
    key = "links_address"

    def store() -> None:
        with suppress(InputError):  # It is shown below, with what was typed.
            choose_base_url(workspace, st.session_state[key].strip() or None)
            st.session_state[key] = last_base_url(workspace)

    st.session_state.setdefault(key, last_base_url(workspace))
    typed = st.text_input(
        "Address at which reviewers reach this server",
        key=key,
        width=520,
        on_change=store,
        help="It is kept for every study. Empty the box to go back to the server's own address.",
    )
    with shown_errors():
        return checked_base_url(typed)
    return None


def _crowd_form(workspace: Workspace, record: StudyRecord) -> None:
    design = record.design
    with st.form(f"crowd_{record.name}"):
        held, code, url = st.columns([2, 2, 3])
        minutes = held.number_input(
            "Minutes until an unused seat is free",
            value=float(design.seat_minutes),
            step=5.0,
            format="%g",
            key=f"crowd_minutes_{record.name}",
            help="After this long with no answer, the seat goes to the next person who needs one.",
        )
        typed_code = code.text_input(
            "Completion code for everyone",
            design.completion_code,
            key=f"crowd_code_{record.name}",
            help="Such as the one that Prolific gives your study.",
        )
        typed_url = url.text_input(
            "Completion URL", design.completion_url, key=f"crowd_url_{record.name}"
        )
        if st.form_submit_button("Save these settings"):
            with shown_errors():
                design = set_crowd_terms(
                    workspace,
                    record.name,
                    seat_minutes=minutes,
                    completion_code=typed_code,
                    completion_url=typed_url,
                )
                st.success("Saved.")
        shown = shared_code(design)
        st.caption(
            f"Whoever finishes is shown the code {plain(shown)}."
            if shown
            else "Each reviewer who finishes is shown a code of their own, listed under Progress."
        )
