"""Whose turn it is. A call that waits for its own model never holds a worker from the others."""

import asyncio
import heapq
import math
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

from vvb_core.providers.budget import Budget
from vvb_core.providers.failures import StoppedError
from vvb_core.providers.roles import Role

_RECENCY = 0.05
_SECONDS_OF_GRACE = 0.75
# A call counts as hung once it has taken this many times as long as its model's slowest reply.
_OVERDUE = 2


@dataclass(order=True)
class _Waiter:
    rank: float
    arrival: int
    most_cost: float = field(compare=False)
    reserved: asyncio.Future[float] = field(compare=False)


@dataclass
class _Lane:
    """One model at one address. Roles that share it share its limits, as the provider has it."""

    max_in_flight: float = math.inf
    seconds_apart: float = 0
    in_flight: int = 0
    resting: int = 0
    opens_at: float = 0
    usual_seconds: float = 0
    slowest_reply: float = 0
    trusted: bool = False
    """It has shown in this run that it works."""
    waiting: list[_Waiter] = field(default_factory=list)
    stopped: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_on_trial(self) -> bool:
        return not self.trusted and bool(self.waiting or self.in_flight or self.resting)


@dataclass
class Turn:
    cost: float | None = None
    """To be set by the caller, where it is known."""


class Scheduler:
    def __init__(
        self, roles: Iterable[Role], workers: int, budget: Budget, *, needs_every_model: bool
    ) -> None:
        """With `needs_every_model`, all stop when one does, and wait for each one's first reply."""
        self.stop_reasons: list[str] = []
        self.workers = self._free = workers
        self.budget = budget
        self._needs_every_model = needs_every_model
        self._head_start = workers // 2
        """Calls that the other models may still begin while one has yet to reply."""
        self._stopped_over: set[object] = set()
        self._arrivals = count()
        self._alarm: asyncio.TimerHandle | None = None
        self._requests: dict[asyncio.Timeout, tuple[_Lane, float]] = {}
        self._lanes: dict[object, _Lane] = {}
        for role in roles:
            lane, limits = self._lanes.setdefault(_lane_key(role), _Lane()), role.settings
            most = (limits.max_in_flight or math.inf) if role.wire.is_hosted else 1
            lane.max_in_flight = min(lane.max_in_flight, most)
            lane.seconds_apart = max(lane.seconds_apart, 60 / (limits.calls_per_minute or math.inf))

    @property
    def has_ended(self) -> bool:
        """Whether no further item should be begun."""
        all_stopped = all(lane.stopped.is_set() for lane in self._lanes.values())
        return all_stopped or (self._needs_every_model and bool(self.stop_reasons))

    @asynccontextmanager
    async def turn(self, role: Role, rank: float, most_cost: float) -> AsyncIterator[Turn]:
        """Waits until the call may be made, the lowest rank first. Raises StoppedError."""
        lane = self._lane(role)
        if lane.stopped.is_set():
            raise StoppedError
        loop = asyncio.get_running_loop()
        waiter = _Waiter(rank, next(self._arrivals), most_cost, loop.create_future())
        heapq.heappush(lane.waiting, waiter)
        self._dispatch()
        reserved, turn, started = await waiter.reserved, Turn(), time.monotonic()
        try:
            yield turn
        finally:
            self.budget.settle(reserved, turn.cost)
            lane.usual_seconds += _RECENCY * (time.monotonic() - started - lane.usual_seconds)
            lane.in_flight -= 1
            self._free += 1
            # Later, so that the caller can first pause or stop the model over what it learnt.
            loop.call_soon(self._dispatch)

    @asynccontextmanager
    async def waiting_on(self, role: Role, *, is_call: bool = True) -> AsyncIterator[None]:
        """Around a request, which `drop_requests` can then end with StoppedError."""
        lane, clock = self._lane(role), asyncio.get_running_loop().time
        started, deadline = clock(), asyncio.timeout(None)
        try:
            async with deadline:
                self._requests[deadline] = lane, started
                yield
        except TimeoutError as error:
            if not deadline.expired():
                raise
            raise StoppedError from error
        finally:
            del self._requests[deadline]
        if is_call:
            lane.slowest_reply = max(lane.slowest_reply, clock() - started)

    def drop_requests(self, *, only_hung: bool) -> None:
        """Gives up the requests in flight. A healthy one is paid for, and may be waited for."""
        now = asyncio.get_running_loop().time()
        for deadline, (lane, started) in self._requests.items():
            overdue = max(now + _SECONDS_OF_GRACE, started + _OVERDUE * lane.slowest_reply)
            when = overdue if only_hung else now
            if not deadline.expired() and when < (deadline.when() or math.inf):
                deadline.reschedule(when)

    def quickness(self, role: Role) -> float:
        """From 0 for the slowest model, towards 1 for one that answers at once."""
        slowest = max(lane.usual_seconds for lane in self._lanes.values())
        return 1 - self._lane(role).usual_seconds / slowest if slowest else 0

    def trust(self, role: Role) -> None:
        self._lane(role).trusted = True

    async def rest(self, role: Role, seconds: float) -> None:
        """Sleeps, unless the model is stopped meanwhile."""
        lane = self._lane(role)
        lane.resting += 1
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(lane.stopped.wait(), seconds)
        finally:
            lane.resting -= 1

    def pause(self, role: Role, seconds: float) -> None:
        lane = self._lane(role)
        lane.opens_at = max(lane.opens_at, time.monotonic() + seconds)

    def stop(self, reason: str, role: Role | None = None) -> None:
        """Starts no more calls, to one model or to all. Those in flight go on: they are paid."""
        alone = role is not None and not self._needs_every_model
        lanes = [self._lane(role)] if role and alone else self._lanes.values()
        running = [lane for lane in lanes if not lane.stopped.is_set()]
        if running or role:  # A fault of a model matters even to a run that has stopped.
            self.hold_back(reason, about=role)
        for lane in running:
            lane.stopped.set()
            while lane.waiting:
                if not (reserved := lane.waiting.pop().reserved).cancelled():
                    reserved.set_exception(StoppedError())

    def hold_back(self, reason: str, about: Role | None = None) -> None:
        """Notes why the run ends early, once for each model. Calls that wait are still made."""
        subject = _lane_key(about) if about else reason
        if subject not in self._stopped_over:
            self._stopped_over.add(subject)
            self.stop_reasons.append(reason)

    def _lane(self, role: Role) -> _Lane:
        return self._lanes[_lane_key(role)]

    def _dispatch(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        while self._free:
            on_trial = self._needs_every_model and any(
                lane.is_on_trial for lane in self._lanes.values()
            )
            lanes = [
                lane
                for lane in self._lanes.values()
                if lane.waiting and lane.in_flight < lane.max_in_flight
                if not (on_trial and lane.trusted and self._head_start <= 0)
            ]
            now = time.monotonic()
            if not (ready := [lane for lane in lanes if lane.opens_at <= now]):
                if lanes:
                    delay = min(lane.opens_at for lane in lanes) - now
                    self._alarm = asyncio.get_running_loop().call_later(delay, self._dispatch)
                return
            # A model's first call goes before all others, since it may show that the rest is moot.
            lane = min(ready, key=lambda it: (it.trusted or it.in_flight > 0, it.waiting[0]))
            most_cost = lane.waiting[0].most_cost
            if self.budget.must_wait(most_cost):
                return
            if refusal := self.budget.refusal(most_cost):
                self.stop(refusal)
                return
            if not (reserved := heapq.heappop(lane.waiting).reserved).cancelled():
                reserved.set_result(self.budget.reserve(most_cost))
                self._head_start -= on_trial and lane.trusted
                lane.in_flight += 1
                lane.opens_at = now + lane.seconds_apart
                self._free -= 1


def _lane_key(role: Role) -> object:
    return role.base_url, role.settings.model, role.key_variable
