"""Evaluations started from a page: the estimate, a test of the endpoints, and the run."""

from typing import Literal

from msgspec import Struct, structs

from vvb_core.errors import InputError
from vvb_core.evaluation.estimate import Estimate, estimate
from vvb_core.evaluation.plan import EvaluationRequest, Plan
from vvb_core.evaluation.run import RunSummary, Watcher, evaluate
from vvb_core.jobs.job import Job, JobState
from vvb_core.providers.trial import Trial, try_endpoints
from vvb_core.store.workspace import Workspace

Action = Literal["estimate", "test", "run"]


class Order(Struct, frozen=True):
    action: Action
    evaluation: EvaluationRequest
    estimate: Estimate | None = None
    """The latest, kept because making one reads every image."""


class Outcome(Struct, frozen=True):
    estimate: Estimate | None = None
    trials: tuple[Trial, ...] = ()
    run: RunSummary | None = None


EvaluationState = JobState[Order, Outcome]


class EvaluationJob(Job[Order, Outcome]):
    kind = "evaluation"
    state_type = EvaluationState
    if_interrupted = "The work was interrupted. Every reply that had arrived is stored."

    @classmethod
    def preview(cls, workspace: Workspace, request: EvaluationRequest) -> "EvaluationJob":
        if not request.config:
            raise InputError("Give the path of a config file, or write a starting one below.")
        job = cls.latest(workspace) or cls.create(workspace)
        job.start(Order("estimate", request))
        return job

    def proceed(self, action: Action, *, retry_failed: bool = False) -> None:
        if not self.exists():
            return
        state = self.read()
        request = structs.replace(state.request.evaluation, retry_failed=retry_failed)
        known = (state.summary and state.summary.estimate) or state.request.estimate
        self.start(Order(action, request, known))

    def work(self, request: Order) -> Outcome:
        asked, notify = request.evaluation, self.report_notice
        if request.action == "test":
            self.report_step("Calling each endpoint", 0, 1)
            roles = Plan.of(self.workspace, asked, notify).panel.config.roles
            return Outcome(request.estimate, try_endpoints(roles))
        self.report_step("Looking at the samples", 0, 1)
        if request.action == "estimate":
            return Outcome(estimate(self.workspace, asked, notify, self.report_step))
        watcher = Watcher(notify, self.report_step, self.report_calls, self.is_asked_to_stop)
        return Outcome(run=evaluate(self.workspace, asked, watcher))
