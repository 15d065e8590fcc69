"""Work that calls models. A subclass gives the walks of one item; this runs or estimates them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from filelock import FileLock, Timeout

from vvb_core.errors import VvbError, WorkspaceError
from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.loops import run_to_the_end
from vvb_core.providers.budget import Budget, Limits
from vvb_core.providers.caller import Caller, check_ready
from vvb_core.providers.calls import Picture
from vvb_core.providers.config import Config
from vvb_core.providers.counting import Estimator, meets_a_failure
from vvb_core.providers.drawing import Deliveries
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.history import Memory
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.run import Run, Stop, Summary, Walks, Watcher
from vvb_core.providers.saving import Saver
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import Tally
from vvb_core.providers.walks import Walk
from vvb_core.store.calls import CallJournal
from vvb_core.store.changes import Changes
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

Item = TypeVar("Item")
Result = TypeVar("Result")


class Work(ABC, Generic[Item, Result]):
    needs_every_model: ClassVar[bool] = True
    """False if each item has a model of its own, so that the rest go on when one is stopped."""
    finds_repeats: ClassVar[bool] = False
    """Whether its estimate counts the calls that would be paid for again."""

    def __init__(self, workspace: Workspace, config: Config, name: str) -> None:
        """`name` completes "Another run is already working on ...", and is what is locked."""
        self.workspace = workspace
        self.config = config
        self.name = name

    @abstractmethod
    def items(self) -> Iterable[Item]:
        """Asked for more than once. In a run, only after other runs have been locked out."""

    @abstractmethod
    def walks(self, item: Item) -> Sequence[Walk[Result]]:
        """One for each result of the item. A run follows them side by side."""

    @abstractmethod
    def rows_of(self, result: Result) -> Iterable[Row]:
        """What to store. Called in a run only, once for each result."""

    def begin(self) -> None:
        """Called once the run is the only one, before its first call."""
        return

    def write(self, connection: Connection, batch: Changes) -> None:
        """In a thread, and in one transaction."""
        batch.apply(connection)

    def picture(self, image: ImageRef | str) -> Picture:
        """A stored image to send with a call, by reference or by hash."""
        reference = ImageRef(image) if isinstance(image, str) else image
        return stored_picture(self.workspace.images, reference)

    def estimate(self, limits: Limits, watcher: Watcher) -> Estimate:
        """Makes no call, needs no key, and changes nothing."""
        with closing(CallJournal(self.workspace.folder)) as journal:
            memory = self._memory(journal, watcher.notify)
            estimator = Estimator(
                memory,
                Deliveries(self.workspace.folder),
                self._with_caps(limits),
                finds_repeats=self.finds_repeats and not journal.is_empty(),
            )
            for walks in self._chosen(limits, memory):
                if watcher.wants_stop():
                    raise VvbError("Stopped as asked, before any call was made.")
                for walk in walks():
                    estimator.follow(walk)
            return estimator.estimate(self.config)

    def check_can_run(self, limits: Limits) -> None:
        """Raises over a missing key, missing prices or another run. Changes nothing."""
        check_ready(self.config.roles, self._with_caps(limits))
        with self._locked({path: what for path, what in self._locks().items() if path.exists()}):
            pass

    def run(self, limits: Limits, watcher: Watcher) -> Summary:
        """Can be killed at any point and called again: it pays only for replies that it lacks."""
        self.check_can_run(limits)
        interrupted = threading.Event()

        def wants_stop() -> Stop:
            return watcher.wants_stop() or Stop(interrupted.is_set())

        with self._locked(self._locks()):
            self.begin()
            with closing(CallJournal(self.workspace.folder, writable=True)) as journal:
                alert = replace(watcher, wants_stop=wants_stop)
                running = self._run(journal, self._with_caps(limits), alert)
                return run_to_the_end(running, interrupted.set)

    async def _run(self, journal: CallJournal, limits: Limits, watcher: Watcher) -> Summary:
        config, memory = self.config, self._memory(journal, watcher.notify)
        budget = Budget(max_calls=limits.max_calls, max_cost=limits.max_cost)
        scheduler = Scheduler(
            config.roles, config.workers, budget, needs_every_model=self.needs_every_model
        )
        tally = Tally(budget, priced=config.has_prices)
        run = Run(
            caller=Caller(self.workspace, memory, scheduler, tally, limits),
            scheduler=scheduler,
            tally=tally,
            saver=Saver(self.workspace, self.write, watcher.notify),
            watcher=watcher,
            rows_of=self.rows_of,
            # Under a cap, whole items are worth more than a quick ending.
            lead=0 if limits.is_capped else config.workers,
        )
        return await run.through(self._chosen(limits, memory), self._chosen(limits, memory))

    def _chosen(self, limits: Limits, memory: Memory) -> Iterable[Walks[Result]]:
        if not limits.only_failed:
            return (partial(self.walks, item) for item in self.items())
        # All at once, since the first to retry a shared call clears its failure for the others.
        return [
            partial(self._walks_among, item, failed)
            for item in self.items()
            if any(failed := [meets_a_failure(walk, memory) for walk in self.walks(item)])
        ]

    def _walks_among(self, item: Item, wanted: Sequence[bool]) -> list[Walk[Result]]:
        return [walk for walk, is_wanted in zip(self.walks(item), wanted, strict=True) if is_wanted]

    def _with_caps(self, limits: Limits) -> Limits:
        return limits.capped_at(max_calls=self.config.max_calls, max_cost=self.config.max_cost)

    def _memory(self, journal: CallJournal, notify: Notify) -> Memory:
        return Memory(
            journal=journal,
            images=self.workspace.images,
            retries=self.config.retries,
            notify=notify,
        )

    def _locks(self) -> dict[Path, str]:
        """Runs that share a role may share its replies, so they too take turns."""
        held = {digest(self.name): self.name} | {
            role.sha256: f"calls to {role.name}, with the same settings"
            for role in self.config.roles
        }
        folder = self.workspace.folder / "locks"
        return {folder / f"{key[:32]}.lock": what for key, what in held.items()}

    @contextmanager
    def _locked(self, locks: dict[Path, str]) -> Iterator[None]:
        with ExitStack() as held:
            for path, what in locks.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(path, blocking=False))
                except Timeout as error:
                    raise WorkspaceError(
                        f"Another run is already working on {what}. Wait for it to end, or stop it."
                    ) from error
            yield
