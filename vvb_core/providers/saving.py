"""A run's rows on their way to the results, in batches."""

import asyncio
import time
from collections.abc import Callable, Iterable

from vvb_core.errors import WorkspaceError
from vvb_core.formats.text import Notify
from vvb_core.store.changes import Changes
from vvb_core.store.results import Connection
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

SECONDS_BETWEEN_BATCHES = 3
# Pages cannot read while a batch is written, so a large store is written to less often.
_REST_FOR_EACH_SECOND_OF_WRITING = 8


class Saver:
    def __init__(
        self, workspace: Workspace, apply: Callable[[Connection, Changes], None], notify: Notify
    ) -> None:
        self._workspace = workspace
        self._apply = apply
        self._notify = notify
        self._open: Changes | None = None
        self._closed: Changes | None = None

    def add(self, rows: Iterable[Row]) -> None:
        if listed := list(rows):
            self._open = self._open or Changes()
            self._open.add(listed)

    async def keep_saving(self, finished: asyncio.Event) -> None:
        """Until `finished`, and once more then."""
        rest: float = SECONDS_BETWEEN_BATCHES
        while not finished.is_set():
            try:
                await asyncio.wait_for(finished.wait(), rest)
            except TimeoutError:
                started = time.monotonic()
                try:
                    await self._save()
                except WorkspaceError as error:
                    self._notify(f"{error} The run goes on, and its results are saved later.")
                writing = time.monotonic() - started
                rest = max(SECONDS_BETWEEN_BATCHES, _REST_FOR_EACH_SECOND_OF_WRITING * writing)
        while self._open or self._closed:
            await self._save()

    async def _save(self) -> None:
        if self._closed is None:
            self._closed, self._open = self._open, None
        if self._closed:
            await asyncio.to_thread(self._write, self._closed)
            self._closed = None

    def _write(self, batch: Changes) -> None:
        with self._workspace.results.write() as connection:
            self._apply(connection, batch)
        batch.close()
