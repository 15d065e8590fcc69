"""Making a request until it gets a reply, and giving up a model that gives none."""

import random
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from vvb_core.providers.calls import Call
from vvb_core.providers.failures import PASSING, STOPS_THE_MODEL, CallError, StoppedError
from vvb_core.providers.prices import Usage
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler, Turn
from vvb_core.providers.tally import Tally

T = TypeVar("T")

ATTEMPTS = 10
FIRST_BACKOFF_SECONDS = 0.25
_LONGEST_BACKOFF_SECONDS = 8
# So that ten attempts outlast a limit that is counted by the minute.
_RATE_LIMIT_PATIENCE = 3
_LONGEST_PAUSE_SECONDS = 900
_LIMITS_THAT_PAUSE = 3
_MOST_FAILURES_IN_A_ROW = 25
_MOST_FIRST_REJECTIONS = 5


class Attempts:
    def __init__(self, scheduler: Scheduler, tally: Tally, most: int = ATTEMPTS) -> None:
        self.most = most
        self._scheduler = scheduler
        self._tally = tally
        self._replies: Counter[str] = Counter()
        self._limited_in_a_row: Counter[str] = Counter()
        self._failures_in_a_row: Counter[tuple[str, str | None]] = Counter()
        """By role and stage, and by role alone."""
        self._has_answered: set[tuple[str, str]] = set()

    async def make(
        self, call: Call[Any], rank: float, attempt: Callable[[Turn], Awaitable[T | None]]
    ) -> T:
        """Tries through passing failures. An attempt that gives None is made again at once.

        Raises CallError if this call has failed, and StoppedError if its model was stopped.
        """
        role, failed, replies_before = call.role, 0, 0
        while True:
            try:
                async with self._scheduler.turn(role, rank, call.most_cost) as turn:
                    try:
                        reply = await attempt(turn)
                    except CallError as failure:
                        if turn.cost is None:
                            turn.cost = _cost_of(role, failure)
                        raise
                    if reply is not None:
                        self._replies[role.name] += 1
                        self._limited_in_a_row[role.name] = 0
                        self._scheduler.trust(role)
                        return reply
            except CallError as failure:
                replies_before = replies_before if failed else self._replies[role.name]
                failed += 1
                silent = failed >= self.most and self._replies[role.name] == replies_before
                if failure.cause in STOPS_THE_MODEL or (silent and self._is_down(role, failure)):
                    self._scheduler.stop(
                        f"Stopped {role.name}. {failure}{_hint(role, failure)}", role
                    )
                    raise StoppedError from failure
                wait = self.backoff(failed, failure)
                if failure.cause == "rate_limit":
                    self._scheduler.trust(role)  # The key and the model are good.
                    self._limited_in_a_row[role.name] += 1
                if failure.wait or self._limited_in_a_row[role.name] >= _LIMITS_THAT_PAUSE:
                    # The whole model waits, since its other calls would fare no better.
                    self._scheduler.pause(role, min(failure.wait or wait, _LONGEST_PAUSE_SECONDS))
                if failure.cause not in PASSING or failed >= self.most:
                    raise
                self._tally.trying_again(call.key, role.name, failure)
                await self._scheduler.rest(role, wait)

    def answered(self, call: Call[Any]) -> None:
        self._has_answered.add((call.role.name, call.stage))
        for stage in (call.stage, None):
            self._failures_in_a_row[call.role.name, stage] = 0

    def given_up(self, call: Call[Any], failure: CallError, *, failed_before: bool) -> None:
        """Stops a model that fails call after call, even if only at one stage."""
        if failure.cause == "refusal":  # It is about one image, and says nothing of the next.
            return
        role, place = call.role, (call.role.name, call.stage)
        in_a_row = self._failures_in_a_row
        in_a_row.update([place, (role.name, None)])
        untried = place not in self._has_answered and not failed_before
        quick = untried and failure.cause == "rejected"
        most = _MOST_FIRST_REJECTIONS if quick else _MOST_FAILURES_IN_A_ROW
        if in_a_row[place] >= most or in_a_row[role.name, None] >= _MOST_FAILURES_IN_A_ROW:
            count = max(in_a_row[place], in_a_row[role.name, None])
            reason = f"Stopped {role.name} after {count} failed calls in a row. {failure}"
            self._scheduler.stop(reason, role)

    @staticmethod
    def backoff(failed: int, failure: CallError) -> float:
        """Seconds to wait after that many failed attempts."""
        longest = min(FIRST_BACKOFF_SECONDS * 2.0 ** (failed - 1), _LONGEST_BACKOFF_SECONDS)
        if failure.cause == "rate_limit" and failure.wait is None:
            longest *= _RATE_LIMIT_PATIENCE
        return random.uniform(longest / 2, longest)

    def _is_down(self, role: Role, failure: CallError) -> bool:
        """Whether the model is at fault and not the call, when none got a reply for a while."""
        never_replied = not self._replies[role.name]
        return failure.cause in ("unreachable", "rate_limit") or (
            never_replied and failure.cause in ("server_error", "timeout")
        )


def _cost_of(role: Role, failure: CallError) -> float | None:
    """None if it is unknown, since the provider may have done the work."""
    if failure.cause in ("timeout", "broken_reply", "too_large"):
        return None
    return role.cost(failure.usage or Usage()) or 0


def _hint(role: Role, failure: CallError) -> str:
    if failure.cause == "key" and role.key_variable is None:
        return " No key was sent. Name the variable that holds it in the role's `api_key_env`."
    return ""
