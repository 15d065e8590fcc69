"""Work that calls models. A subclass says what to do with one item; this runs or estimates it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic, TypeVar

from filelock import FileLock, Timeout

from vvb_core.errors import WorkspaceError
from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.loops import run_to_the_end
from vvb_core.providers.budget import Budget, Limits
from vvb_core.providers.caller import Caller, check_ready
from vvb_core.providers.calls import Picture
from vvb_core.providers.config import Config
from vvb_core.providers.estimate import Estimate, Estimator
from vvb_core.providers.pictures import stored_picture
from vvb_core.providers.run import Run, Summary, Watcher
from vvb_core.providers.saving import Saver
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import Tally
from vvb_core.store.calls import CallJournal
from vvb_core.store.changes import Changes
from vvb_core.store.images import ImageRef
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace

Item = TypeVar("Item")


class Work(ABC, Generic[Item]):
    needs_every_model: ClassVar[bool] = True
    """False if each item has a model of its own, so that the rest go on when one is stopped."""

    def __init__(self, workspace: Workspace, config: Config, name: str) -> None:
        """`name` completes "Another run is already working on ...", and is what is locked."""
        self.workspace = workspace
        self.config = config
        self.name = name

    @abstractmethod
    def items(self) -> Iterable[Item]:
        """Asked for more than once. In a run, only after other runs have been locked out."""

    @abstractmethod
    async def do(self, run: Run, item: Item) -> None:
        """A CallError or a StoppedError that is let out ends this item alone."""

    @abstractmethod
    def count(self, estimator: Estimator, item: Item) -> None:
        """Shows the estimator the calls that `do` would make."""

    def begin(self, journal: CallJournal, limits: Limits) -> int:
        """Called once the run is the only one. The number of calls, with those stored already."""
        return self._count(journal, limits, lambda notice: None).shown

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
            return self._count(journal, limits, watcher.notify).estimate(self.config)

    def run(self, limits: Limits, watcher: Watcher) -> Summary:
        """Can be killed at any point and called again: it pays only for replies that it lacks."""
        check_ready(self.config.roles, limits)
        with (
            self._sole_run(),
            closing(CallJournal(self.workspace.folder, writable=True)) as journal,
        ):
            interrupted = threading.Event()
            alert = replace(
                watcher, wants_stop=lambda: interrupted.is_set() or watcher.wants_stop()
            )
            return run_to_the_end(self._run(journal, limits, alert), interrupted.set)

    async def _run(self, journal: CallJournal, limits: Limits, watcher: Watcher) -> Summary:
        config, budget = self.config, Budget(limits.max_calls, limits.max_cost)
        scheduler = Scheduler(config.roles, config.workers, budget)
        tally = Tally(self.begin(journal, limits), budget, priced=config.has_prices)
        caller = Caller(
            *(self.workspace, journal, scheduler, tally, watcher.notify),
            retries=config.retries,
            retry_failed=limits.retry_failed,
        )
        saver = Saver(self.workspace, self.write, watcher.notify)
        run = Run(caller, scheduler, tally, saver, watcher)
        do = partial(self.do, run)
        return await run.through(self.items(), do, needs_every_model=self.needs_every_model)

    def _count(self, journal: CallJournal, limits: Limits, notify: Notify) -> Estimator:
        estimator = Estimator(self.workspace, journal, notify, retry_failed=limits.retry_failed)
        for item in self.items():
            self.count(estimator, item)
        return estimator

    @contextmanager
    def _sole_run(self) -> Iterator[None]:
        """Runs that share a role may share its replies, so they too take turns."""
        held = {digest(self.name): self.name} | {
            role.sha256: f"calls to {role.name}, with the same settings"
            for role in self.config.roles
        }
        folder = self.workspace.folder / "locks"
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
