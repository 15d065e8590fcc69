"""A run under way: its calls, its bounded work in flight, and its reports."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import aclosing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from msgspec import Struct

from vvb_core.formats.text import Notify
from vvb_core.progress import Progress, no_progress
from vvb_core.providers.caller import Caller
from vvb_core.providers.calls import Call
from vvb_core.providers.failures import CallError, StoppedError
from vvb_core.providers.roles import Role
from vvb_core.providers.saving import Saver
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import CallProgress, FailureGroup, Tally
from vvb_core.store.rows import Row

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.1
_ITEMS_UNDER_WAY_FOR_A_WORKER = 3
_FEWEST_ITEMS_UNDER_WAY = 32

# Of the item at hand. Earlier items go first, so a run that is cut short leaves whole ones.
_place: ContextVar[int] = ContextVar("place")


@dataclass(frozen=True)
class Watcher:
    """How whoever started a run follows it, and stops it."""

    notify: Notify
    progress: Progress = no_progress
    """Of the steps before the calls."""
    calls: Callable[[CallProgress], None] = lambda progress: None
    wants_stop: Callable[[], bool] = lambda: False


class Summary(Struct, frozen=True):
    calls: CallProgress
    stopped: tuple[str, ...]
    """Why the run ended early, if it did."""

    @property
    def failures(self) -> tuple[FailureGroup, ...]:
        return self.calls.failures

    @property
    def is_complete(self) -> bool:
        return not self.stopped and not self.failures

    def heading(self) -> tuple[str, ...]:
        return ()

    def sentence(self) -> str:
        return self.calls.sentence()


class Run:
    def __init__(
        self, caller: Caller, scheduler: Scheduler, tally: Tally, saver: Saver, watcher: Watcher
    ) -> None:
        self._caller = caller
        self._scheduler = scheduler
        self._tally = tally
        self._saver = saver
        self._watcher = watcher
        self._errors: list[Exception] = []
        self._cut_short = False

    async def ask(self, call: Call[T], lag: float = 0) -> T:
        """Raises CallError if the call has failed, and StoppedError if it could not be made.

        `lag` is by how many items it gives way to other calls.
        """
        try:
            return await self._caller.ask(call, _place.get() + lag)
        except StoppedError:
            self._cut_short = True
            raise

    async def ask_all(
        self, calls: Iterable[Call[T]], lag: Callable[[Role], float] = lambda role: 0
    ) -> list[T | CallError]:
        """At once, with answers and failures in the order of the calls. Raises StoppedError."""
        return await self.together([self.ask(call, lag(call.role)) for call in calls])

    async def together(self, parts: Sequence[Awaitable[T]]) -> list[T | CallError]:
        """Each runs to its end whatever befalls the others: a cancelled call is still billed."""
        outcomes: list[T | CallError] = []
        errors = []
        for each in await asyncio.gather(*parts, return_exceptions=True):
            if isinstance(each, CallError) or not isinstance(each, BaseException):
                outcomes.append(each)
            else:
                errors.append(each)
        if errors:
            # A stop must not hide the error that caused it.
            raise min(errors, key=lambda error: isinstance(error, StoppedError))
        return outcomes

    def save(self, rows: Iterable[Row]) -> None:
        """They reach the results together, within seconds."""
        self._saver.add(rows)

    def skip(self, calls: int) -> None:
        """For the progress: planned calls that will not be made."""
        self._tally.dropped(calls)

    def quickness(self, role: Role) -> float:
        return self._scheduler.quickness(role)

    async def through(
        self, items: Iterable[T], do: Callable[[T], Awaitable[None]], *, needs_every_model: bool
    ) -> Summary:
        queue, finished, scheduler = enumerate(items), asyncio.Event(), self._scheduler

        async def take_items() -> None:
            for place, item in queue:
                if scheduler.stop_reasons and (needs_every_model or scheduler.all_stopped):
                    self._cut_short = True
                    return
                _place.set(place)
                with suppress(CallError, StoppedError):
                    await do(item)
                await asyncio.sleep(0)  # An item whose replies are all stored never waits.

        width = max(_ITEMS_UNDER_WAY_FOR_A_WORKER * scheduler.workers, _FEWEST_ITEMS_UNDER_WAY)
        self._report()
        async with aclosing(self._caller), asyncio.TaskGroup() as tasks:
            tasks.create_task(self._guarded(self._saver.keep_saving(finished)))
            tasks.create_task(self._guarded(self._keep_reporting(finished)))
            await asyncio.gather(*(self._guarded(take_items()) for _ in range(width)))
            finished.set()
        if self._errors:
            raise self._errors[0]
        stopped = tuple(scheduler.stop_reasons) if self._cut_short else ()
        return Summary(self._tally.progress(), stopped)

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
        except Exception as error:  # noqa: BLE001 (raised again by `through`)
            self._errors.append(error)
            self._scheduler.stop("An error ended the run.")
