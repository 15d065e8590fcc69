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
    opens_at: float = 0
    usual_seconds: float = 0
    waiting: list[_Waiter] = field(default_factory=list)
    stopped: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Turn:
    cost: float | None = None
    """To be set by the caller, where it is known."""


class Scheduler:
    def __init__(self, roles: Iterable[Role], workers: int, budget: Budget) -> None:
        self.stop_reasons: list[str] = []
        self.workers = self._free = workers
        self._budget = budget
        self._arrivals = count()
        self._alarm: asyncio.TimerHandle | None = None
        self._lanes: dict[object, _Lane] = {}
        for role in roles:
            lane, limits = self._lanes.setdefault(_lane_key(role), _Lane()), role.settings
            most = 1 if limits.api == "diffusers" else limits.max_in_flight or math.inf
            lane.max_in_flight = min(lane.max_in_flight, most)
            lane.seconds_apart = max(lane.seconds_apart, 60 / (limits.calls_per_minute or math.inf))

    @property
    def all_stopped(self) -> bool:
        return all(lane.stopped.is_set() for lane in self._lanes.values())

    @asynccontextmanager
    async def turn(self, role: Role, rank: float, most_cost: float) -> AsyncIterator[Turn]:
        """Waits until the call may be made, the lowest rank first. Raises StoppedError."""
        lane = self._lanes[_lane_key(role)]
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
            self._budget.settle(reserved, turn.cost)
            lane.usual_seconds += _RECENCY * (time.monotonic() - started - lane.usual_seconds)
            lane.in_flight -= 1
            self._free += 1
            # Later, so that the caller can first pause or stop the model over what it learnt.
            loop.call_soon(self._dispatch)

    def quickness(self, role: Role) -> float:
        """From 0 for the slowest model, towards 1 for one that answers at once."""
        slowest = max(lane.usual_seconds for lane in self._lanes.values())
        return 1 - self._lanes[_lane_key(role)].usual_seconds / slowest if slowest else 0

    async def rest(self, role: Role, seconds: float) -> None:
        """Sleeps, unless the model is stopped meanwhile."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._lanes[_lane_key(role)].stopped.wait(), seconds)

    def pause(self, role: Role, seconds: float) -> None:
        lane = self._lanes[_lane_key(role)]
        lane.opens_at = max(lane.opens_at, time.monotonic() + seconds)

    def stop(self, reason: str, role: Role | None = None) -> None:
        """Starts no more calls, to one model or to all. Those in flight go on: they are paid."""
        lanes = [self._lanes[_lane_key(role)]] if role else self._lanes.values()
        running = [lane for lane in lanes if not lane.stopped.is_set()]
        if running:
            self.stop_reasons.append(reason)
        for lane in running:
            lane.stopped.set()
            while lane.waiting:
                if not (reserved := lane.waiting.pop().reserved).cancelled():
                    reserved.set_exception(StoppedError())

    def _dispatch(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        while self._free:
            lanes = [
                lane
                for lane in self._lanes.values()
                if lane.waiting and lane.in_flight < lane.max_in_flight
            ]
            now = time.monotonic()
            if not (ready := [lane for lane in lanes if lane.opens_at <= now]):
                if lanes:
                    delay = min(lane.opens_at for lane in lanes) - now
                    self._alarm = asyncio.get_running_loop().call_later(delay, self._dispatch)
                return
            lane = min(ready, key=lambda each: each.waiting[0])
            most_cost = lane.waiting[0].most_cost
            if self._budget.must_wait(most_cost):
                return
            if refusal := self._budget.refusal(most_cost):
                self.stop(refusal)
                return
            if not (reserved := heapq.heappop(lane.waiting).reserved).cancelled():
                reserved.set_result(self._budget.reserve(most_cost))
                lane.in_flight += 1
                lane.opens_at = now + lane.seconds_apart
                self._free -= 1


def _lane_key(role: Role) -> object:
    return role.base_url, role.settings.model, role.settings.api_key_env
