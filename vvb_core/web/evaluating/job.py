"""An evaluation job."""

import streamlit as st

from vvb_core.evaluation.run import EvaluationSummary
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.web.calls.job import ONWARD, JobView


def show_job(job: EvaluationJob) -> None:
    JobView(
        job,
        again="Evaluate more",
        test="One small call to each role, with a picture.",
        failed="A failed call is never a no: it leaves its method unresolved for that image.",
        onward=_link_to_results,
    ).show()


def _link_to_results(run: EvaluationSummary) -> None:
    if any(run.resolved.values()):
        query = {"evaluation": run.evaluation}
        st.page_link("pages/profiles.py", label="Profiles", icon=ONWARD, query_params=query)
        st.page_link("pages/grid.py", label="Images", icon=ONWARD, query_params=query)
