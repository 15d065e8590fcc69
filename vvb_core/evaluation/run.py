"""An evaluation as work: the calls that it still needs, and its votes as they come."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from vvb_core.benchmark.methods import Method
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.evaluation.plan import SOURCE, EvaluationRequest, Plan
from vvb_core.evaluation.protocol import Assessed, assess
from vvb_core.evaluation.scope import Scope
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.walks import Walk
from vvb_core.providers.work import Work
from vvb_core.store.calls import CallJournal
from vvb_core.store.changes import Changes
from vvb_core.store.evaluations import has_votes
from vvb_core.store.pending import PendingSample, PendingSamples
from vvb_core.store.results import Connection
from vvb_core.store.rows import EvaluationRow, Row, assessment_rows
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


class EvaluationEstimate(Estimate, frozen=True, kw_only=True):
    evaluation: str
    title: str
    pack: str
    samples: int
    changed: str | None = None
    """Why calls would be paid for again."""

    def heading(self) -> tuple[str, ...]:
        return f"Evaluation: {self.title}", f"Prompt pack: {self.pack}"

    def purpose(self) -> str:
        return f" for {counted(self.samples, 'sample')}"

    def repeats(self) -> str | None:
        if not self.paid_again:
            return None
        return (
            f"{self.paid_again:,} of the {counted(self.calls, 'call')} would pay again for what a "
            f"role of the same name has answered, because {self.changed}."
        )


class EvaluationSummary(Summary, frozen=True, kw_only=True):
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


class Evaluating(Work[PendingSample, Assessed]):
    finds_repeats = True
    _samples: PendingSamples
    _resolved: dict[Method, int]

    def __init__(self, workspace: Workspace, request: EvaluationRequest, notify: Notify) -> None:
        self._plan = plan = Plan.of(request, notify)
        super().__init__(workspace, plan.panel.config, f"the evaluation {plan.name}")

    def estimate(self, limits: Limits, watcher: Watcher) -> EvaluationEstimate:
        with self._selected(watcher, dry_run=True):
            calls = super().estimate(limits, watcher)
        changed = None
        if calls.paid_again:
            with self.workspace.results.read() as connection:
                changed = self._plan.what_has_changed(connection)
        return EvaluationEstimate(**structs.asdict(calls), **self._about(), changed=changed)

    def run(self, limits: Limits, watcher: Watcher) -> EvaluationSummary:
        # Every refusal comes before the manifest is imported, so that it changes nothing.
        self.check_can_run(limits)
        self._check_stored_replies(limits, watcher)
        with self._selected(watcher, dry_run=False):
            calls = super().run(limits, watcher)
        samples, request = self._samples, self._plan.request
        lacking = samples.without_image + samples.without_sentence
        return EvaluationSummary(
            **structs.asdict(calls),
            **self._about(),
            resolved=self._resolved,
            left_out=lacking if request.manifest or request.study else 0,
        )

    def items(self) -> PendingSamples:
        return self._samples

    def walks(self, item: PendingSample) -> list[Walk[Assessed]]:
        picture = self.picture(item.image)
        return [assess(self._plan.panel, method, item, picture) for method in item.methods]

    def rows_of(self, result: Assessed) -> Iterable[Row]:
        self._resolved[result.method] += result.assessment.resolved
        name = self._plan.name
        return assessment_rows(SOURCE, name, result.sample_id, result.method, result.assessment)

    def begin(self) -> None:
        self._resolved = dict.fromkeys(self._plan.request.methods, self._samples.in_scope)
        for sample in self._samples:
            for method in sample.methods:
                self._resolved[method] -= 1

    def write(self, connection: Connection, batch: Changes) -> None:
        # With the votes, so that a run that never gets any leaves no empty evaluation.
        panel = self._plan.panel
        evaluation = EvaluationRow(
            origin=SOURCE,
            evaluation=self._plan.name,
            verifiers=panel.verifiers,
            source=SOURCE,
            added_at=datetime.now(UTC).replace(tzinfo=None).isoformat(),
            proposers=panel.proposers,
            settings=panel.settings,
        )
        batch.add([evaluation])
        batch.apply(connection)

    @contextmanager
    def _selected(self, watcher: Watcher, *, dry_run: bool) -> Iterator[None]:
        with tempfile.TemporaryDirectory(prefix="vvb-evaluate-") as scratch:
            scope = Scope(self.workspace, self._plan, watcher)
            self._samples = scope.pending(Path(scratch), dry_run=dry_run)
            yield

    def _about(self) -> dict[str, Any]:
        plan = self._plan
        named = {"evaluation": plan.name, "title": plan.title, "pack": plan.panel.pack.name}
        return named | {"samples": self._samples.in_scope}

    def _check_stored_replies(self, limits: Limits, watcher: Watcher) -> None:
        """Refuses to pay again unasked, or to go on without the replies behind stored votes."""
        with closing(CallJournal(self.workspace.folder)) as journal:
            has_replied = any(journal.knows(role.name) for role in self.config.roles)
        if has_replied:
            if not limits.anew and (repeats := self.estimate(limits, watcher).repeats()):
                raise InputError(
                    f"{repeats} No call was made. To go on with the stored replies, put that "
                    "back. To pay again, add --anew."
                )
        elif self._has_votes() and self.estimate(limits, watcher).calls:
            # New replies beside old votes would give one sentence two banks.
            raise WorkspaceError(
                f"{journal.path} has lost the replies behind {self._plan.name}. Put the "
                "file back, or start a new evaluation with --evaluation NAME."
            )

    def _has_votes(self) -> bool:
        if not self.workspace.results.path.exists():
            return False
        with self.workspace.results.read() as connection:
            return has_votes(connection, self._plan.name)
