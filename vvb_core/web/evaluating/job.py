"""An evaluation job: its estimate, its progress, and how it ended."""

from collections.abc import Sequence

import streamlit as st

from vvb_core.evaluation.estimate import Estimate
from vvb_core.evaluation.run import RunSummary
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.providers.tally import FAILURE_HEADER, FailureGroup
from vvb_core.providers.trial import Trial
from vvb_core.web.evaluating.form import return_to_form
from vvb_core.web.widgets import plain, show_table

_ONWARD = ":material/arrow_forward:"


def show_job(job: EvaluationJob) -> None:
    state = job.state()
    if state.is_active:
        _show_progress(job)
        return
    if state.summary and state.summary.run:
        _show_run(job, state.summary.run)
    elif state.summary and state.summary.estimate:
        _show_estimate(job, state.summary.estimate, state.summary.trials)
    else:
        st.error(plain(str(state.error).replace("`", "")), icon=":material/error:")
        with st.container(horizontal=True):
            st.button("Estimate again", type="primary", on_click=job.proceed, args=("estimate",))
            st.button("Change", on_click=return_to_form, args=(job,))
    if state.notices:
        show_table(("Notices",), ((notice,) for notice in state.notices))


@st.fragment(run_every=1)
def _show_progress(job: EvaluationJob) -> None:
    state = job.state()
    if not state.is_active:
        st.rerun()
    if state.request.estimate:
        _show_heading(job, state.request.estimate)
    if calls := state.calls:
        st.progress(state.fraction, f"{calls.done:,} of {calls.planned:,} calls")
        for column, (name, value) in zip(st.columns(4), calls.figures().items(), strict=True):
            column.metric(name, plain(value))
    else:
        st.progress(state.fraction, plain(f"{state.step} ..."))
    if state.request.action == "run":
        stopping = job.is_asked_to_stop()
        st.button("Stop", on_click=job.ask_to_stop, disabled=stopping, icon=":material/stop:")
        st.caption(
            "Waiting for the calls in flight, which are paid for."
            if stopping
            else "The run goes on if you close this tab. Finished images show on the other pages."
        )
    _show_failures(calls.failures if calls else ())


def _show_estimate(job: EvaluationJob, estimate: Estimate, trials: Sequence[Trial]) -> None:
    _show_heading(job, estimate)
    st.info(plain(estimate.sentence()))
    if estimate.calls:
        show_table(*estimate.table())
    with st.container(horizontal=True):
        st.button("Start", type="primary", on_click=job.proceed, args=("run",))
        st.button(
            "Test the endpoints",
            on_click=job.proceed,
            args=("test",),
            help="One small call to each role, with a picture.",
        )
        _offer_retry(job, estimate.failures)
        st.button("Change", on_click=return_to_form, args=(job,))
    if trials:
        rows = ((t.role, "Works" if t.works else "Fails", t.outcome) for t in trials)
        show_table(("Role", "Test", "Outcome"), rows)
    _show_failures(estimate.failures)


def _show_run(job: EvaluationJob, run: RunSummary) -> None:
    _show_heading(job, run)
    (st.success if run.is_complete else st.warning)(plain(run.sentence()))
    stopped = () if run.is_complete else run.stopped
    for reason in stopped:
        st.markdown(plain(reason))
    with st.container(horizontal=True, vertical_alignment="center"):
        if stopped:
            st.button("Go on", type="primary", on_click=job.proceed, args=("run",))
        _offer_retry(job, run.calls.failures)
        st.button("Evaluate more", on_click=return_to_form, args=(job,))
        if any(run.resolved.values()):
            query = {"evaluation": run.evaluation}
            st.page_link("pages/profiles.py", label="Profiles", icon=_ONWARD, query_params=query)
            st.page_link("pages/grid.py", label="Images", icon=_ONWARD, query_params=query)
    _show_failures(run.calls.failures)


def _show_heading(job: EvaluationJob, result: Estimate | RunSummary) -> None:
    st.subheader(plain(result.title), anchor=False)
    st.caption(plain(f"Prompt pack: {result.pack}. {job.read().request.evaluation.caps_in_words}"))


def _offer_retry(job: EvaluationJob, failures: Sequence[FailureGroup]) -> None:
    if failures:
        st.button("Retry the failed calls", on_click=lambda: job.proceed("run", retry_failed=True))


def _show_failures(failures: Sequence[FailureGroup]) -> None:
    if failures:
        show_table(FAILURE_HEADER, (group.row() for group in failures))
        st.caption("A failed call is never a no: it leaves its method unresolved for that image.")
