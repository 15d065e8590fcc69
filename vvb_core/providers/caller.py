"""Getting a valid answer to a call: from the journal if it is there, else from the model."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from vvb_core.errors import InputError
from vvb_core.extras import require_extra
from vvb_core.formats.text import Notify
from vvb_core.providers import chat, gemini_images, openai_images
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import (
    CHARACTERS_A_TOKEN,
    Call,
    Drawn,
    History,
    ImageCall,
    JsonCall,
    recall,
)
from vvb_core.providers.deliveries import Delivery, Inbox
from vvb_core.providers.failures import PASSING, STOPS_THE_MODEL, CallError, StoppedError
from vvb_core.providers.group_commit import GroupCommit
from vvb_core.providers.pipelines import Pipelines
from vvb_core.providers.roles import Role, Usage
from vvb_core.providers.scheduler import Scheduler, Turn
from vvb_core.providers.tally import Tally
from vvb_core.providers.transport import Transport
from vvb_core.store.calls import CallJournal, ReplyRecord, StoredReply
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.workspace import Workspace

T = TypeVar("T")

ATTEMPTS = 10
FIRST_BACKOFF_SECONDS = 0.25
MOST_FAILURES_IN_A_ROW = 25
_LONGEST_BACKOFF_SECONDS = 8
# So that ten attempts outlast a limit that is counted by the minute.
_RATE_LIMIT_PATIENCE = 3
_LONGEST_PAUSE_SECONDS = 900
_ASKED_AGAIN = ("invalid_reply", "no_image")
_FEEDBACK = (
    "\n\nAn earlier reply to this request was not accepted: {}\n"
    "Answer again in full, with one JSON object that follows every rule above."
)


def check_ready(roles: Sequence[Role], limits: Limits) -> None:
    """Raises over what would otherwise end a run halfway."""
    limits.check()
    for role in roles:
        role.api_key()
        if role.settings.api == "diffusers":
            require_extra("diffusers", f"The local pipeline of {role.name}")
        if limits.max_cost is not None and role.prices is None:
            raise InputError(
                f"A cap on cost needs prices, and {role.name} has none. Add {role.prices_form}."
            )


class Caller:
    def __init__(
        self,
        workspace: Workspace,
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
        self._images = workspace.images
        self._inbox = Inbox(workspace.folder)
        self._transport = Transport()
        self._pipelines = Pipelines()
        self._disk = GroupCommit(journal)
        self._dialects: dict[str, chat.Dialect] = {}
        self._failures_in_a_row: Counter[str] = Counter()
        self._under_way: dict[str, asyncio.Event] = {}

    async def aclose(self) -> None:
        await self._transport.aclose()
        self._pipelines.close()
        self._disk.close()

    def dialect(self, role: Role) -> chat.Dialect:
        return self._dialects.setdefault(role.name, chat.Dialect.of(role))

    async def ask(self, call: Call[T], rank: float = 0) -> T:
        """Raises CallError if the call has failed, and StoppedError if it could not be made."""
        while twin := self._under_way.get(call.key):
            await twin.wait()
        self._under_way[call.key] = asyncio.Event()
        try:
            return await self._answer(call, rank)
        except CallError as failure:
            self._tally.dropped(1)
            self._tally.failures.add(call.role.name, call.subject, failure)
            raise
        finally:
            self._under_way.pop(call.key).set()

    async def _answer(self, call: Call[T], rank: float) -> T:
        history = recall(self._journal, self._images, call, self._notify)
        if history.answer is not None:
            if isinstance(call, ImageCall):
                self._inbox.discard(call.key)
            self._tally.reused()
            return history.answer
        if history.failure:
            if not self._retry_failed:
                raise history.failure
            await self._disk.write(lambda: self._journal.start_anew(call.key))
            history = History()
        pictures = [await picture.data_url() for picture in call.pictures]
        try:
            while history.answer is None:
                fault = history.last_fault
                if fault and (fault.cause not in _ASKED_AGAIN or history.faults > self._retries):
                    raise fault
                if isinstance(call, ImageCall):
                    reply = await self._draw(call, rank, pictures)
                else:
                    feedback = _FEEDBACK.format(fault.message) if fault else ""
                    attempt = partial(self._chat, call, feedback, pictures)
                    reply = await self._persist(call, rank, attempt)
                history.add(call, reply, self._notify)
        except CallError as failure:
            await self._give_up(call, failure)
            raise
        self._failures_in_a_row[call.role.name] = 0
        self._tally.made()
        return history.answer

    async def _persist(
        self, call: Call[Any], rank: float, attempt: Callable[[Turn], Awaitable[T | None]]
    ) -> T:
        """Through any passing failures. An attempt that gives None is made again at once."""
        role, failed = call.role, 0
        while True:
            try:
                async with self._scheduler.turn(role, rank, call.most_cost) as turn:
                    if (reply := await attempt(turn)) is not None:
                        return reply
            except CallError as failure:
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

    async def _chat(
        self, call: Call[Any], feedback: str, pictures: list[str], turn: Turn
    ) -> StoredReply | None:
        """None if the endpoint wants the request in another form, which is then remembered."""
        role, dialect = call.role, self.dialect(call.role)
        schema = call.schema if isinstance(call, JsonCall) else None
        prompt = (*call.pieces, dialect.schema_in_words(schema), feedback)
        labelled = zip(call.labels, pictures, strict=True)
        body = chat.request_body(role, dialect, "".join(prompt), schema, labelled)
        try:
            document = await self._transport.post(role, chat.PATH, body)
            reply = chat.read_completion(document, may_be_empty=schema is None)
        except CallError as failure:
            turn.cost = _cost_of(role, failure)
            if plainer := dialect.after(failure, with_schema=schema is not None):
                if self.dialect(role) == dialect:  # Else another call has learnt it already.
                    self._dialects[role.name] = plainer
                return None
            if schema is not None or failure.cause != "refusal":
                raise
            reply = chat.Completion(failure.message, "refusal", "", Usage(0, 0, 0))
        guessed = Usage(call.input_tokens, 0, len(reply.content) // CHARACTERS_A_TOKEN)
        cost = role.cost(reply.usage or guessed)
        turn.cost = cost or 0
        form = "text" if schema is None else dialect.response_format
        # Within the turn, so that a crash can lose no more replies than there are workers.
        return await self._record(call, (*prompt, *call.labels), form, reply, cost)

    async def _draw(self, call: ImageCall, rank: float, pictures: list[str]) -> StoredReply:
        if kept := self._inbox.kept(call.key):
            try:
                return await self._unpack(call, kept)
            except CallError:
                if self._inbox.holds(call.key):  # Else its link has expired since.
                    raise
        delivery = await self._persist(call, rank, partial(self._order, call, pictures))
        return await self._unpack(call, delivery)

    async def _order(self, call: ImageCall, pictures: list[str], turn: Turn) -> Delivery:
        role = call.role
        try:
            if role.settings.api == "diffusers":
                delivery = await self._pipelines.draw(call, pictures)
            else:
                api = gemini_images if role.settings.api == "gemini" else openai_images
                delivery = await api.draw(self._transport, call, pictures)
        except CallError as failure:
            turn.cost = _cost_of(role, failure)
            raise
        with self._storing():
            self._inbox.keep(call.key, delivery)
        turn.cost = role.cost(delivery.usage, images=delivery.has_image) or 0
        return delivery

    async def _unpack(self, call: ImageCall, delivery: Delivery) -> StoredReply:
        content, ending = delivery.words, "refusal" if delivery.refused else "no_image"
        if delivery.has_image:
            data = delivery.data or await self._download(call, delivery.url)
            try:
                size = await asyncio.to_thread(checked_size, data)
            except UnreadableImageError as error:
                content = f"the image that was sent {error}"
            else:
                with self._storing():
                    sha256 = await asyncio.to_thread(self._images.add, data)
                drawn = Drawn(sha256, *size, delivery.revised_prompt)
                content, ending = msgspec.json.encode(drawn).decode(), "image"
        reply = chat.Completion(content, ending, delivery.model, delivery.usage)
        cost = call.role.cost(delivery.usage, images=delivery.has_image)
        stored = await self._record(call, call.pieces, "image", reply, cost)
        self._inbox.discard(call.key)
        return stored

    async def _download(self, call: ImageCall, url: str) -> bytes:
        """The image is paid for, so its link is tried again, and kept while there is hope."""
        failed = 0
        while True:
            try:
                return await self._transport.download(call.role, url)
            except CallError as failure:
                failed += 1
                if failure.cause not in PASSING:
                    self._inbox.discard(call.key)
                if failure.cause not in PASSING or failed >= self._attempts:
                    raise CallError("download", failure.message) from failure
                await asyncio.sleep(_backoff(failed, failure))  # In full, even after a stop.

    async def _record(
        self,
        call: Call[Any],
        prompt: Sequence[str],
        form: str,
        reply: chat.Completion,
        cost: float | None,
    ) -> StoredReply:
        tokens = structs.astuple(reply.usage) if reply.usage else (None, None, None)
        record = ReplyRecord(
            *(call.key, call.role.name, call.role.sha256, call.stage, call.subject),
            *(call.picture_hashes, reply.model, form, reply.content, reply.finish_reason),
            *(tokens[0], tokens[1], tokens[2], cost),
        )
        with self._storing():
            await self._disk.write(lambda: self._journal.add_reply(record, prompt))
        return StoredReply(reply.content, reply.finish_reason)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._scheduler.stop("Replies cannot be stored.")  # Before the turn passes on.
            raise

    async def _give_up(self, call: Call[T], failure: CallError) -> None:
        role = call.role
        # A refusal is about one image, and says nothing of the next.
        self._failures_in_a_row[role.name] += failure.cause != "refusal"
        if self._failures_in_a_row[role.name] >= MOST_FAILURES_IN_A_ROW:
            reason = f"after {MOST_FAILURES_IN_A_ROW} failed calls in a row. {failure}"
            self._scheduler.stop(f"Stopped {role.name} {reason}", role)
        cause, message = failure.cause, failure.message
        await self._disk.write(lambda: self._journal.add_failure(call.key, cause, message))


def _cost_of(role: Role, failure: CallError) -> float | None:
    """None if it is unknown, since the provider may have done the work."""
    if failure.cause in ("timeout", "broken_reply", "too_large"):
        return None
    return role.cost(failure.usage) or 0


def _backoff(failed: int, failure: CallError) -> float:
    longest = min(FIRST_BACKOFF_SECONDS * 2.0 ** (failed - 1), _LONGEST_BACKOFF_SECONDS)
    if failure.cause == "rate_limit" and failure.wait is None:
        longest *= _RATE_LIMIT_PATIENCE
    return random.uniform(longest / 2, longest)
