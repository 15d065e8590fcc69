"""Getting a valid answer to a call: from the journal if it is there, else from the model."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from msgspec import structs

from vvb_core.errors import InputError
from vvb_core.formats.text import Notify
from vvb_core.providers import chat
from vvb_core.providers.budget import Budget
from vvb_core.providers.calls import CHARACTERS_A_TOKEN, Call, History, recall
from vvb_core.providers.failures import PASSING, STOPS_THE_MODEL, CallError, StoppedError
from vvb_core.providers.group_commit import GroupCommit
from vvb_core.providers.roles import Role, Usage
from vvb_core.providers.scheduler import Scheduler, Turn
from vvb_core.providers.tally import Tally
from vvb_core.providers.transport import Transport
from vvb_core.store.calls import CallJournal, ReplyRecord, StoredReply

T = TypeVar("T")

ATTEMPTS = 10
FIRST_BACKOFF_SECONDS = 0.25
MOST_FAILURES_IN_A_ROW = 25
_LONGEST_BACKOFF_SECONDS = 8
# So that ten attempts outlast a limit that is counted by the minute.
_RATE_LIMIT_PATIENCE = 3
_LONGEST_PAUSE_SECONDS = 900
_FEEDBACK = (
    "\n\nAn earlier reply to this request was not accepted: {}\n"
    "Answer again in full, with one JSON object that follows every rule above."
)


def check_ready(roles: Sequence[Role], budget: Budget) -> None:
    """Raises InputError over what would otherwise end a run halfway."""
    for role in roles:
        role.api_key()
        if budget.max_cost is not None and role.settings.prices is None:
            raise InputError(
                f"A cap on cost needs prices, and {role.name} has none. Add "
                '"prices": {"input": ..., "output": ...} to it, in dollars a million tokens.'
            )


class Caller:
    def __init__(
        self,
        journal: CallJournal,
        scheduler: Scheduler,
        tally: Tally,
        notify: Notify,
        *,
        retries: int,
        retry_failed: bool = False,
        attempts: int = ATTEMPTS,
    ) -> None:
        self._journal = journal
        self._scheduler = scheduler
        self._tally = tally
        self._notify = notify
        self._retries = retries
        self._retry_failed = retry_failed
        self._attempts = attempts
        self._transport = Transport()
        self._disk = GroupCommit(journal)
        self._dialects: dict[str, chat.Dialect] = {}
        self._failures_in_a_row: Counter[str] = Counter()

    async def aclose(self) -> None:
        await self._transport.aclose()
        self._disk.close()

    def dialect(self, role: Role) -> chat.Dialect:
        return self._dialects.setdefault(role.name, chat.Dialect.of(role))

    async def ask(self, call: Call[T], rank: float = 0) -> T:
        """Raises CallError if the call has failed, and StoppedError if it could not be made."""
        try:
            return await self._answer(call, rank)
        except CallError as failure:
            self._tally.dropped(1)
            self._tally.failures.add(call.role.name, call.subject, failure)
            raise

    async def _answer(self, call: Call[T], rank: float) -> T:
        history = recall(self._journal, call, self._notify)
        if history.answer is not None:
            self._tally.reused()
            return history.answer
        if history.failure:
            if not self._retry_failed:
                raise history.failure
            await self._disk.write(lambda: self._journal.start_anew(call.key))
            history = History()
        image_url = await call.picture.data_url() if call.picture else None
        try:
            while history.answer is None:
                fault = history.last_fault
                if fault and (fault.cause != "invalid_reply" or history.faults > self._retries):
                    raise fault
                feedback = _FEEDBACK.format(fault.message) if fault else ""
                history.add(call, await self._fetch(call, rank, feedback, image_url), self._notify)
        except CallError as failure:
            await self._give_up(call, failure)
            raise
        self._failures_in_a_row[call.role.name] = 0
        self._tally.made()
        return history.answer

    async def _fetch(
        self, call: Call[T], rank: float, feedback: str, image_url: str | None
    ) -> StoredReply:
        """One stored reply, through any passing failures."""
        role, failed = call.role, 0
        while True:
            try:
                async with self._scheduler.turn(role, rank, call.most_cost) as turn:
                    dialect = self.dialect(role)
                    return await self._attempt(call, dialect, feedback, image_url, turn)
            except CallError as failure:
                if plainer := dialect.after(failure):
                    if self.dialect(role) == dialect:  # Else another call has learnt it already.
                        self._dialects[role.name] = plainer
                    continue
                failed += 1
                if failure.cause in STOPS_THE_MODEL or (
                    failure.cause == "unreachable" and failed >= self._attempts
                ):
                    self._scheduler.stop(f"Stopped {role.name}. {failure}", role)
                    raise StoppedError from failure
                if failure.wait:
                    self._scheduler.pause(role, min(failure.wait, _LONGEST_PAUSE_SECONDS))
                if failure.cause not in PASSING or failed >= self._attempts:
                    raise
                await self._scheduler.rest(role, _backoff(failed, failure))

    async def _attempt(
        self, call: Call[T], dialect: chat.Dialect, feedback: str, image_url: str | None, turn: Turn
    ) -> StoredReply:
        role = call.role
        prompt = (*call.prompt, dialect.schema_in_words(call.schema), feedback)
        body = chat.request_body(role, dialect, "".join(prompt), call.schema, image_url)
        try:
            reply = chat.read_completion(await self._transport.post(role, chat.PATH, body))
        except CallError as failure:
            if failure.cause not in ("timeout", "broken_reply"):
                turn.cost = (failure.usage and role.cost(failure.usage)) or 0
            raise
        guessed = Usage(call.input_tokens, 0, len(reply.content) // CHARACTERS_A_TOKEN)
        cost = role.cost(reply.usage or guessed)
        turn.cost = cost or 0
        tokens = structs.astuple(reply.usage) if reply.usage else (None, None, None)
        record = ReplyRecord(
            *(call.key, role.name, role.sha256, call.stage, call.subject),
            call.picture.sha256 if call.picture else None,
            *(reply.model, dialect.response_format, reply.content, reply.finish_reason),
            *(tokens[0], tokens[1], tokens[2], cost),
        )
        # Within the turn, so that a crash can lose no more replies than there are workers.
        try:
            await self._disk.write(lambda: self._journal.add_reply(record, prompt))
        except Exception:
            self._scheduler.stop("Replies cannot be stored.")  # Before the turn passes on.
            raise
        return StoredReply(reply.content, reply.finish_reason)

    async def _give_up(self, call: Call[T], failure: CallError) -> None:
        role = call.role
        # A refusal is about one image, and says nothing of the next.
        self._failures_in_a_row[role.name] += failure.cause != "refusal"
        if self._failures_in_a_row[role.name] >= MOST_FAILURES_IN_A_ROW:
            reason = f"after {MOST_FAILURES_IN_A_ROW} failed calls in a row. {failure}"
            self._scheduler.stop(f"Stopped {role.name} {reason}", role)
        cause, message = failure.cause, failure.message
        await self._disk.write(lambda: self._journal.add_failure(call.key, cause, message))


def _backoff(failed: int, failure: CallError) -> float:
    longest = min(FIRST_BACKOFF_SECONDS * 2.0 ** (failed - 1), _LONGEST_BACKOFF_SECONDS)
    if failure.cause == "rate_limit" and failure.wait is None:
        longest *= _RATE_LIMIT_PATIENCE
    return random.uniform(longest / 2, longest)
