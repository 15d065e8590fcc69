"""Choosing the files to import. The form comes back as it was filled in, with its uploads."""

import streamlit as st

from vvb_core.jobs.imports import ImportJob, ImportRequest
from vvb_core.store.workspace import Workspace
from vvb_core.web.imports.shared import EVALUATION, JUDGE
from vvb_core.web.widgets import shown_errors


def show_form(workspace: Workspace, job: ImportJob | None) -> None:
    before = job.read().request if job else ImportRequest(paths=())
    if job is None:
        st.markdown(
            "Bring a folder of your own images, with a spreadsheet of their prompts if you have "
            "one. The next step proposes how to read them, and shows the result before anything "
            "is imported. You can also bring a table of your own judge's decisions, or the "
            "release's `scenarios.jsonl`, `manifest.jsonl`, `votes.json.gz` and run folders."
        )
    with st.form("import_again" if job else "import", border=job is None):
        typed, uploaded = st.columns(2, gap="large")
        paths = typed.text_area(
            "Paths on the server, one to a line",
            "\n".join(before.paths),
            help="Files, folders or zip files. Best for anything large.",
        )
        judge = typed.text_input(
            JUDGE, before.judge or "", placeholder="Only for a table of a judge's decisions"
        )
        name = typed.text_input(
            EVALUATION, before.evaluation or "", placeholder="Only for votes or a run folder"
        )
        files = uploaded.file_uploader("Or upload files or a zip", accept_multiple_files=True)
        folder = uploaded.file_uploader("Or upload a folder", accept_multiple_files="directory")
        if keep := job.uploaded() if job else []:
            keep = uploaded.multiselect("Uploaded before", keep, keep)
        link = uploaded.checkbox(
            "Link the images where they are, instead of copying them", before.link
        )
        simulated = uploaded.checkbox("The votes or decisions are simulated", before.simulated)
        if st.form_submit_button("Preview", type="secondary" if job else "primary"):
            # Windows' "Copy as path" adds quotes.
            listed = filter(None, (line.strip().strip('"') for line in paths.splitlines()))
            request = ImportRequest(
                paths=tuple(listed),
                evaluation=name.strip() or None,
                judge=judge.strip() or None,
                link=link,
                simulated=simulated,
            )
            uploads = ((each.name, each.getvalue()) for each in [*files, *folder])
            with shown_errors():
                ImportJob.preview(workspace, request, uploads, keep=keep)
                st.rerun()
