"""A job: a folder with a request and its state, and a subprocess that works on it.

It outlives the tab and the server, and a large parse in it stalls no reviewer.
"""

import os
import shutil
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from vvb_core.errors import VvbError
from vvb_core.providers.tally import CallProgress
from vvb_core.store.files import write_whole
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace

Request = TypeVar("Request")
Summary = TypeVar("Summary")

_SECONDS_TO_START = 60
_SECONDS_BETWEEN_REPORTS = 0.25
_MOST_NOTICES = 50


class JobState(msgspec.Struct, Generic[Request, Summary], frozen=True):
    request: Request
    phase: Literal["starting", "running", "done", "failed"] = "starting"
    step: str = "Starting"
    fraction: float = 0
    calls: CallProgress | None = None
    notices: tuple[str, ...] = ()
    summary: Summary | None = None
    error: str | None = None

    @property
    def is_active(self) -> bool:
        return self.phase in ("starting", "running")


class Job(ABC, Generic[Request, Summary]):
    kind: ClassVar[str]
    state_type: ClassVar[Any]
    if_interrupted: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workspace = Workspace(folder.parent.parent)
        self.lock = FileLock(folder / "worker.lock")
        self._state_file = folder / "state.json"
        self._stop_files = {False: folder / "stop", True: folder / "stop-at-once"}
        self._reported = 0.0

    @abstractmethod
    def work(self, request: Request) -> Summary:
        """Runs in the subprocess."""

    @classmethod
    def create(cls, workspace: Workspace) -> Self:
        job = cls(workspace.folder / "jobs" / f"{cls.kind}-{new_key()}")
        job.folder.mkdir(parents=True)
        return job

    @classmethod
    def latest(cls, workspace: Workspace) -> Self | None:
        states = (workspace.folder / "jobs").glob(f"{cls.kind}-*/state.json")
        newest = max(states, key=lambda path: path.stat().st_mtime_ns, default=None)
        if newest is None:
            return None
        try:
            (job := cls(newest.parent)).read()
        except (msgspec.DecodeError, FileNotFoundError):  # As after a power cut.
            return None
        return job

    def exists(self) -> bool:
        """False once it is discarded, which another tab may have done."""
        return self._state_file.exists()

    def start(self, request: Request) -> None:
        """Does nothing while it is at work, as after a double click or from a second tab."""
        with FileLock(self.folder / "start.lock"):
            if self.exists() and self.state().is_active:
                return
            for stop_file in self._stop_files.values():
                stop_file.unlink(missing_ok=True)
            self.write(JobState(request))
        kind = f"{type(self).__module__}:{type(self).__name__}"
        with (self.folder / "worker.log").open("wb") as log:
            subprocess.Popen(
                [sys.executable, "-P", "-m", "vvb_core.jobs.worker", kind, str(self.folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=os.name == "posix",
            )

    def ask_to_stop(self, *, at_once: bool = False) -> None:
        """With `at_once`, the worker does not wait for anything that is under way."""
        self._stop_files[at_once].touch()

    def is_asked_to_stop(self, *, at_once: bool = False) -> bool:
        return self._stop_files[at_once].exists()

    def discard(self) -> None:
        """Not while it is at work, which would leave a run that no page can stop."""
        if not (self.exists() and self.state().is_active):
            shutil.rmtree(self.folder, ignore_errors=True)

    def state(self) -> JobState[Request, Summary]:
        """As stored, unless the worker has died: then a failure."""
        if not self.read().is_active or self._worker_is_alive():
            return self.read()
        if not (state := self.read()).is_active:  # It finished just now.
            return state
        return msgspec.structs.replace(state, phase="failed", error=self.if_interrupted)

    def read(self) -> JobState[Request, Summary]:
        state: JobState[Request, Summary] = msgspec.json.decode(
            self._state_file.read_bytes(), type=self.state_type
        )
        return state

    def write(self, state: JobState[Request, Summary]) -> None:
        write_whole(self._state_file, msgspec.json.encode(state))

    def run(self) -> None:
        """The whole life of the subprocess."""
        with self.lock:
            self._update(phase="running")
            try:
                self._update(summary=self.work(self.read().request), phase="done")
            except (VvbError, OSError) as error:
                self._update(error=str(error), phase="failed")

    def report_step(self, step: str, done: int, total: int) -> None:
        if not done or self._report_is_due():
            self._update(step=step, fraction=done / total)

    def report_calls(self, calls: CallProgress) -> None:
        if self._report_is_due():
            self._update(step="Calling", fraction=calls.done / (calls.planned or 1), calls=calls)

    def report_notice(self, notice: str) -> None:
        notices = self.read().notices
        if notice not in notices and len(notices) < _MOST_NOTICES:
            self._update(notices=(*notices, notice))

    def _report_is_due(self) -> bool:
        return time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS

    def _update(self, **changes: object) -> None:
        self._reported = time.monotonic()
        self.write(msgspec.structs.replace(self.read(), **changes))

    def _worker_is_alive(self) -> bool:
        if self.read().phase == "starting":
            return time.time() - self._state_file.stat().st_mtime < _SECONDS_TO_START
        try:
            with self.lock.acquire(blocking=False):
                return False
        except Timeout:
            return True
