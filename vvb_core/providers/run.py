"""A run under way: its walks, its bounded work in flight, and its reports."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, TypeVar

from msgspec import Struct

from vvb_core.formats.text import Notify
from vvb_core.progress import Progress, no_progress
from vvb_core.providers.caller import Caller
from vvb_core.providers.failures import CallError, StoppedError
from vvb_core.providers.saving import Saver
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import CallProgress, FailureGroup, Tally
from vvb_core.providers.walks import Round, Walk, planned_rounds
from vvb_core.store.rows import Row

T = TypeVar("T")
Result = TypeVar("Result")

Walks = Callable[[], Sequence[Walk[Result]]]
"""Gives the walks of one item, afresh each time."""

_SECONDS_BETWEEN_REPORTS = 0.1
_ITEMS_UNDER_WAY_FOR_A_WORKER = 4
_FEWEST_ITEMS_UNDER_WAY = 32


class Stop(IntEnum):
    """Whether a run is to end early, and what becomes of its calls in flight."""

    NO = 0
    WHEN_ANSWERED = 1
    UNLESS_HUNG = 2
    """They are waited for, but for those that are overdue."""
    NOW = 3


@dataclass(frozen=True)
class Watcher:
    """How whoever started a run follows it, and stops it."""

    notify: Notify
    progress: Progress = no_progress
    """Of the steps before the calls."""
    calls: Callable[[CallProgress], None] = lambda progress: None
    wants_stop: Callable[[], Stop] = lambda: Stop.NO


class Summary(Struct, frozen=True, kw_only=True):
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


@dataclass
class _Item:
    place: int
    """Earlier items go first, so a run that is cut short leaves whole ones."""
    own_calls: int = 0
    """Asked so far, without the rounds that it shares."""
    has_failure: bool = False


class Run(Generic[Result]):
    def __init__(
        self,
        *,
        caller: Caller,
        scheduler: Scheduler,
        tally: Tally,
        saver: Saver,
        watcher: Watcher,
        rows_of: Callable[[Result], Iterable[Row]],
        lead: int,
    ) -> None:
        """`lead` is by how many items, at the least, a round that gives way falls back."""
        self._caller = caller
        self._scheduler = scheduler
        self._tally = tally
        self._saver = saver
        self._watcher = watcher
        self._rows_of = rows_of
        self._lead = lead
        self._shared: tuple[Hashable, asyncio.Task[list[Any]]] | None = None
        self._computing = asyncio.Lock()
        self._errors: list[Exception] = []
        self._cut_short = self._was_told_to_stop = False

    async def through(
        self, items: Iterable[Walks[Result]], again: Iterable[Walks[Result]]
    ) -> Summary:
        """`again` gives the same items, which are counted while the first calls are out."""
        queue, finished, scheduler = enumerate(items), asyncio.Event(), self._scheduler

        async def take_items() -> None:
            for place, walks in queue:
                if scheduler.has_ended:
                    self._cut_short = True
                    return
                await self._do(_Item(place), walks)
                await asyncio.sleep(0)  # An item whose replies are all stored never waits.

        width = max(_ITEMS_UNDER_WAY_FOR_A_WORKER * scheduler.workers, _FEWEST_ITEMS_UNDER_WAY)
        self._report()
        async with aclosing(self._caller), asyncio.TaskGroup() as tasks:
            tasks.create_task(self._guarded(self._saver.keep_saving(finished)))
            tasks.create_task(self._guarded(self._keep_reporting(finished)))
            takers = []
            for _ in range(width):
                takers.append(tasks.create_task(self._guarded(take_items())))
                await asyncio.sleep(0)  # The first calls go out while later items are prepared.
            await asyncio.gather(self._guarded(asyncio.to_thread(self._count, again)), *takers)
            finished.set()
        if self._errors:
            raise self._errors[0]
        stopped = tuple(scheduler.stop_reasons) if self._cut_short else ()
        return Summary(calls=self._tally.progress(), stopped=stopped)

    def _count(self, items: Iterable[Walks[Result]]) -> None:
        """The calls that the progress is out of, with those whose replies are stored already."""
        last_shared: Hashable = None
        for walks in items:
            for step in (each for walk in walks() for each in planned_rounds(walk)):
                if step.shared_as is None or step.shared_as != last_shared:
                    self._tally.plan(len(step.calls))
                last_shared = last_shared if step.shared_as is None else step.shared_as
            if self._was_told_to_stop:
                return

    async def _do(self, item: _Item, walks: Walks[Result]) -> None:
        try:
            await _together([self._follow(item, walk) for walk in walks()])
        except StoppedError:
            self._cut_short = True
            return
        if item.has_failure:
            rounds = (each for walk in walks() for each in planned_rounds(walk))
            planned = sum(len(each.calls) for each in rounds if each.shared_as is None)
            self._tally.dropped(max(planned - item.own_calls, 0))

    async def _follow(self, item: _Item, walk: Walk[Result]) -> None:
        """Its result reaches the workspace within seconds."""
        outcome: object = None
        while True:
            try:
                step = walk.send(outcome)
            except StopIteration as end:
                self._saver.add(self._rows_of(end.value))
                return
            if isinstance(step, Round):
                outcome = outcomes = await self._round(item, step)
                item.has_failure |= any(isinstance(each, CallError) for each in outcomes)
            else:
                async with self._computing:
                    outcome = await asyncio.to_thread(step.work)

    def _round(self, item: _Item, step: Round) -> Awaitable[list[Any]]:
        if step.shared_as is None:
            item.own_calls += len(step.calls)
            return self._ask(item, step)
        if self._shared is None or self._shared[0] != step.shared_as:
            self._shared = step.shared_as, asyncio.create_task(self._ask(item, step))
        return self._shared[1]

    async def _ask(self, item: _Item, step: Round) -> list[Any]:
        asked = []
        for call in step.calls:
            # Long chains first: early rounds, then slow models. Quick ones fill the run's end.
            lag = step.gives_way * self._lead * (1 + 3 * self._scheduler.quickness(call.role))
            # The first items are seen through at once, to find a fault at any stage early.
            asked.append(self._caller.ask(call, item.place + min(lag, 2 * item.place)))
        return await _together(asked)

    async def _keep_reporting(self, finished: asyncio.Event) -> None:
        while not finished.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_REPORTS)
            self._report()

    def _report(self) -> None:
        self._watcher.calls(self._tally.progress())
        if stop := self._watcher.wants_stop():
            self._was_told_to_stop = True
            self._scheduler.stop("Stopped as asked.")
            if stop > Stop.WHEN_ANSWERED:
                self._scheduler.drop_requests(only_hung=stop < Stop.NOW)

    async def _guarded(self, work: Awaitable[None]) -> None:
        """Whatever goes wrong, the calls in flight are waited for and stored first."""
        try:
            await work
        except Exception as error:  # noqa: BLE001 (raised again by `through`)
            self._errors.append(error)
            self._scheduler.stop("An error ended the run.")


async def _together(parts: Sequence[Awaitable[T]]) -> list[T | CallError]:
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
