"""Getting a valid answer to a call: from the journal if it is there, else from the model."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import structs

from vvb_core.errors import InputError
from vvb_core.providers.attempts import ATTEMPTS, Attempts
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import CHARACTERS_A_TOKEN, Call, ImageCall
from vvb_core.providers.drawing import Drawing
from vvb_core.providers.failures import CallError, StoppedError
from vvb_core.providers.history import History, Memory
from vvb_core.providers.prices import Usage
from vvb_core.providers.prompt_gauge import PromptGauge
from vvb_core.providers.recording import Recorder
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler, Turn
from vvb_core.providers.tally import Tally
from vvb_core.providers.transport import Transport, new_client
from vvb_core.providers.wires.base import ChatWire, ImageWire, Wire
from vvb_core.store.calls import PROMPT_DROPPED, StoredReply
from vvb_core.store.workspace import Workspace

T = TypeVar("T")

_FEEDBACK = (
    "\n\nAn earlier reply to this request was not accepted: {}\n"
    "Answer again in full, with one JSON object that follows every rule above."
)


def check_ready(roles: Sequence[Role], limits: Limits) -> None:
    """Raises over what would otherwise end a run halfway. Sends nothing."""
    limits.check()
    for role in roles:
        role.wire.check_ready(role)
        if role.wire.is_hosted:
            role.api_key()
            new_client(role.base_url)
        if limits.max_cost is not None and role.prices is None:
            raise InputError(
                f"A cap on cost needs prices that hold for {role.name}. {role.prices_advice}"
            )


class Caller:
    def __init__(
        self,
        workspace: Workspace,
        memory: Memory,
        scheduler: Scheduler,
        tally: Tally,
        limits: Limits,
        *,
        attempts: int = ATTEMPTS,
    ) -> None:
        self._memory = memory
        self._scheduler = scheduler
        self._tally = tally
        self._limits = limits
        self._transport = Transport()
        self._recorder = Recorder(memory.journal, scheduler, tally, memory.notify)
        self._attempts = Attempts(scheduler, tally, attempts)
        self._drawing = Drawing(workspace, scheduler, self._attempts, self._recorder)
        self._gauge = PromptGauge()
        self._wires: dict[str, Wire] = {}
        self._under_way: dict[str, asyncio.Event] = {}
        self._begun = 0

    async def aclose(self) -> None:
        await self._transport.aclose()
        for wire in self._wires.values():
            wire.close()
        self._recorder.close()

    async def ask(self, call: Call[T], rank: float = 0) -> T:
        """Raises CallError if the call has failed, and StoppedError if it could not be made."""
        while twin := self._under_way.get(call.key):
            await twin.wait()
        self._under_way[call.key] = asyncio.Event()
        try:
            return await self._answer(call, rank)
        except CallError as failure:
            self._tally.failed(call.role.name, call.subject, failure)
            raise
        finally:
            self._tally.not_trying_again(call.key)
            self._under_way.pop(call.key).set()

    async def _answer(self, call: Call[T], rank: float) -> T:
        history = self._memory.recall(call)
        if history.answer is not None:
            if isinstance(call, ImageCall):
                self._drawing.deliveries.discard(call.key)
            else:
                self._gauge.note(call, history.tokens_read)
            self._tally.reused()
            return history.answer
        failed_before = history.failure is not None
        if history.failure and not self._limits.retry_failed:
            raise history.failure
        pictures = [await picture.data_url() for picture in call.pictures]
        is_paid = isinstance(call, ImageCall) and self._drawing.deliveries.holds(call.key)
        if not is_paid:
            self._keep_to_the_estimate()
        if failed_before:
            await self._recorder.start_anew(call)
            history = History(self._memory.retries)
        try:
            answer = await self._from_the_model(call, rank, pictures, history)
        except CallError as failure:
            self._tally.settled += not is_paid
            self._attempts.given_up(call, failure, failed_before=failed_before)
            await self._recorder.add_failure(call, failure)
            raise
        self._tally.settled += not is_paid
        self._attempts.answered(call)
        self._tally.made()
        return answer

    async def _from_the_model(
        self, call: Call[T], rank: float, pictures: list[str], history: History[T]
    ) -> T:
        wire = self._wire(call.role)
        while True:
            if isinstance(wire, ImageWire) and isinstance(call, ImageCall):
                reply = await self._drawing.reply(wire, call, rank, pictures)
            elif isinstance(wire, ChatWire):
                feedback = _FEEDBACK.format(history.objection) if history.objection else ""
                attempt = partial(self._chat, wire, call, pictures, feedback)
                reply = await self._attempts.make(call, rank, attempt)
            else:
                raise TypeError(f"{call.role.name} takes no {type(call).__name__}")
            history.add(call, reply, self._memory.notify)
            if history.answer is not None:
                return history.answer
            if history.failure:
                raise history.failure
            if history.last_fault:
                self._tally.trying_again(call.key, call.role.name, history.last_fault)

    async def _chat(
        self, wire: ChatWire, call: Call[Any], pictures: list[str], feedback: str, turn: Turn
    ) -> StoredReply | None:
        async with self._scheduler.waiting_on(call.role):
            reply = await wire.complete(call, pictures, feedback)
        if reply is None:
            turn.cost = 0
            return None
        guessed = Usage(input=call.input_tokens, output=len(reply.content) // CHARACTERS_A_TOKEN)
        cost = call.role.cost(reply.usage or guessed)
        turn.cost = self._recorder.charge(call.role, cost)
        if dropped := self._gauge.check(call, reply.usage.input if reply.usage else 0):
            reply = structs.replace(reply, finish_reason=PROMPT_DROPPED)
        # Within the turn, so that a crash can lose no more replies than there are workers.
        stored = await self._recorder.add_reply(call, reply, cost)
        if dropped:
            raise dropped
        return stored

    def _keep_to_the_estimate(self) -> None:
        """For work that grew between the last look at it and the start of the run."""
        self._begun += 1
        if (most := self._limits.estimated_calls) is not None and self._begun > most:
            self._scheduler.hold_back("There is more to do than the estimate showed.")
            raise StoppedError

    def _wire(self, role: Role) -> Wire:
        if role.name not in self._wires:
            self._wires[role.name] = role.wire(role, self._transport, self._memory.notify)
        return self._wires[role.name]
