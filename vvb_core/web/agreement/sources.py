"""The report on ratings that are uploaded on the Agreement page."""

from contextlib import AbstractContextManager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.errors import InputError
from vvb_core.formats.text import is_utf8_or_packed
from vvb_core.web.agreement.reading_controls import pick_models, show_controls, show_refusal
from vvb_core.web.agreement.uploaded import MOST_UPLOAD_MB, UploadedRatings, saved_as
from vvb_core.web.encoding_choice import encoding_selector
from vvb_core.web.widgets import plain

KEPT = "uploaded_ratings"
_UPLOADER = "ratings_files"


def on_disk(upload: UploadedFile) -> AbstractContextManager[Path]:
    return saved_as(upload.name, upload.getvalue())


def uploaded_report() -> RatingsReport | None:
    """The report that the Agreement page last showed for an upload, for other pages."""
    upload: UploadedRatings | None = st.session_state.get(KEPT)
    return upload.report if upload else None


def report_of_upload(epsilon: float) -> RatingsReport | None:
    """Asks for the files and how to read them. None until they can be read."""
    upload = _ask_for_files()
    if upload is None or not _has_encoding(upload):
        return None
    try:
        upload.parts()
    except InputError as error:
        show_refusal(upload, error)
        return None
    file = report = None
    with st.container():
        try:
            file = upload.read()
            with st.spinner("Working out the agreement"):
                report = upload.measured(epsilon)
            st.caption(plain(file.reading))
        except InputError as error:
            upload.needed_help = True
            show_refusal(upload, error)
    with st.expander("How to read the file", expanded=upload.needed_help):
        show_controls(upload, file)
    pick_models(upload)
    return report


def _ask_for_files() -> UploadedRatings | None:
    def keep() -> None:
        files = st.session_state[_UPLOADER]
        st.session_state[KEPT] = None
        if files:
            contents = [(each.name, each.getvalue()) for each in files]
            key = "_".join(each.file_id for each in files)
            st.session_state[KEPT] = UploadedRatings(files=contents, key=key)

    shown = st.file_uploader(
        "One or more tables of ratings, or an export of Label Studio, Potato, Argilla, MTurk, "
        "Toloka, Qualtrics or Google Forms",
        type=["csv", "tsv", "txt", "xlsx", "json", "jsonl"],
        accept_multiple_files=True,
        max_upload_size=MOST_UPLOAD_MB,
        key=_UPLOADER,
        on_change=keep,
        help="Files are kept in memory until you close or reload this tab, and are never stored. "
        "For larger ones, run `vvb agreement FILE`.",
    )
    upload: UploadedRatings | None = st.session_state.get(KEPT)
    if upload and not shown:  # Streamlit empties the uploader on a visit to another page.
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Still using {', '.join(name for name, _ in upload.files)}.")
            st.button("Remove", on_click=st.session_state.pop, args=(KEPT, None), type="tertiary")
    return upload


def _has_encoding(upload: UploadedRatings) -> bool:
    """Asks for the encoding, if a file needs one."""
    legacy = [(name, data) for name, data in upload.files if not is_utf8_or_packed(data)]
    if not legacy:
        return True
    name, data = legacy[0]
    upload.encoding = encoding_selector(data, name, f"{upload.key}_encoding", upload.encoding)
    if upload.encoding is None:
        upload.report = None
    return upload.encoding is not None
