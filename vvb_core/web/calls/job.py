"""A job that calls models: its estimate, its progress, and how it ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from vvb_core.jobs.calls import CallsJob, Outcome
from vvb_core.providers.estimate import Estimate, Outlay
from vvb_core.providers.run import Summary
from vvb_core.providers.tally import FAILURE_HEADER, FailureGroup
from vvb_core.providers.trial import Trial
from vvb_core.web.calls.form import return_to_form
from vvb_core.web.widgets import plain, show_table
from vvb_core.wording import counted, dollars

Done = TypeVar("Done", bound=Summary)

ONWARD = ":material/arrow_forward:"
_SECONDS_BETWEEN_LOOKS = 0.5
_CONTROLS = {
    "with --evaluation NAME": 'under "Name"',
    "--include-retired": '"Include removed and replaced scenarios"',
}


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
            st.fragment(self._show_progress, run_every=_SECONDS_BETWEEN_LOOKS)()
            return
        outcome, notices = state.summary, state.notices
        if outcome and outcome.run:
            self._show_run(outcome.run, outcome)
        elif outcome and outcome.estimate:
            if outcome.not_started:
                st.warning(plain(outcome.not_started), icon=":material/warning:")
            self._show_estimate(outcome.estimate, outcome.trials)
        else:
            st.error(plain(_in_page_words(str(state.error))), icon=":material/error:")
            with st.container(horizontal=True):
                st.button("Estimate again", type="primary", on_click=job.estimate_again)
                st.button("Change", on_click=return_to_form, args=(job,))
        if notices:
            show_table(("Notices",), ((_in_page_words(notice),) for notice in notices))

    def _show_progress(self) -> None:
        state = self.job.state()
        if not state.is_active:
            st.rerun()
        if estimate := state.request.estimate:
            self._show_heading(estimate, estimate)
        if calls := state.calls:
            st.progress(state.fraction, f"{calls.done:,} of {calls.planned:,} calls")
            figures = calls.figures()
            for column, (name, value) in zip(st.columns(5), figures.items(), strict=False):
                column.metric(name, plain(value))
        else:
            st.progress(state.fraction, plain(f"{state.step} ..."))
        self._offer_stop(is_run=state.request.action == "run")
        if calls and calls.last_error:
            st.warning(plain(f"Trying again after this error. {calls.last_error}"))
        self._show_failures(calls.failures if calls else ())

    def _offer_stop(self, *, is_run: bool) -> None:
        job = self.job
        if not job.is_asked_to_stop():
            st.button("Stop", on_click=job.ask_to_stop, icon=":material/stop:")
            if is_run:
                st.caption(
                    "The run goes on if you close this tab. What is finished shows on other pages."
                )
        elif is_run:
            st.caption("Waiting for the calls in flight, which are paid for.")
            st.button(
                "Drop them",
                on_click=job.ask_to_stop,
                kwargs={"at_once": True},
                disabled=job.is_asked_to_stop(at_once=True),
                help="Their replies are lost, and the calls are made again when you go on.",
            )

    def _show_estimate(self, estimate: Estimate, trials: Sequence[Trial]) -> None:
        job = self.job
        self._show_heading(estimate, estimate)
        st.info(plain(estimate.sentence()))
        if repeats := estimate.repeats():
            st.warning(plain(_in_page_words(repeats)), icon=":material/warning:")
        if estimate.calls:
            show_table(*estimate.table())
        with st.container(horizontal=True):
            st.button(
                "Start, and pay again" if repeats else "Start",
                type="secondary" if repeats else "primary",
                on_click=job.go,
                args=(estimate.outlay,),
            )
            st.button("Test the endpoints", on_click=job.test_endpoints, help=self.test)
            if estimate.limits.only_failed:
                st.button("Estimate all that is left", on_click=job.estimate_again)
            else:
                self._offer_retry(estimate.failures)
            st.button("Change", on_click=return_to_form, args=(job,))
        if trials:
            rows = ((t.role, "Works" if t.works else "Fails", t.outcome) for t in trials)
            show_table(("Role", "Test", "Outcome"), rows)
        self._show_failures(estimate.failures)

    def _show_run(self, run: Done, outcome: Outcome[Estimate, Done]) -> None:
        job, left = self.job, outcome.left
        self._show_heading(run, outcome.estimate)
        (st.success if run.is_complete else st.warning)(plain(run.sentence()))
        for reason in run.stopped:
            st.markdown(plain(_in_page_words(reason)))
        was_a_retry = job.read().request.limits.only_failed
        can_go_on = bool(run.stopped and left and not was_a_retry)
        if can_go_on and left:
            st.markdown(plain(_sentence_on(left)))
        with st.container(horizontal=True, vertical_alignment="center"):
            if can_go_on:
                st.button("Go on", type="primary", on_click=job.go, args=(left,))
            elif was_a_retry and not run.is_complete:
                st.button("Estimate all that is left", on_click=job.estimate_again)
            self._offer_retry(run.failures)
            st.button(self.again, on_click=return_to_form, args=(job,))
            self.onward(run)
        self._show_failures(run.failures)

    def _show_heading(self, result: Estimate | Summary, estimate: Estimate | None) -> None:
        lines = result.heading()
        if lines:
            st.subheader(plain(lines[0]), anchor=False)
        caps = [estimate.limits.sentence()] if estimate else []
        st.caption(plain(". ".join([*lines[1:], *caps])))

    def _offer_retry(self, failures: Sequence[FailureGroup]) -> None:
        if failed := sum(group.calls for group in failures):
            st.button("Retry the failed calls", on_click=self.job.retry, args=(failed,))

    def _show_failures(self, failures: Sequence[FailureGroup]) -> None:
        if failures:
            show_table(FAILURE_HEADER, (group.row() for group in failures))
            st.caption(self.failed)


def _sentence_on(left: Outlay) -> str:
    cost = "" if left.cost is None else f", for about {dollars(left.cost)}"
    return f"Going on makes at most {counted(left.calls, 'call')}{cost}."


def _in_page_words(message: str) -> str:
    for flag, control in _CONTROLS.items():
        message = message.replace(flag, control)
    return message.replace("`", "")
