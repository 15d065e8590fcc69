"""Work that calls models, started from a page: its estimate, a test of its endpoints, its run."""

from abc import abstractmethod
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct, structs

from vvb_core.errors import VvbError
from vvb_core.formats.release import digest
from vvb_core.jobs.job import Job, JobState
from vvb_core.providers.budget import Limits
from vvb_core.providers.estimate import Estimate, Outlay
from vvb_core.providers.run import Stop, Summary, Watcher
from vvb_core.providers.trial import Trial, try_endpoints
from vvb_core.providers.work import Work
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

Request = TypeVar("Request")
Expected = TypeVar("Expected", bound=Estimate)
Done = TypeVar("Done", bound=Summary)

Action = Literal["estimate", "test", "run"]


class Order(Struct, Generic[Request, Expected], frozen=True, kw_only=True):
    action: Action
    request: Request
    limits: Limits
    estimate: Expected | None = None
    """The latest, to be shown meanwhile."""
    basis: str | None = None
    """A hash of the roles, the caps and the work that it was made for."""
    agreed: Outlay | None = None
    """For a run: what stood beside the button that started it."""


class Outcome(Struct, Generic[Expected, Done], frozen=True, kw_only=True):
    estimate: Expected | None = None
    """With `run`: the one that the run was held to."""
    trials: tuple[Trial, ...] = ()
    run: Done | None = None
    basis: str | None = None
    not_started: str | None = None
    """Why a run that was ordered gave this estimate instead."""

    @property
    def left(self) -> Outlay | None:
        """What the estimate allows, less what the run has done."""
        if not (self.estimate and self.run):
            return self.estimate.outlay if self.estimate else None
        estimate, done = self.estimate, self.run.calls
        return Outlay(
            calls=max(estimate.calls - done.settled, 0),
            cost=None if estimate.cost is None else max(estimate.cost - (done.cost or 0), 0),
            paid_again=estimate.paid_again,
        )


CallsState = JobState[Order[Request, Expected], Outcome[Expected, Done]]


class CallsJob(
    Job[Order[Request, Expected], Outcome[Expected, Done]], Generic[Request, Expected, Done]
):
    if_interrupted = "The work was interrupted. Every reply that had arrived is stored."
    shows_pictures: ClassVar[bool] = True
    """Whether its chat models must take images."""

    @abstractmethod
    def plan(self, request: Request) -> Work[Any, Any]:
        """Its estimate and its summary must be of the types in `state_type`."""

    @classmethod
    def preview(cls, workspace: Workspace, request: Request, limits: Limits) -> Self:
        job = cls.latest(workspace) or cls.create(workspace)
        job.start(Order(action="estimate", request=request, limits=limits))
        return job

    def estimate_again(self) -> None:
        """Of all that is left, even after a retry."""
        self._order("estimate", retry_failed=False, only_failed=False)

    def test_endpoints(self) -> None:
        self._order("test")

    def go(self, agreed: Outlay) -> None:
        """Runs, if the work is no more than `agreed`. Otherwise it gives a new estimate."""
        self._order("run", agreed)

    def retry(self, failed: int) -> None:
        """Makes that many failed calls again. If more wait for them, it gives an estimate first."""
        agreed = Outlay(calls=failed, cost=None, paid_again=failed)
        self._order("run", agreed, retry_failed=True, only_failed=True)

    def _order(self, action: Action, agreed: Outlay | None = None, **limits: bool) -> None:
        if not self.exists():
            return
        state = self.read()
        known = state.summary if state.summary and state.summary.estimate else state.request
        order = Order(
            action=action,
            request=state.request.request,
            limits=structs.replace(state.request.limits, **limits),
            estimate=known.estimate,
            basis=known.basis,
            agreed=agreed,
        )
        self.start(order)

    def work(self, request: Order[Request, Expected]) -> Outcome[Any, Any]:
        order = request
        self.report_step("Calling each model" if order.action == "test" else "Planning", 0, 1)
        work = self.plan(order.request)
        config = work.config
        if order.action == "test":
            trials = try_endpoints(
                config.roles, with_picture=self.shows_pictures, wants_stop=self._stop
            )
            return Outcome(estimate=order.estimate, trials=trials, basis=order.basis)
        watcher = Watcher(
            notify=self.report_notice,
            progress=self._report_step_or_stop,
            calls=self.report_calls,
            wants_stop=self._stop,
        )
        roles = [role.sha256 for role in config.roles]
        basis = digest([work.name, roles, config.max_calls, config.max_cost])
        estimate = work.estimate(order.limits, watcher)
        if order.agreed is None:
            return Outcome(estimate=estimate, basis=basis)
        if basis != order.basis:
            why = "Nothing was started, because the config has changed since the estimate."
        elif not order.agreed.covers(estimate.outlay):
            why = _why_not_started(order.agreed, estimate)
        else:
            # Any calls that are paid for again are among those that were agreed to.
            held = structs.replace(order.limits, anew=True, estimated_calls=estimate.calls)
            return Outcome(estimate=estimate, run=work.run(held, watcher), basis=basis)
        return Outcome(estimate=estimate, basis=basis, not_started=why)

    def _stop(self) -> Stop:
        if not self.is_asked_to_stop():
            return Stop.NO
        return Stop.NOW if self.is_asked_to_stop(at_once=True) else Stop.UNLESS_HUNG

    def _report_step_or_stop(self, step: str, done: int, total: int) -> None:
        if self._stop():
            raise VvbError("Stopped as asked, before any call was made.")
        self.report_step(step, done, total)


def _why_not_started(agreed: Outlay, estimate: Estimate) -> str:
    calls = counted(estimate.calls, "call")
    if estimate.limits.only_failed:
        return f"Nothing was started: with the calls that wait for them, a retry takes {calls}."
    if estimate.calls > agreed.calls:
        return f"Nothing was started, because the work has grown from {agreed.calls:,} to {calls}."
    return "Nothing was started, because the work would now cost more than the estimate said."
