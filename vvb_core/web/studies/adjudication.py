"""Ruling on ties and splits, one at a time, without seeing what any judge decided."""

from functools import partial

import streamlit as st

from vvb_core.benchmark.guide import load_guide
from vvb_core.reports.monitor import dispute_table
from vvb_core.store.workspace import Workspace
from vvb_core.studies.adjudication import Dispute, adjudicate, disputes, items_by_key
from vvb_core.studies.record import StudyRecord
from vvb_core.web.forms import OnceForm
from vvb_core.web.widgets import plain, show_picture, show_table, url_choice


def show_adjudication(workspace: Workspace, record: StudyRecord) -> None:
    found = {dispute.key: dispute for dispute in disputes(record)}
    # The dispute on screen stays there, whatever new answers do to the list.
    if (shown := st.query_params.get("dispute")) and shown not in found:
        if settled := items_by_key(record).get(shown):
            found[shown] = settled
        else:
            del st.query_params["dispute"]
    if not found:
        st.info("No reviewers differ so far. Ties and splits appear here as answers come in.")
        return
    ruled = sum(each.ruling is not None for each in found.values())
    st.caption(
        f"You have ruled on {ruled} of {len(found)}. Rulings make a reference of their own, "
        '"adjudicated". The first answers and their majority never change.'
    )
    titles = {key: dispute.title for key, dispute in found.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        key = url_choice("Dispute", "dispute", titles, label_visibility="collapsed", width=420)
        st.query_params["dispute"], dispute = key, found[key]
        st.markdown(dispute.standing, width="stretch")
        with st.popover("All disputes"):
            show_table(("Item", "Answers"), ((d.title, d.standing) for d in found.values()))
    picture, answers = st.columns([2, 3], gap="medium")
    with picture:
        show_picture(dispute.image.sha256, dispute.image.sentence)
    with answers:
        end = dispute.orientation
        meaning = load_guide().dimensions[end.dimension].orientations[end.key].meaning
        st.markdown(f"**{end.name}.** {meaning}")
        show_table(*dispute_table(record, dispute))
        waiting = (k for k, each in found.items() if k != key and each.is_split and not each.ruling)
        _ruling_form(workspace, record.name, dispute, following=next(waiting, key))


def _ruling_form(workspace: Workspace, study: str, dispute: Dispute, following: str) -> None:
    if dispute.ruling:
        verdict = "supported" if dispute.ruling.supported else "not supported"
        st.info(f"Ruled {verdict}: {plain(dispute.ruling.reason)}")
    form = OnceForm(f"ruling_{study}")
    # The keys name the dispute, so that a late click cannot land on the next one.
    with st.form(form.key(dispute.key), border=False, enter_to_submit=False):
        reason = st.text_input("Reason for the ruling", key=form.key(f"{dispute.key}_reason"))
        row = st.container(horizontal=True)
        pressed = {
            True: row.form_submit_button("Supported"),
            False: row.form_submit_button("Not supported"),
            None: row.form_submit_button("Take the ruling back", disabled=not dispute.ruling),
        }
    for supported in (each for each, was in pressed.items() if was):
        if form.act(partial(adjudicate, workspace, dispute, supported, reason)):
            st.query_params["dispute"] = dispute.key if supported is None else following
            st.rerun()
    form.show_done()
