"""Finished assessments on their way to the results, in batches."""

import asyncio
import time
from datetime import UTC, datetime

from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.errors import WorkspaceError
from vvb_core.evaluation.plan import Plan
from vvb_core.formats.text import Notify
from vvb_core.store.changes import Changes
from vvb_core.store.rows import EvaluationRow, assessment_rows

SOURCE = "vvb evaluate"
SECONDS_BETWEEN_BATCHES = 3
# Pages cannot read while a batch is written, so a large store is written to less often.
_REST_FOR_EACH_SECOND_OF_WRITING = 8


class Saver:
    def __init__(self, plan: Plan, notify: Notify) -> None:
        self._plan = plan
        self._notify = notify
        self._open: Changes | None = None
        self._closed: Changes | None = None

    def add(self, sample_id: str, method: Method, assessment: Assessment) -> None:
        name, panel = self._plan.name, self._plan.panel
        if self._open is None:
            # With the votes, so that a run that never gets any leaves no empty evaluation.
            now = datetime.now(UTC).replace(tzinfo=None).isoformat()
            row = EvaluationRow(
                SOURCE, name, panel.verifiers, SOURCE, now, panel.proposers, None, panel.settings
            )
            self._open = Changes()
            self._open.add([row])
        self._open.add(assessment_rows(SOURCE, name, sample_id, method, assessment))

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
                    self._notify(f"{error} The run goes on, and its votes are saved later.")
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
        with self._plan.workspace.results.write() as connection:
            batch.apply(connection)
        batch.close()
