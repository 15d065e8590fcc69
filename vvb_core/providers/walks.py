"""A walk: the calls that one result needs, each round given the answers to those before.

A walk is a generator. It makes no call and stores nothing, so the same code can be followed by a
run, which asks the models, and by an estimate, which asks only the journal.
"""

from collections.abc import Callable, Generator, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from vvb_core.providers.calls import Call
from vvb_core.providers.failures import CallError

T = TypeVar("T")

_USUAL_REPLY_TOKENS = 500


@dataclass(frozen=True, kw_only=True)
class Round:
    """Calls that can be made at once."""

    calls: Sequence[Call[Any]]
    stand_in: object = None
    """What an estimate takes for an answer that it lacks. None if no call waits for this round."""
    reply_tokens: int = _USUAL_REPLY_TOKENS
    """A guess at the length of each reply."""
    tokens_from_answers: int = 0
    """A guess at how much longer each prompt is with real answers in it than with stand-ins."""
    shared_as: Hashable = None
    """Neighbouring walks that give the same name here have the same round, and make it once."""
    gives_way: bool = False
    """Whether the earlier rounds of later items go first, which shortens the end of a run."""


@dataclass(frozen=True)
class Computation:
    """Slow local work between two rounds. A run does it in a thread, and an estimate skips it."""

    work: Callable[[], object]
    stand_in: object = None


Walk = Generator[Round | Computation, Any, T]


def ask_all(calls: Sequence[Call[T]], **about: Any) -> Walk[list[T | CallError]]:
    """Answers and failures, in the order of the calls. `about` are the other fields of a Round."""
    outcomes: list[T | CallError] = yield Round(calls=calls, **about)
    return outcomes


def ask(call: Call[T], **about: Any) -> Walk[T]:
    """The answer. Raises CallError, which ends the walk with no result unless it is caught."""
    (outcome,) = yield from ask_all([call], **about)
    if isinstance(outcome, CallError):
        raise outcome
    return outcome


def compute(work: Callable[[], T], stand_in: object = None) -> Walk[T]:
    result: T = yield Computation(work, stand_in)
    return result


def planned_rounds(walk: Walk[object]) -> list[Round]:
    """Its rounds if every call is answered at once, whatever the journal holds."""
    rounds: list[Round] = []
    outcome: object = None
    while step := advance(walk, outcome):
        outcome = step.stand_in
        if isinstance(step, Round):
            rounds.append(step)
            outcome = [step.stand_in] * len(step.calls)
        if step.stand_in is None:
            break
    return rounds


def advance(walk: Walk[object], outcome: object) -> Round | Computation | None:
    """The next step, for whoever needs no result. None at the walk's end."""
    try:
        return walk.send(outcome)
    except (StopIteration, CallError):
        return None
