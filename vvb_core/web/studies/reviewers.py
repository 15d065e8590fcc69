"""A study's links, and changes to its reviewers."""

import streamlit as st

from vvb_core.store.workspace import Workspace
from vvb_core.studies.links import last_base_url, open_links, reach_warning, reviewer_links
from vvb_core.studies.management import (
    ReviewerAction,
    change_reviewers,
    name_reviewer,
    set_open_link,
)
from vvb_core.studies.record import StudyRecord
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, show_table, shown_errors

_ACTIONS: dict[ReviewerAction, str] = {
    "add": "Add a reviewer",
    "replace": "Replace: exclude, and give their images to a new reviewer",
    "exclude": "Exclude from the statistics",
    "include": "Include again",
    "revoke": "Revoke their link",
    "reissue": "Reissue their link",
}


def show_links(workspace: Workspace, record: StudyRecord) -> None:
    base = st.text_input(
        "Address at which reviewers reach this server",
        last_base_url(workspace),
        width=520,
    )
    region = st.selectbox("Raters from", record.regions, width=520) if record.regions else None
    with shown_errors():
        links = reviewer_links(record, base)
        if (warning := reach_warning(base)) and not current().is_demo:
            st.info(warning, icon=":material/info:")
        for reviewer in (each for each in record.reviewers if each.region == region):
            who, link = st.columns([1, 5], vertical_alignment="center")
            who.markdown(f"**{reviewer.pseudonym}** {plain(reviewer.name or '')}")
            if url := links.get(reviewer.pseudonym):
                link.code(url, language=None)
            else:
                link.caption("Revoked. Reissue it under Reviewers.")
        enabled = record.open_token is not None
        label = f"One open link{' for each region' * bool(region)} that hands out the free seats"
        if st.toggle(label, enabled, key=f"open_link_{record.name}_{enabled}") != enabled:
            set_open_link(workspace, record.name, enabled=not enabled)
            st.rerun()
        if url := open_links(record, base).get(region or "anyone"):
            st.code(url, language=None)
            st.caption(
                "It hands out seats that are unnamed and unopened, and their personal links then "
                "stop working. On Prolific, let it add PROLIFIC_PID to this address."
            )


def show_reviewers(workspace: Workspace, record: StudyRecord) -> None:
    pseudonyms, regions = [each.pseudonym for each in record.reviewers], record.regions
    changing, naming = st.columns([3, 2], gap="large")
    with changing.form(f"change_{record.name}", clear_on_submit=True):
        what, who = st.columns([3, 1])
        action = what.selectbox("Change", list(_ACTIONS), format_func=_ACTIONS.__getitem__)
        reviewer = who.selectbox("Reviewer", pseudonyms, index=None, placeholder="None")
        region = st.selectbox("Region of an added rater", regions) if regions else None
        reason = st.text_input("Reason", help="Kept in the log. No answer is ever deleted.")
        if st.form_submit_button("Apply"):
            with shown_errors():
                done = change_reviewers(
                    workspace, record.name, action, reviewer or "", reason, region=region
                )
                st.toast(done)
                st.rerun()
    with naming.form(f"name_{record.name}"):
        named = st.selectbox("Whose name", pseudonyms)
        name = st.text_input("Name", help="For you alone. Exports leave names out unless asked.")
        if st.form_submit_button("Save the name"):
            name_reviewer(workspace, record.name, named, name)
            st.rerun()
    show_table(
        ("Reviewer", "Name", "Participant id", "Link", "Excluded because"),
        (
            (
                f"{r.pseudonym} ({r.region})" if r.region else r.pseudonym,
                r.name,
                r.participant_id,
                "works" if r.token else "revoked",
                r.excluded_reason,
            )
            for r in record.reviewers
        ),
    )
    st.subheader("Log")
    by_id = {each.id: each.pseudonym for each in record.reviewers}
    show_table(
        ("When (UTC)", "Reviewer", "What", "Reason"),
        (
            (f"{e.created_at:%Y-%m-%d %H:%M}", by_id.get(e.reviewer_id or 0), e.action, e.reason)
            for e in reversed(record.events)
        ),
    )
