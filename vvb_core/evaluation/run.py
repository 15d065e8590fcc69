"""A run: make the calls that an evaluation still needs, and store its votes as they come."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, aclosing, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from vvb_core.benchmark.methods import Method
from vvb_core.errors import WorkspaceError
from vvb_core.evaluation.assessor import Assessor
from vvb_core.evaluation.plan import EvaluationRequest, Plan
from vvb_core.evaluation.saving import Saver
from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.progress import Progress, no_progress
from vvb_core.providers.budget import Budget
from vvb_core.providers.caller import Caller, check_ready
from vvb_core.providers.calls import Picture
from vvb_core.providers.failures import StoppedError
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import CallProgress, Tally
from vvb_core.store.calls import CallJournal
from vvb_core.store.evaluations import has_votes
from vvb_core.store.pending import PendingSample, PendingSamples
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_SECONDS_BETWEEN_REPORTS = 0.1
_SAMPLES_UNDER_WAY_FOR_A_WORKER = 3
_FEWEST_SAMPLES_UNDER_WAY = 32


@dataclass(frozen=True)
class Watcher:
    """How whoever started a run follows it, and stops it."""

    notify: Notify
    progress: Progress = no_progress
    """Of the steps before the calls."""
    calls: Callable[[CallProgress], None] = lambda progress: None
    wants_stop: Callable[[], bool] = lambda: False


class RunSummary(Struct, frozen=True):
    evaluation: str
    title: str
    pack: str
    samples: int
    resolved: dict[Method, int]
    left_out: int
    """Samples without a readable image or a sentence."""
    calls: CallProgress
    stopped: tuple[str, ...]
    """Why the run ended early, if it did."""

    @property
    def is_complete(self) -> bool:
        return not self.left_out and all(n == self.samples for n in self.resolved.values())

    def sentence(self) -> str:
        each = (f"{method.upper()} {count:,}" for method, count in self.resolved.items())
        samples = counted(self.samples, "sample")
        return f"Of {samples}, resolved: {', '.join(each)}. {self.calls.sentence()}"


def evaluate(workspace: Workspace, request: EvaluationRequest, watcher: Watcher) -> RunSummary:
    """Can be killed at any point and called again: it pays only for replies that it lacks."""
    plan = Plan.of(workspace, request, watcher.notify)
    budget = Budget(request.max_calls, request.max_cost)
    check_ready(plan.panel.config.roles, budget)
    with tempfile.TemporaryDirectory(prefix="vvb-evaluate-") as scratch:
        samples = plan.pending(Path(scratch), watcher.notify, watcher.progress, dry_run=False)
        with _sole_run(plan), closing(CallJournal(workspace.folder, writable=True)) as journal:
            plan.refresh(samples)  # Another run may have ended just now.
            _check_journal(plan, journal, samples)
            return asyncio.run(_Run(plan, samples, journal, budget, watcher).to_the_end())


@contextmanager
def _sole_run(plan: Plan) -> Iterator[None]:
    """Evaluations that share a role share its replies, so they too take turns."""
    held = {digest(plan.name): f"the evaluation {plan.name}"} | {
        role.sha256: f"calls to {role.name}, with the same settings"
        for role in plan.panel.config.roles
    }
    folder = plan.workspace.folder / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as locks:
        for key, what in held.items():
            try:
                locks.enter_context(FileLock(folder / f"{key[:32]}.lock", blocking=False))
            except Timeout as error:
                raise WorkspaceError(
                    f"Another run is already working on {what}. Wait for it to end, or stop it."
                ) from error
        yield


def _check_journal(plan: Plan, journal: CallJournal, samples: PendingSamples) -> None:
    """New replies beside old votes would give one sentence two banks."""
    if journal.is_empty() and any(samples):
        with plan.workspace.results.read() as connection:
            if has_votes(connection, plan.name):
                raise WorkspaceError(
                    f"{journal.path} has lost the replies behind {plan.name}. Put the file back, "
                    "or start a new evaluation with --evaluation NAME."
                )


class _Run:
    def __init__(
        self,
        plan: Plan,
        samples: PendingSamples,
        journal: CallJournal,
        budget: Budget,
        watcher: Watcher,
    ) -> None:
        config = plan.panel.config
        self._plan = plan
        self._samples = samples
        self._watcher = watcher
        self._scheduler = Scheduler(config.roles, config.workers, budget)
        self._tally = Tally(plan.count_calls(samples), budget, priced=config.has_prices)
        self._caller = Caller(
            journal,
            self._scheduler,
            self._tally,
            watcher.notify,
            retries=config.retries,
            retry_failed=plan.request.retry_failed,
        )
        # Under a cap, whole samples are worth more than a quick ending.
        self._lead = 0 if budget.is_capped else config.workers
        self._assessor = Assessor(plan.panel, self._caller, self._tally, self._lag)
        self._saver = Saver(plan, watcher.notify)
        self._resolved = dict.fromkeys(plan.request.methods, samples.in_scope)
        for sample in samples:
            for method in sample.methods:
                self._resolved[method] -= 1
        self._errors: list[Exception] = []

    async def to_the_end(self) -> RunSummary:
        finished = asyncio.Event()
        self._report()
        async with aclosing(self._caller), asyncio.TaskGroup() as tasks:
            tasks.create_task(self._guarded(self._saver.keep_saving(finished)))
            tasks.create_task(self._guarded(self._keep_reporting(finished)))
            await self._guarded(self._assess_all())
            finished.set()
        if self._errors:
            raise self._errors[0]
        plan, samples = self._plan, self._samples
        return RunSummary(
            plan.name,
            plan.title,
            plan.panel.pack.name,
            samples.in_scope,
            self._resolved,
            samples.without_input if plan.request.manifest else 0,
            self._tally.progress(),
            tuple(self._scheduler.stop_reasons),
        )

    async def _assess_all(self) -> None:
        workers = self._plan.panel.config.workers
        width = max(_SAMPLES_UNDER_WAY_FOR_A_WORKER * workers, _FEWEST_SAMPLES_UNDER_WAY)
        queue = enumerate(self._samples)

        async def take_samples() -> None:
            # Once a model has stopped no further sample could be resolved, so none is begun.
            while not self._scheduler.stop_reasons and (taken := next(queue, None)):
                place, sample = taken
                picture = stored_picture(self._plan.workspace.images, sample.image)
                work = (self._assess(method, sample, picture, place) for method in sample.methods)
                await asyncio.gather(*map(self._guarded, work))

        await asyncio.gather(*(self._guarded(take_samples()) for _ in range(width)))

    async def _assess(
        self, method: Method, sample: PendingSample, picture: Picture, place: int
    ) -> None:
        with suppress(StoppedError):
            assessment = await self._assessor.assess(method, sample, picture, place)
            self._saver.add(sample.sample_id, method, assessment)
            self._resolved[method] += assessment.resolved

    def _lag(self, verifier: Role) -> float:
        """Long chains first: proposals, then slow verifiers. Quick ones fill the run's end."""
        return self._lead * (1 + 2 * self._scheduler.quickness(verifier))

    async def _keep_reporting(self, finished: asyncio.Event) -> None:
        while not finished.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_REPORTS)
            self._report()

    def _report(self) -> None:
        self._watcher.calls(self._tally.progress())
        if self._watcher.wants_stop():
            self._scheduler.stop("Stopped as asked.")

    async def _guarded(self, work: Awaitable[None]) -> None:
        """Whatever goes wrong, the calls in flight are waited for and stored first."""
        try:
            await work
        except Exception as error:  # noqa: BLE001 (raised again by `to_the_end`)
            self._errors.append(error)
            self._scheduler.stop("An error ended the run.")
