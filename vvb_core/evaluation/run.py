"""An evaluation as work: the calls that it still needs, and its votes as they come."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from vvb_core.benchmark.methods import Method
from vvb_core.errors import WorkspaceError
from vvb_core.evaluation.assessor import Assessor
from vvb_core.evaluation.counting import CallCounter
from vvb_core.evaluation.plan import SOURCE, EvaluationRequest, Plan
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.caller import check_ready
from vvb_core.providers.calls import Picture
from vvb_core.providers.estimate import Estimate, Estimator
from vvb_core.providers.run import Run, Summary, Watcher
from vvb_core.providers.work import Work
from vvb_core.store.calls import CallJournal
from vvb_core.store.changes import Changes
from vvb_core.store.evaluations import has_votes
from vvb_core.store.pending import PendingSample, PendingSamples
from vvb_core.store.results import Connection
from vvb_core.store.rows import EvaluationRow, assessment_rows
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


class EvaluationEstimate(Estimate, frozen=True):
    evaluation: str
    title: str
    pack: str
    samples: int

    def heading(self) -> tuple[str, ...]:
        return f"Evaluation: {self.title}", f"Prompt pack: {self.pack}"

    def purpose(self) -> str:
        return f" for {counted(self.samples, 'sample')}"


class EvaluationSummary(Summary, frozen=True):
    evaluation: str
    title: str
    pack: str
    samples: int
    resolved: dict[Method, int]
    left_out: int
    """Samples without a readable image or a sentence."""

    @property
    def is_complete(self) -> bool:
        return not self.left_out and all(n == self.samples for n in self.resolved.values())

    def heading(self) -> tuple[str, ...]:
        return f"Evaluation: {self.title}", f"Prompt pack: {self.pack}"

    def sentence(self) -> str:
        each = (f"{method.upper()} {count:,}" for method, count in self.resolved.items())
        samples = counted(self.samples, "sample")
        return f"Of {samples}, resolved: {', '.join(each)}. {self.calls.sentence()}"


class Evaluating(Work[PendingSample]):
    _samples: PendingSamples
    _counter: CallCounter
    _assessor: Assessor
    _resolved: dict[Method, int]

    def __init__(self, workspace: Workspace, request: EvaluationRequest, notify: Notify) -> None:
        self._plan = plan = Plan.of(workspace, request, notify)
        super().__init__(workspace, plan.panel.config, f"the evaluation {plan.name}")

    def estimate(self, limits: Limits, watcher: Watcher) -> EvaluationEstimate:
        self._counter = CallCounter(self._plan.panel)
        with self._pending(watcher, dry_run=True):
            calls = super().estimate(limits, watcher)
        return EvaluationEstimate(**structs.asdict(calls), **self._about())

    def run(self, limits: Limits, watcher: Watcher) -> EvaluationSummary:
        check_ready(self.config.roles, limits)  # Before the manifest is imported.
        with self._pending(watcher, dry_run=False):
            calls = super().run(limits, watcher)
        left_out = self._samples.without_input if self._plan.request.manifest else 0
        return EvaluationSummary(
            **structs.asdict(calls), **self._about(), resolved=self._resolved, left_out=left_out
        )

    def items(self) -> PendingSamples:
        return self._samples

    def count(self, estimator: Estimator, item: PendingSample) -> None:
        self._counter.count(estimator, item, self.picture(item.image))

    def begin(self, journal: CallJournal, limits: Limits) -> int:
        plan, samples = self._plan, self._samples
        plan.refresh(samples)  # Another run may have ended just now.
        self._check_journal(journal)
        # Under a cap, whole samples are worth more than a quick ending.
        self._assessor = Assessor(plan.panel, lead=0 if limits.is_capped else self.config.workers)
        self._resolved = dict.fromkeys(plan.request.methods, samples.in_scope)
        for sample in samples:
            for method in sample.methods:
                self._resolved[method] -= 1
        return plan.count_calls(samples)

    async def do(self, run: Run, item: PendingSample) -> None:
        picture = self.picture(item.image)
        await run.together([self._assess(run, method, item, picture) for method in item.methods])

    def write(self, connection: Connection, batch: Changes) -> None:
        # With the votes, so that a run that never gets any leaves no empty evaluation.
        name, panel = self._plan.name, self._plan.panel
        now = datetime.now(UTC).replace(tzinfo=None).isoformat()
        about = (SOURCE, name, panel.verifiers, SOURCE, now, panel.proposers)
        batch.add([EvaluationRow(*about, settings=panel.settings)])
        batch.apply(connection)

    async def _assess(
        self, run: Run, method: Method, sample: PendingSample, picture: Picture
    ) -> None:
        assessment = await self._assessor.assess(run, method, sample, picture)
        run.save(assessment_rows(SOURCE, self._plan.name, sample.sample_id, method, assessment))
        self._resolved[method] += assessment.resolved

    @contextmanager
    def _pending(self, watcher: Watcher, *, dry_run: bool) -> Iterator[None]:
        with tempfile.TemporaryDirectory(prefix="vvb-evaluate-") as scratch:
            self._samples = self._plan.pending(
                Path(scratch), watcher.notify, watcher.progress, dry_run=dry_run
            )
            yield

    def _about(self) -> dict[str, Any]:
        plan = self._plan
        named = {"evaluation": plan.name, "title": plan.title, "pack": plan.panel.pack.name}
        return named | {"samples": self._samples.in_scope}

    def _check_journal(self, journal: CallJournal) -> None:
        """New replies beside old votes would give one sentence two banks."""
        if journal.is_empty() and any(self._samples):
            with self.workspace.results.read() as connection:
                if has_votes(connection, self._plan.name):
                    raise WorkspaceError(
                        f"{journal.path} has lost the replies behind {self._plan.name}. Put the "
                        "file back, or start a new evaluation with --evaluation NAME."
                    )
