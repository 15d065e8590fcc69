"""Work that calls models, started from a page: its estimate, a test of its endpoints, its run."""

from abc import abstractmethod
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct, structs

from vvb_core.formats.release import digest
from vvb_core.jobs.job import Job, JobState
from vvb_core.providers.budget import Limits
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.trial import Trial, try_endpoints
from vvb_core.providers.work import Work
from vvb_core.store.workspace import Workspace

Request = TypeVar("Request")
Expected = TypeVar("Expected", bound=Estimate)
Done = TypeVar("Done", bound=Summary)

Action = Literal["estimate", "test", "run"]


class Order(Struct, Generic[Request, Expected], frozen=True):
    action: Action
    request: Request
    limits: Limits
    estimate: Expected | None = None
    """The latest, kept because making one may read every image."""
    basis: str | None = None
    """A hash of the roles and the work that it was made for."""


class Outcome(Struct, Generic[Expected, Done], frozen=True):
    estimate: Expected | None = None
    trials: tuple[Trial, ...] = ()
    run: Done | None = None
    basis: str | None = None


CallsState = JobState[Order[Request, Expected], Outcome[Expected, Done]]


class CallsJob(
    Job[Order[Request, Expected], Outcome[Expected, Done]], Generic[Request, Expected, Done]
):
    if_interrupted = "The work was interrupted. Every reply that had arrived is stored."
    shows_pictures: ClassVar[bool] = True
    """Whether its chat models must take images."""

    @abstractmethod
    def plan(self, request: Request) -> Work[Any]:
        """Its estimate and its summary must be of the types in `state_type`."""

    @classmethod
    def preview(cls, workspace: Workspace, request: Request, limits: Limits) -> Self:
        job = cls.latest(workspace) or cls.create(workspace)
        job.start(Order("estimate", request, limits))
        return job

    def proceed(self, action: Action, *, retry_failed: bool = False) -> None:
        if not self.exists():
            return
        state = self.read()
        limits = structs.replace(state.request.limits, retry_failed=retry_failed)
        known = state.summary if state.summary and state.summary.estimate else state.request
        self.start(Order(action, state.request.request, limits, known.estimate, known.basis))

    def work(self, request: Order[Request, Expected]) -> Outcome[Any, Any]:
        self.report_step("Calling each model" if request.action == "test" else "Planning", 0, 1)
        work = self.plan(request.request)
        if request.action == "test":
            trials = try_endpoints(work.config.roles, with_picture=self.shows_pictures)
            return Outcome(request.estimate, trials, basis=request.basis)
        watcher = Watcher(
            self.report_notice, self.report_step, self.report_calls, self.is_asked_to_stop
        )
        basis = digest([work.name, *(role.sha256 for role in work.config.roles)])
        if request.action == "run":
            if basis == request.basis:
                return Outcome(run=work.run(request.limits, watcher))
            self.report_notice("The config has changed since the estimate, so here is a new one.")
        limits = structs.replace(request.limits, retry_failed=False)  # As Start will have it.
        return Outcome(work.estimate(limits, watcher), basis=basis)
