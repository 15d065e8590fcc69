"""A generation job, and what the workspace has generated so far."""

import streamlit as st

from vvb_core.analysis.refusals import coverage_table
from vvb_core.construction.generation import GenerationSummary
from vvb_core.jobs.generations import GenerationJob
from vvb_core.store.generations import read_coverage
from vvb_core.store.workspace import Workspace
from vvb_core.web.calls.job import ONWARD, JobView
from vvb_core.web.widgets import empty_state, show_table


def show_job(job: GenerationJob) -> None:
    JobView(
        job,
        again="Generate more",
        test="Each image model draws one image, which is paid for and not kept.",
        failed="A refused sample is recorded as missing, with its reason. No score counts it.",
        onward=_link_to_results,
    ).show()


def show_coverage(workspace: Workspace) -> None:
    with workspace.results.read() as connection:
        coverage = read_coverage(connection)
    if not coverage:
        empty_state("Nothing has been generated in this workspace yet.")
        return
    show_table(*coverage_table(coverage))
    st.caption("Open a refused sample in the image grid to read the reason.")


def _link_to_results(run: GenerationSummary) -> None:
    if run.images:
        query = {"system": list(run.extent.systems)}
        st.page_link("pages/grid.py", label="Images", icon=ONWARD, query_params=query)
        st.page_link("pages/evaluate.py", label="Evaluate", icon=ONWARD)
