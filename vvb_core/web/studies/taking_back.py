"""Leaving an image out, erasing a reviewer, and deleting a study."""

from collections.abc import Callable

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.store.removal_log import unfinished_removals
from vvb_core.store.scrubbing import finish_erasing
from vvb_core.store.workspace import Workspace
from vvb_core.studies.erasure import (
    delete_study,
    erase_reviewer,
    what_deleting_takes,
    what_erasing_takes,
)
from vvb_core.studies.management import leave_image_out, put_image_back
from vvb_core.studies.record import StudyRecord
from vvb_core.web.forms import OnceForm
from vvb_core.web.widgets import plain, show_picture, shown_errors

_DELETING = "delete_study"


def show_taking_back(workspace: Workspace, record: StudyRecord) -> None:
    image, reviewer, study = st.columns(3, gap="medium", border=True)
    with image:
        _leave_out(workspace, record)
    with reviewer:
        _erase(workspace, record)
    with study:
        st.markdown("**Delete the study**")
        st.caption(plain(what_deleting_takes(workspace, record.name)))
        form = OnceForm(_DELETING)
        if _confirmed(form, record.name, "Delete", lambda: delete_study(workspace, record.name)):
            st.query_params.clear()
            st.rerun()


def show_erasures(workspace: Workspace) -> None:
    """Says that a study was just deleted, and offers to finish an erasure that was cut short."""
    OnceForm(_DELETING).show_done()
    if any(each.kind in ("study", "reviewer") for each in unfinished_removals(workspace)):
        st.warning("An erasure was cut short, so the workspace's files may still hold its data.")
        if st.button("Finish erasing"):
            with shown_errors():
                finish_erasing(workspace)
                st.rerun()


def _leave_out(workspace: Workspace, record: StudyRecord) -> None:
    st.markdown("**Leave an image out**")
    st.caption(
        "It leaves every figure, and is no longer shown. Its answers are kept, so you can put it "
        "back. Reports say how many images were left out."
    )
    form = OnceForm(f"leave_out_{record.name}")
    in_order = sorted((*record.images, *record.left_out), key=lambda each: each.position)
    images = {each.sample.sample_id: each for each in in_order}
    sample_id = st.selectbox(
        "Image",
        list(images),
        index=None,
        format_func=lambda each: f"{images[each].position + 1}. {each}",
        key=form.key("image"),
    )
    if sample_id and images[sample_id].left_out_reason is None:
        with st.form(form.key(), border=False):
            reason = st.text_input("Why it is left out", key=form.key("reason"))
            pressed = st.form_submit_button("Leave it out")
        if pressed and form.act(lambda: leave_image_out(workspace, record.name, sample_id, reason)):
            st.rerun()
    elif sample_id:
        st.markdown(plain(f"Left out: {images[sample_id].left_out_reason}"))
        pressed = st.button("Put it back", key=form.key("back"))
        if pressed and form.act(lambda: put_image_back(workspace, record.name, sample_id)):
            st.rerun()
    if sample_id:
        show_picture(images[sample_id].sha256, images[sample_id].sentence)
    form.show_done()
    if record.left_out:
        numbers = ", ".join(str(each.position + 1) for each in record.left_out)
        st.caption(f"Left out so far: image {numbers}.")


def _erase(workspace: Workspace, record: StudyRecord) -> None:
    st.markdown("**Erase a reviewer**")
    st.caption("For someone who withdraws consent. To keep their answers, exclude them instead.")
    form = OnceForm(f"erase_{record.name}")
    seated = [each.pseudonym for each in record.reviewers if not each.erased_at]
    if who := st.selectbox("Reviewer to erase", seated, index=None, key=form.key("who")):
        st.caption(plain(what_erasing_takes(workspace, record.name, who)))
        if _confirmed(form, who, "Erase", lambda: erase_reviewer(workspace, record.name, who)):
            st.rerun()
    form.show_done()


def _confirmed(form: OnceForm, name: str, verb: str, action: Callable[[], str]) -> bool:
    """Asks for the name to be typed, and acts if it is. Returns whether it acted."""
    with st.form(form.key(name), border=False, enter_to_submit=False):
        typed = st.text_input(plain(f"Type {name} to confirm"), key=form.key(f"{name}_typed"))
        pressed = st.form_submit_button(f"{verb} for good")

    def act_if_typed() -> str:
        if typed.strip() != name:
            raise InputError(f"Nothing was changed. To go ahead, type {name} exactly.")
        return action()

    return pressed and form.act(act_if_typed)
