"""The Import page's steps: choose the files, say how to read them, import."""

import os

import msgspec
import streamlit as st

from vvb_core.importing.discovery import Inputs
from vvb_core.importing.summary import ImportSummary
from vvb_core.jobs.imports import ImportJob, ImportRequest, ImportState
from vvb_core.store.workspace import Workspace
from vvb_core.web.imports.decisions import choose_columns
from vvb_core.web.imports.form import show_form
from vvb_core.web.imports.images import choose_layout
from vvb_core.web.imports.shared import REPLACE, choose_encoding, in_page_words, show_refusal
from vvb_core.web.widgets import plain, show_table
from vvb_core.wording import counted

_PROPOSAL = "\nTo read it as"


def show_import(workspace: Workspace) -> None:
    job = ImportJob.latest(workspace)
    if job is None:
        show_form(workspace, None)
    elif (state := job.state()).is_active:
        _show_progress(job)
    elif state.summary and not state.request.dry_run:
        _show_imported(job, state.summary)
    else:
        _show_preview(job, state)


@st.fragment(run_every=0.5)
def _show_progress(job: ImportJob) -> None:
    if not job.exists() or not (state := job.state()).is_active:
        st.rerun()
    st.progress(state.fraction, plain(f"{state.step} ..."))
    st.caption("This goes on if you leave the page.")


def _show_preview(job: ImportJob, state: ImportState) -> None:
    request: ImportRequest | None = state.request
    inputs = _inputs_to_describe(job, state)
    is_table = bool(state.request.judge) and all(map(os.path.isfile, job.paths(state.request)))
    names = ", ".join(path.name for path in job.paths(state.request))
    is_stuck = state.summary is None and not (inputs or is_table)
    files, buttons = st.columns([5, 1])
    with files.expander(plain(f"Files: {names:.150}"), expanded=is_stuck):
        show_form(job.workspace, job)
    # The selectors check a reading as it is made, so a dry run's refusal of it is out of date.
    is_conflict = "--replace" in (state.error or "")
    if state.error and (is_stuck or is_conflict or not state.request.dry_run):
        show_refusal(f"{state.error.split(_PROPOSAL)[0]} Nothing was changed.")
    replace = (is_conflict or state.request.replace) and _choose_replace(state.request)
    if inputs:
        request = choose_layout(job, state.request, inputs)
    elif is_table:
        request = choose_columns(job, state.request)
    elif state.summary:
        st.subheader("Preview")
        _show_summary(state.summary, dry_run=True)
    elif "--encoding" in (state.error or "") and job.inputs_file.exists():
        found = job.inputs()
        encoding = choose_encoding(job, [*found.scenarios, *found.manifests, *found.votes])
        request = msgspec.structs.replace(state.request, encoding=encoding) if encoding else None
    elif not replace:
        request = None
    if state.summary and (inputs or is_table) and state.summary.unreadable_images:
        _show_lines(state.summary)
    with buttons.container(horizontal=True, vertical_alignment="center"):
        # Not a callback, which would act on the selectors as they were before the last edit.
        if st.button("Import", type="primary", disabled=request is None) and request:
            job.commit(msgspec.structs.replace(request, replace=replace))
            st.rerun()
        st.button("Cancel", on_click=job.discard)


def _inputs_to_describe(job: ImportJob, state: ImportState) -> Inputs | None:
    """The inputs, if they are the user's own images or tables and not the release's files."""
    if state.request.judge or not job.inputs_file.exists():
        return None
    inputs = job.inputs()
    has_own = bool(inputs.images or inputs.named_tables)
    return inputs if has_own and not (inputs.manifests or inputs.runs or inputs.votes) else None


def _choose_replace(before: ImportRequest) -> bool:
    return st.checkbox(
        REPLACE,
        before.replace,
        help="The new image, prompt, sentence or decision replaces the stored one. Votes and "
        "decisions on a replaced image are deleted, and cannot be brought back.",
    )


def _show_imported(job: ImportJob, summary: ImportSummary) -> None:
    st.subheader("Imported")
    _show_summary(summary, dry_run=False)
    arrow = ":material/arrow_forward:"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Import more", on_click=job.discard)
        if summary.judges:
            judge = {"judge": summary.judges[0]}
            st.page_link(
                "pages/profiles.py", label="See its profiles", icon=arrow, query_params=judge
            )
        st.page_link("pages/grid.py", label="Browse it", icon=arrow)
        st.page_link("pages/studies.py", label="Start a study", icon=arrow)


def _show_summary(summary: ImportSummary, *, dry_run: bool) -> None:
    st.markdown("\n".join(f"- {plain(each)}" for each in summary.recognised))
    (st.info if dry_run else st.success)(plain(summary.sentence(dry_run=dry_run)))
    if summary.evaluations:
        st.caption(plain(f"Evaluation: {', '.join(summary.evaluations)}"))
    _show_lines(summary)


def _show_lines(summary: ImportSummary) -> None:
    for title, lines in (
        (counted(len(summary.unreadable_images), "image") + " left out", summary.unreadable_images),
        (counted(len(summary.notices), "notice"), summary.notices),
    ):
        if lines:
            show_table((title,), ((in_page_words(line),) for line in lines))
