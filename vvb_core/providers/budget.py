"""Caps on one run's calls and spend. They are checked before a call, not after it."""

import math
from typing import Self, TypeVar

from msgspec import Struct, structs

from vvb_core.errors import InputError
from vvb_core.wording import counted, dollars

N = TypeVar("N", int, float)


class Limits(Struct, frozen=True):
    """What the user allows one run."""

    max_calls: int | None = None
    max_cost: float | None = None
    retry_failed: bool = False
    only_failed: bool = False
    """With `retry_failed`: no call but those that failed, and those that waited for them."""
    anew: bool = False
    """Whether to pay again for what a role of the same name has answered in other settings."""
    estimated_calls: int | None = None
    """The count that the user was shown. No more are begun, repeated attempts aside."""

    def capped_at(self, *, max_calls: int | None, max_cost: float | None) -> Self:
        """With further caps. Of two caps, the lower holds."""
        return structs.replace(
            self,
            max_calls=_lower(self.max_calls, max_calls),
            max_cost=_lower(self.max_cost, max_cost),
        )

    @property
    def is_capped(self) -> bool:
        return self.max_calls is not None or self.max_cost is not None

    def check(self) -> None:
        if self.max_cost is not None and not 0 <= self.max_cost < math.inf:
            raise InputError(f"The cap on cost is {self.max_cost}. Give an amount of 0 or more.")

    def sentence(self) -> str:
        caps = [] if self.max_calls is None else [counted(self.max_calls, "call")]
        caps += [] if self.max_cost is None else [dollars(self.max_cost)]
        return f"Each run stops at {' or '.join(caps)}." if caps else "No cap on calls or cost."


class Budget:
    def __init__(self, max_calls: int | None = None, max_cost: float | None = None) -> None:
        self.max_calls = max_calls
        self.max_cost = max_cost
        self.calls = 0
        """Every request sent, whatever came of it."""
        self.cost = 0.0
        self._set_aside = 0.0
        self._in_flight = 0
        self._priced = 0
        self._dearest = 0.0

    def must_wait(self, most: float) -> bool:
        """Whether calls in flight have to settle before one that may cost `most` is decided."""
        if self.max_cost is None or not self._in_flight:
            return False
        # Slowly at first, so that a wrong idea of what calls cost is found out on few of them.
        return self._in_flight > self._priced or self._could_overspend(most)

    def refusal(self, most: float) -> str | None:
        if self.max_calls is not None and self.calls >= self.max_calls:
            return f"Reached the cap of {counted(self.max_calls, 'call')}."
        if self.max_cost is not None and self._could_overspend(most):
            return (
                f"Reached the cap of {dollars(self.max_cost)}: the next call could cost "
                f"{dollars(max(most, self._dearest))}."
            )
        return None

    def reserve(self, most: float) -> float:
        reserved = max(most, self._dearest)
        self.calls += 1
        self._in_flight += 1
        self._set_aside += reserved
        return reserved

    def settle(self, reserved: float, cost: float | None) -> None:
        """A cost of None is unknown: the call may have been billed, so its reserve stays."""
        self._in_flight -= 1
        if cost is not None:
            self._set_aside -= reserved
            self.cost += cost
            self._priced += cost > 0 or not reserved
            self._dearest = max(self._dearest, cost)

    def _could_overspend(self, most: float) -> bool:
        worst = self.cost + self._set_aside + max(most, self._dearest)
        return self.max_cost is not None and worst > self.max_cost + 1e-12


def _lower(first: N | None, second: N | None) -> N | None:
    return min((cap for cap in (first, second) if cap is not None), default=None)
