"""One method on one sample: propose, pool, verify. No stage waits for another sample's."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from vvb_core.benchmark.evidence import Assessment, Reply
from vvb_core.benchmark.methods import Method
from vvb_core.evaluation.banks import BlindBank, pool
from vvb_core.evaluation.panel import Panel
from vvb_core.formats.run_folder import reviewed_candidates, verifier_reply
from vvb_core.providers.caller import Caller
from vvb_core.providers.calls import Call, Picture
from vvb_core.providers.failures import CallError, StoppedError
from vvb_core.providers.roles import Role
from vvb_core.providers.tally import Tally
from vvb_core.store.pending import PendingSample

T = TypeVar("T")


class Assessor:
    def __init__(
        self, panel: Panel, caller: Caller, tally: Tally, lag: Callable[[Role], float]
    ) -> None:
        """`lag` is by how many samples a role's verifications give way to proposals."""
        self._panel = panel
        self._caller = caller
        self._tally = tally
        self._lag = lag
        self._shared: tuple[str, asyncio.Task[BlindBank | str]] | None = None

    async def assess(
        self, method: Method, sample: PendingSample, picture: Picture, place: int
    ) -> Assessment:
        """Samples must be begun in order of sentence. Raises StoppedError if it cannot finish."""
        verifiers = self._panel.verifiers
        bank = await self._bank(method, sample, picture, place)
        if isinstance(bank, str):
            self._tally.dropped(len(verifiers))
            return Assessment(tuple(Reply(name, None, error=bank) for name in verifiers))
        calls = self._panel.verifications(method, sample, picture, bank)
        answers, failures = await self._ask_all(calls, lambda role: place + self._lag(role))
        replies = tuple(
            verifier_reply(name, answers[name])
            if name in answers
            else Reply(name, None, error=str(failures[name]))
            for name in verifiers
        )
        return Assessment(replies, reviewed_candidates(bank.bank, answers, sample.sample_id))

    def _bank(
        self, method: Method, sample: PendingSample, picture: Picture, place: int
    ) -> asyncio.Task[BlindBank | str]:
        if method == "sae" and self._shared and self._shared[0] == sample.sentence:
            return self._shared[1]
        task = asyncio.create_task(self._pool(method, sample, picture, place))
        if method == "sae":
            self._shared = sample.sentence, task
        return task

    async def _pool(
        self, method: Method, sample: PendingSample, picture: Picture, place: int
    ) -> BlindBank | str:
        """The bank, or why there is none."""
        calls = self._panel.proposals(method, sample, picture)
        answers, failures = await self._ask_all(calls, lambda role: place)
        for role, failure in failures.items():
            return f"Not asked, because the proposer {role} failed. {failure}"
        return pool(method, answers)

    async def _ask_all(
        self, calls: Sequence[Call[T]], rank: Callable[[Role], float]
    ) -> tuple[dict[str, T], dict[str, CallError]]:
        # Each runs to its end whatever befalls the others: a cancelled call is still billed.
        outcomes = await asyncio.gather(
            *(self._caller.ask(call, rank(call.role)) for call in calls), return_exceptions=True
        )
        errors = [each for each in outcomes if isinstance(each, BaseException)]
        if others := [each for each in errors if not isinstance(each, CallError)]:
            # A stop must not hide the error that caused it.
            raise min(others, key=lambda error: isinstance(error, StoppedError))
        answers, failures = {}, {}
        for call, outcome in zip(calls, outcomes, strict=True):
            if isinstance(outcome, CallError):
                failures[call.role.name] = outcome
            elif not isinstance(outcome, BaseException):
                answers[call.role.name] = outcome
        return answers, failures
