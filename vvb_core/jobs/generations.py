"""Generation started from a page."""

from vvb_core.construction.generation import (
    Generating,
    GenerationEstimate,
    GenerationRequest,
    GenerationSummary,
)
from vvb_core.jobs.calls import CallsJob, CallsState


class GenerationJob(CallsJob[GenerationRequest, GenerationEstimate, GenerationSummary]):
    kind = "generation"
    state_type = CallsState[GenerationRequest, GenerationEstimate, GenerationSummary]
    shows_pictures = False

    def plan(self, request: GenerationRequest) -> Generating:
        return Generating(self.workspace, request, self.report_notice)
