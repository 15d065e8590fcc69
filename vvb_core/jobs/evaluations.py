"""Evaluations started from a page."""

from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.evaluation.run import Evaluating, EvaluationEstimate, EvaluationSummary
from vvb_core.jobs.calls import CallsJob, CallsState


class EvaluationJob(CallsJob[EvaluationRequest, EvaluationEstimate, EvaluationSummary]):
    kind = "evaluation"
    state_type = CallsState[EvaluationRequest, EvaluationEstimate, EvaluationSummary]

    def plan(self, request: EvaluationRequest) -> Evaluating:
        return Evaluating(self.workspace, request, self.report_notice)
