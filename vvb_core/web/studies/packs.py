"""Review packs on the Studies page: downloading them, and taking in the answers that come back."""

import io
import zipfile
from collections.abc import Sequence
from functools import partial

import streamlit as st

from vvb_core.store.workspace import Workspace
from vvb_core.studies.answer_files import MAX_ANSWER_FILE_BYTES, AnswerFile, import_answers
from vvb_core.studies.record import Reviewer, StudyRecord
from vvb_core.web.review.packs import make_packs, reviewers_to_pack
from vvb_core.web.widgets import plain, shown_errors


def show_packs(workspace: Workspace, record: StudyRecord) -> None:
    sending, receiving = st.columns(2, gap="large")
    with sending:
        st.subheader("1. Send each reviewer their pack")
        st.markdown(
            "A pack is one HTML file with the review screen and that reviewer's images. It needs "
            "no server and no network. Send each pack to one person only."
        )
        if record.closed_at:
            st.info("The study is closed. Reopen it to make packs.", icon=":material/info:")
        else:
            with shown_errors():
                _offer_packs(workspace, record, reviewers_to_pack(record))
    with receiving:
        st.subheader("2. Import the files that they send back")
        _take_answers(workspace, record.name)


def _offer_packs(workspace: Workspace, record: StudyRecord, reviewers: Sequence[Reviewer]) -> None:
    st.download_button(
        "All packs (zip)",
        partial(_zipped, workspace, record, reviewers),
        "review-packs.zip",
        "application/zip",
        type="primary",
        on_click="ignore",
        icon=":material/download:",
    )
    with st.container(horizontal=True):
        for reviewer in reviewers:
            st.download_button(
                plain(" ".join(filter(None, (reviewer.pseudonym, reviewer.name)))),
                partial(_one, workspace, record, reviewer),
                f"{reviewer.pseudonym}.html",
                "text/html",
                key=f"pack_{reviewer.key}",
                on_click="ignore",
            )
    if record.open_token:
        st.caption("The open link does not hand out a seat whose pack has been downloaded.")


def _one(workspace: Workspace, record: StudyRecord, reviewer: Reviewer) -> bytes:
    ((_, content),) = make_packs(workspace, record, [reviewer])
    return content


def _zipped(workspace: Workspace, record: StudyRecord, reviewers: Sequence[Reviewer]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in make_packs(workspace, record, reviewers):
            archive.writestr(name, content)
    return buffer.getvalue()


def _take_answers(workspace: Workspace, name: str) -> None:
    uploads = st.file_uploader(
        "Answer files",
        accept_multiple_files=True,
        max_upload_size=MAX_ANSWER_FILE_BYTES // 10**6,
        key=f"answer_files_{name}",
        help="Add them in any order. A file that was imported before changes nothing.",
    )
    if st.button("Import the answers", type="primary", disabled=not uploads):
        files = [AnswerFile(name=each.name, data=each.getvalue()) for each in uploads]
        with shown_errors():
            imported = import_answers(workspace, name, files)
            st.success(plain("\n".join(map(str, imported))), icon=":material/check:")
