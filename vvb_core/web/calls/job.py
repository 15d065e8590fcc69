"""A job that calls models: its estimate, its progress, and how it ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from vvb_core.jobs.calls import CallsJob
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.run import Summary
from vvb_core.providers.tally import FAILURE_HEADER, FailureGroup
from vvb_core.providers.trial import Trial
from vvb_core.web.calls.form import return_to_form
from vvb_core.web.widgets import plain, show_table

Done = TypeVar("Done", bound=Summary)

ONWARD = ":material/arrow_forward:"


@dataclass(frozen=True)
class JobView(Generic[Done]):
    job: CallsJob[Any, Any, Done]
    again: str
    """The button that leads back to the form."""
    test: str
    """What a test of the endpoints does."""
    failed: str
    """What a failed call means for the results."""
    onward: Callable[[Done], None] = lambda summary: None
    """Draws links to the results."""

    def show(self) -> None:
        job, state = self.job, self.job.state()
        if state.is_active:
            st.fragment(self._show_progress, run_every=1)()
            return
        if state.summary and state.summary.run:
            self._show_run(state.summary.run)
        elif state.summary and state.summary.estimate:
            self._show_estimate(state.summary.estimate, state.summary.trials)
        else:
            st.error(plain(str(state.error).replace("`", "")), icon=":material/error:")
            with st.container(horizontal=True):
                st.button("Estimate again", type="primary", on_click=job.proceed, args=["estimate"])
                st.button("Change", on_click=return_to_form, args=(job,))
        if state.notices:
            show_table(("Notices",), ((notice,) for notice in state.notices))

    def _show_progress(self) -> None:
        job, state = self.job, self.job.state()
        if not state.is_active:
            st.rerun()
        if state.request.estimate:
            self._show_heading(state.request.estimate)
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
                else "The run goes on if you close this tab. What is finished shows on other pages."
            )
        self._show_failures(calls.failures if calls else ())

    def _show_estimate(self, estimate: Estimate, trials: Sequence[Trial]) -> None:
        job = self.job
        self._show_heading(estimate)
        st.info(plain(estimate.sentence()))
        if estimate.calls:
            show_table(*estimate.table())
        with st.container(horizontal=True):
            st.button("Start", type="primary", on_click=job.proceed, args=("run",))
            st.button("Test the endpoints", on_click=job.proceed, args=("test",), help=self.test)
            self._offer_retry(estimate.failures)
            st.button("Change", on_click=return_to_form, args=(job,))
        if trials:
            rows = ((t.role, "Works" if t.works else "Fails", t.outcome) for t in trials)
            show_table(("Role", "Test", "Outcome"), rows)
        self._show_failures(estimate.failures)

    def _show_run(self, run: Done) -> None:
        self._show_heading(run)
        (st.success if run.is_complete else st.warning)(plain(run.sentence()))
        for reason in run.stopped:
            st.markdown(plain(reason))
        with st.container(horizontal=True, vertical_alignment="center"):
            if run.stopped:
                st.button("Go on", type="primary", on_click=self.job.proceed, args=("run",))
            self._offer_retry(run.failures)
            st.button(self.again, on_click=return_to_form, args=(self.job,))
            self.onward(run)
        self._show_failures(run.failures)

    def _show_heading(self, result: Estimate | Summary) -> None:
        lines = result.heading()
        if lines:
            st.subheader(plain(lines[0]), anchor=False)
        st.caption(plain(". ".join([*lines[1:], self.job.read().request.limits.sentence()])))

    def _offer_retry(self, failures: Sequence[FailureGroup]) -> None:
        if failures:
            retry = {"action": "run", "retry_failed": True}
            st.button("Retry the failed calls", on_click=self.job.proceed, kwargs=retry)

    def _show_failures(self, failures: Sequence[FailureGroup]) -> None:
        if failures:
            show_table(FAILURE_HEADER, (group.row() for group in failures))
            st.caption(self.failed)
