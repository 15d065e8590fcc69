"""Writes to the journal, off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from vvb_core.store.calls import CallJournal


class GroupCommit:
    """What arrives during one flush shares the next, so a slow disk does not cap the call rate."""

    def __init__(self, journal: CallJournal) -> None:
        self._journal = journal
        self._waiting: list[Callable[[], None]] = []
        self._next: asyncio.Task[None] | None = None
        self._flushing = asyncio.Lock()
        # Its own, so that a reply never queues behind images that are being decoded.
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._thread.shutdown()

    async def write(self, change: Callable[[], None]) -> None:
        """Returns once the change is on the disk."""
        self._waiting.append(change)
        self._next = self._next or asyncio.create_task(self._flush())
        await asyncio.shield(self._next)

    async def _flush(self) -> None:
        async with self._flushing:
            changes, self._waiting, self._next = self._waiting, [], None
            await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, changes)

    def _commit(self, changes: list[Callable[[], None]]) -> None:
        with self._journal.transaction():
            for change in changes:
                change()
