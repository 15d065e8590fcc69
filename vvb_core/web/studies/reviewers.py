"""A study's links, and changes to its reviewers."""

from functools import partial

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import MAX_GROUP_CHARACTERS
from vvb_core.studies.exclusions import CATEGORIES
from vvb_core.studies.management import (
    ReviewerAction,
    change_reviewers,
    set_reviewer,
)
from vvb_core.studies.record import StudyRecord
from vvb_core.web.forms import OnceForm
from vvb_core.web.widgets import show_table

_ACTIONS: dict[ReviewerAction, str] = {
    "add": "Add a reviewer",
    "replace": "Replace: exclude, and give their images to a new reviewer",
    "exclude": "Exclude from the statistics",
    "include": "Include again",
    "revoke": "Revoke their link",
    "reissue": "Reissue their link",
}


def show_reviewers(workspace: Workspace, record: StudyRecord) -> None:
    changing, describing = st.columns([3, 2], gap="large", border=True)
    with changing:
        _change_form(workspace, record)
    with describing:
        _name_and_group_form(workspace, record)
    show_table(
        (
            "Reviewer",
            "Name",
            "Group",
            "Participant id",
            "Link",
            "Excluded (private)",
            "Reports say",
        ),
        (
            (
                f"{each.pseudonym} ({each.region})" if each.region else each.pseudonym,
                each.name,
                each.group,
                each.participant_id,
                "works" if each.token else "revoked",
                each.excluded_reason,
                CATEGORIES.get(each.excluded_category or ""),
            )
            for each in record.reviewers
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


def _change_form(workspace: Workspace, record: StudyRecord) -> None:
    form, regions = OnceForm(f"change_{record.name}"), record.regions
    with st.form(form.key(), border=False):
        what, who = st.columns([3, 1])
        action = what.selectbox(
            "Change",
            list(_ACTIONS),
            index=None,
            format_func=_ACTIONS.__getitem__,
            key=form.key("action"),
        )
        reviewer = who.selectbox(
            "Reviewer", _seated(record), index=None, placeholder="None", key=form.key("who")
        )
        region = None
        if regions:
            region = st.selectbox("Region of an added rater", regions, key=form.key("region"))
        private, public = st.columns(2)
        reason = private.text_input(
            "Reason", help="For you alone: no report or export shows it.", key=form.key("reason")
        )
        category = public.selectbox(
            "What reports say of an exclusion",
            list(CATEGORIES),
            index=list(CATEGORIES).index("other"),
            format_func=lambda each: CATEGORIES[each].capitalize(),
            key=form.key("category"),
        )
        pressed = st.form_submit_button("Apply")

    def change() -> str:
        if action is None:
            raise InputError("Choose the change to make.")
        return change_reviewers(
            workspace, record.name, action, reviewer or "", reason, category=category, region=region
        )

    if pressed and form.act(change):
        st.rerun()
    form.show_done()


def _name_and_group_form(workspace: Workspace, record: StudyRecord) -> None:
    form = OnceForm(f"describe_{record.name}")
    seated = {each.pseudonym: each for each in record.reviewers if not each.erased_at}
    who = st.selectbox("Name and group of", list(seated), key=f"described_{record.name}")
    if who is None:
        return
    reviewer = seated[who]
    with st.form(form.key(who), border=False):
        left, right = st.columns(2)
        name = left.text_input(
            "Name",
            reviewer.name or "",
            help="For you alone. Exports leave names out unless you ask for them.",
            key=form.key(f"{who}_name"),
        )
        group = right.text_input(
            "Group",
            reviewer.group or "",
            max_chars=MAX_GROUP_CHARACTERS,
            placeholder=", ".join(record.groups or record.design.groups) or "Such as a country",
            help="With two groups or more, the report compares them. It shows their names.",
            key=form.key(f"{who}_group"),
        )
        pressed = st.form_submit_button("Save")
    save = partial(set_reviewer, workspace, record.name, who, real_name=name, group=group)
    if pressed and form.act(save):
        st.rerun()
    form.show_done()


def _seated(record: StudyRecord) -> list[str]:
    return [each.pseudonym for each in record.reviewers if not each.erased_at]
