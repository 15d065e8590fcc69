"""Ruling on ties and splits, one at a time, without seeing what the methods decided."""

import streamlit as st

from vvb_core.benchmark.guide import load_guide
from vvb_core.reports.monitor import dispute_label, dispute_table
from vvb_core.store.workspace import Workspace
from vvb_core.studies.adjudication import Dispute, adjudicate, disputes
from vvb_core.studies.record import StudyRecord
from vvb_core.web.widgets import plain, show_picture, show_table, shown_errors, url_choice


def show_adjudication(workspace: Workspace, record: StudyRecord) -> None:
    found = {dispute.key: dispute for dispute in disputes(record)}
    if not found:
        st.info("No reviewers differ so far. Ties and splits appear here as answers come in.")
        return
    ruled = sum(each.ruling is not None for each in found.values())
    st.caption(
        f"{ruled} of {len(found)} ruled on. Rulings make a reference of their own, "
        '"adjudicated"; the first answers and their majority never change.'
    )
    if st.query_params.get("dispute") not in found:  # Another study's, or settled meanwhile.
        st.query_params.pop("dispute", None)
    labels = {key: dispute_label(dispute) for key, dispute in found.items()}
    dispute = found[url_choice("Dispute", "dispute", labels, label_visibility="collapsed")]
    picture, answers = st.columns([2, 3], gap="medium")
    with picture:
        show_picture(dispute.image.sha256, dispute.image.sentence)
    with answers:
        end = dispute.orientation
        meaning = load_guide().dimensions[end.dimension].orientations[end.key].meaning
        st.markdown(f"**{end.name}.** {meaning}")
        show_table(*dispute_table(record, dispute))
        _ruling_form(workspace, dispute, [key for key, each in found.items() if not each.ruling])


def _ruling_form(workspace: Workspace, dispute: Dispute, undecided: list[str]) -> None:
    if dispute.ruling:
        verdict = "supported" if dispute.ruling.supported else "not supported"
        st.success(f"Ruled {verdict}: {plain(dispute.ruling.reason)}")
    # The key names the dispute, so that a late click cannot land on the next one.
    with st.form(f"ruling_{dispute.key}", border=False, enter_to_submit=False):
        reason = st.text_input("Reason for the ruling")
        row = st.container(horizontal=True)
        pressed = {
            True: row.form_submit_button("Supported"),
            False: row.form_submit_button("Not supported"),
            None: row.form_submit_button("Take the ruling back", disabled=not dispute.ruling),
        }
    for supported in (each for each, was in pressed.items() if was):
        with shown_errors():
            adjudicate(workspace, dispute, supported, reason)
            others = (key for key in undecided if key != dispute.key and supported is not None)
            st.query_params["dispute"] = next(others, dispute.key)
            st.rerun()
