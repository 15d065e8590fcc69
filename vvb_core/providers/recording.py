"""Writing replies and failures to the journal, off the event loop, and noting what they cost."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from vvb_core.formats.text import Notify
from vvb_core.providers.calls import Call
from vvb_core.providers.failures import CallError
from vvb_core.providers.roles import Role
from vvb_core.providers.scheduler import Scheduler
from vvb_core.providers.tally import Tally
from vvb_core.providers.wires.base import Completion
from vvb_core.store.calls import CallJournal, ReplyRecord, StoredReply

# The writing thread must win the interpreter back after each statement, while a worker waits for
# it. At the usual 5 ms, that wait is longer than the flush.
_SECONDS_BETWEEN_THREAD_SWITCHES = 0.0002


class Recorder:
    """What arrives during one flush shares the next, so a slow disk does not cap the call rate."""

    def __init__(
        self, journal: CallJournal, scheduler: Scheduler, tally: Tally, notify: Notify
    ) -> None:
        self._journal = journal
        self._scheduler = scheduler
        self._tally = tally
        self._notify = notify
        self._waiting: list[Callable[[], None]] = []
        self._next: asyncio.Task[None] | None = None
        self._flushing = asyncio.Lock()
        # Its own, so that a reply never queues behind images that are being decoded.
        self._thread = ThreadPoolExecutor(1)
        self._usual_switching = sys.getswitchinterval()
        sys.setswitchinterval(_SECONDS_BETWEEN_THREAD_SWITCHES)

    def close(self) -> None:
        if self._usual_switching > _SECONDS_BETWEEN_THREAD_SWITCHES:  # Else another run has set it.
            sys.setswitchinterval(self._usual_switching)
        self._thread.shutdown()

    def charge(self, role: Role, cost: float | None) -> float:
        """What a reply adds to the run's spend. An unknown cost ends a run with a cap on cost."""
        if cost is None:
            self._tally.spend_is_known = False
            if self._scheduler.budget.max_cost is not None:
                self._scheduler.stop(f"The cap on cost cannot be kept. {role.prices_advice}")
            elif role.prices:
                self._notify(f"The spend is not known. {role.prices_advice}")
        return cost or 0

    async def add_reply(
        self, call: Call[Any], reply: Completion, cost: float | None
    ) -> StoredReply:
        usage = reply.usage
        record = ReplyRecord(
            call=call.key,
            role=call.role.name,
            role_sha256=call.role.sha256,
            stage=call.stage,
            subject=call.subject,
            image_sha256=call.picture_hashes,
            model=reply.model,
            response_format=reply.response_format,
            content=reply.content,
            finish_reason=reply.finish_reason,
            input_tokens=usage.input if usage else None,
            cached_tokens=usage.cached if usage else None,
            cache_write_tokens=usage.cache_write if usage else None,
            image_input_tokens=usage.image_input if usage else None,
            output_tokens=usage.output if usage else None,
            image_output_tokens=usage.image_output if usage else None,
            billed=usage.billed if usage else None,
            cost=cost,
        )
        await self._write(lambda: self._journal.add_reply(record, reply.prompt))
        return StoredReply(content=reply.content, finish_reason=reply.finish_reason)

    async def add_failure(self, call: Call[Any], failure: CallError) -> None:
        cause, message = failure.cause, failure.message
        await self._write(lambda: self._journal.add_failure(call.key, cause, message))

    async def start_anew(self, call: Call[Any]) -> None:
        await self._write(lambda: self._journal.start_anew(call.key))

    @contextmanager
    def storing(self) -> Iterator[None]:
        """Around whatever keeps a reply: if that fails, nothing more is bought."""
        try:
            yield
        except Exception:
            self._scheduler.stop("Replies cannot be stored.")  # Before the turn passes on.
            raise

    async def _write(self, change: Callable[[], None]) -> None:
        """Returns once the change is on the disk."""
        self._waiting.append(change)
        self._next = self._next or asyncio.create_task(self._flush())
        with self.storing():
            await asyncio.shield(self._next)

    async def _flush(self) -> None:
        async with self._flushing:
            changes, self._waiting, self._next = self._waiting, [], None
            await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, changes)

    def _commit(self, changes: list[Callable[[], None]]) -> None:
        with self._journal.transaction():
            for change in changes:
                change()
