"""How far a run of calls has come, for progress bars and summaries."""

import time
from collections import deque
from datetime import timedelta

from msgspec import Struct, structs

from vvb_core.providers.budget import Budget
from vvb_core.providers.failures import CAUSES, CallError, Cause
from vvb_core.wording import counted, dollars

_CALLS_IN_THE_RATE = 500
_FEWEST_CALLS_FOR_A_RATE = 3


class FailureGroup(Struct, frozen=True):
    cause: Cause
    role: str
    calls: int
    first_subject: str
    first_message: str

    def row(self) -> tuple[str, ...]:
        example = f"{self.first_subject}: {self.first_message}"
        return CAUSES[self.cause], self.role, f"{self.calls:,}", example


FAILURE_HEADER = ("Cause", "Role", "Calls", "For example")


class Failures:
    """By cause and role, so that their number takes no memory."""

    def __init__(self) -> None:
        self._groups: dict[tuple[Cause, str], FailureGroup] = {}

    def add(self, role: str, subject: str, error: CallError) -> None:
        first = FailureGroup(
            cause=error.cause,
            role=role,
            calls=0,
            first_subject=subject,
            first_message=error.message,
        )
        group = self._groups.get((error.cause, role), first)
        self._groups[error.cause, role] = structs.replace(group, calls=group.calls + 1)

    def groups(self) -> tuple[FailureGroup, ...]:
        return tuple(sorted(self._groups.values(), key=lambda each: (-each.calls, each.role)))


class CallProgress(Struct, frozen=True):
    planned: int
    done: int
    """Answered, failed, or dropped because a call that they depend on failed."""
    reused: int
    """Answered from stored replies."""
    sent: int
    """Requests in this run, with every repeated attempt."""
    cost: float | None
    """Of this run. None if the cost of any reply is unknown."""
    per_minute: float | None
    seconds_left: float | None
    failures: tuple[FailureGroup, ...]
    settled: int = 0
    """Calls that this run paid for and saw to their end, with an answer or a failure."""
    retrying: int = 0
    """Calls whose last attempt failed, and that are being tried again."""
    last_error: str | None = None
    """The latest error among those."""

    @property
    def failed(self) -> int:
        return sum(group.calls for group in self.failures)

    def figures(self) -> dict[str, str]:
        left = self.seconds_left
        return {
            "Calls a minute": "–" if self.per_minute is None else f"{self.per_minute:,.0f}",
            "Time left": "–" if left is None else str(timedelta(seconds=round(left))),
            "Spent": "no prices" if self.cost is None else dollars(self.cost),
            "Failed": f"{self.failed:,}",
        } | ({"Retrying": f"{self.retrying:,}"} if self.retrying else {})

    def sentence(self) -> str:
        spent = "" if self.cost is None else f" for {dollars(self.cost)}"
        reused = counted(self.reused, "stored reply", "stored replies")
        return f"Made {counted(self.sent, 'call')}{spent}, and reused {reused}."


class Tally:
    def __init__(self, budget: Budget, *, priced: bool) -> None:
        self.spend_is_known = True
        self.settled = 0
        self._failures = Failures()
        self._budget = budget
        self._priced = priced
        self._planned = self._done = self._reused = 0
        self._retrying: dict[str, str] = {}
        self._times = deque([time.monotonic()], maxlen=_CALLS_IN_THE_RATE)

    def plan(self, calls: int) -> None:
        self._planned += calls

    def made(self) -> None:
        self._done += 1
        self._times.append(time.monotonic())

    def reused(self) -> None:
        self._done += 1
        self._reused += 1

    def failed(self, role: str, subject: str, failure: CallError) -> None:
        self._done += 1
        self._failures.add(role, subject, failure)

    def dropped(self, calls: int) -> None:
        """For planned calls that will not be made, because one that they wait for has failed."""
        self._done += calls

    def trying_again(self, call: str, role: str, fault: CallError) -> None:
        self._retrying.pop(call, None)  # So that the latest comes last.
        self._retrying[call] = f"{role}: {fault}"

    def not_trying_again(self, call: str) -> None:
        self._retrying.pop(call, None)

    def progress(self) -> CallProgress:
        calls, seconds = len(self._times) - 1, time.monotonic() - self._times[0]
        rate = calls / seconds if calls >= _FEWEST_CALLS_FOR_A_RATE and seconds else None
        planned = max(self._planned, self._done)  # A loop may take more rounds than were planned.
        # Without prices, the spend is still known where providers name their own figure.
        has_cost = self.spend_is_known and (self._priced or self._budget.cost > 0)
        return CallProgress(
            planned=planned,
            done=self._done,
            reused=self._reused,
            sent=self._budget.calls,
            cost=self._budget.cost if has_cost else None,
            per_minute=rate and rate * 60,
            seconds_left=rate and (planned - self._done) / rate,
            failures=self._failures.groups(),
            settled=self.settled,
            retrying=len(self._retrying),
            last_error=next(reversed(self._retrying.values()), None),
        )
