"""The Import page's steps: choose, preview, import."""

import streamlit as st

from vvb_core.importing.importer import ImportSummary
from vvb_core.jobs.imports import ImportJob, ImportRequest, ImportState
from vvb_core.store.workspace import Workspace
from vvb_core.web.widgets import plain, show_table, shown_errors
from vvb_core.wording import counted


def show_form(workspace: Workspace) -> None:
    with st.form("import"):
        typed, uploaded = st.columns(2, gap="large")
        paths = typed.text_area(
            "Paths on the server, one to a line",
            help="Files, folders or zip files. Best for anything large.",
        )
        uploads = uploaded.file_uploader("Or upload files or a zip", accept_multiple_files=True)
        name = typed.text_input("Name for the evaluation", placeholder="From its content")
        link = uploaded.checkbox("Link the images where they are, instead of copying them")
        simulated = uploaded.checkbox("The votes are simulated")
        if st.form_submit_button("Preview", type="primary"):
            # Windows' "Copy as path" adds quotes.
            listed = tuple(filter(None, (line.strip().strip('"') for line in paths.splitlines())))
            request = ImportRequest(listed, name.strip() or None, link, simulated)
            with shown_errors():
                ImportJob.preview(workspace, request, ((f.name, f.getvalue()) for f in uploads))
                st.rerun()


def show_job(job: ImportJob) -> None:
    state = job.state()
    if state.is_active:
        _show_progress(job)
    elif state.summary is None:
        st.error(plain(f"{state.error} Nothing was changed."), icon=":material/error:")
        st.button("Choose again", on_click=job.discard)
    else:
        _show_summary(job, state, state.summary)


@st.fragment(run_every=0.5)
def _show_progress(job: ImportJob) -> None:
    state = job.state()
    if not state.is_active:
        st.rerun()
    st.progress(state.fraction, plain(f"{state.step} ..."))
    st.caption("This goes on if you leave the page.")


def _show_summary(job: ImportJob, state: ImportState, summary: ImportSummary) -> None:
    is_preview = state.request.dry_run
    st.subheader("Preview" if is_preview else "Imported")
    st.markdown("\n".join(f"- {plain(each)}" for each in summary.recognised))
    (st.info if is_preview else st.success)(plain(summary.sentence(dry_run=is_preview)))
    if summary.evaluations:
        st.caption(plain(f"Evaluation: {', '.join(summary.evaluations)}"))
    for title, lines in (
        (counted(len(summary.unreadable_images), "image") + " left out", summary.unreadable_images),
        (counted(len(summary.notices), "notice"), summary.notices),
    ):
        if lines:
            show_table((title,), ((line,) for line in lines))
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_preview:
            st.button("Import", type="primary", on_click=job.commit)
            st.button("Cancel", on_click=job.discard)
        else:
            st.button("Import more", on_click=job.discard)
            st.page_link("pages/grid.py", label="Browse it", icon=":material/arrow_forward:")
            st.page_link("pages/studies.py", label="Start a study", icon=":material/arrow_forward:")
