"""Imports started from a page. They run in a subprocess: a large parse would stall reviewers."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from vvb_core.errors import InputError
from vvb_core.importing.importer import ImportSummary
from vvb_core.store.files import write_whole
from vvb_core.store.settings import new_key
from vvb_core.store.workspace import Workspace

_SECONDS_TO_START = 60


class ImportRequest(msgspec.Struct, frozen=True):
    paths: tuple[str, ...]
    evaluation: str | None = None
    link: bool = False
    simulated: bool = False
    dry_run: bool = True


class JobState(msgspec.Struct, frozen=True):
    request: ImportRequest
    phase: Literal["starting", "running", "done", "failed"] = "starting"
    step: str = "Starting"
    fraction: float = 0
    summary: ImportSummary | None = None
    error: str | None = None

    @property
    def is_active(self) -> bool:
        return self.phase in ("starting", "running")


class ImportJob:
    """A folder that holds the state, and any uploads. It outlives the tab and the server."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.uploads = folder / "uploads"
        self.lock = FileLock(folder / "worker.lock")
        self._state_file = folder / "state.json"

    @classmethod
    def preview(
        cls, workspace: Workspace, request: ImportRequest, uploads: Iterable[tuple[str, bytes]] = ()
    ) -> "ImportJob":
        """Starts a dry run of the request's paths and these uploaded files."""
        job = cls(workspace.folder / "jobs" / f"import-{new_key()}")
        job.folder.mkdir(parents=True)
        try:
            uploaded = [str(job._keep_upload(name, data)) for name, data in uploads]
            if not (uploaded or request.paths):
                raise InputError("Give a path, or choose files to upload.")
            if uploaded and request.link:
                raise InputError("Uploaded images cannot be linked. Give a path, or copy them in.")
        except InputError:
            job.discard()
            raise
        job._start(msgspec.structs.replace(request, paths=(*request.paths, *uploaded)))
        return job

    @classmethod
    def latest(cls, workspace: Workspace) -> "ImportJob | None":
        states = (workspace.folder / "jobs").glob("import-*/state.json")
        newest = max(states, key=lambda path: path.stat().st_mtime_ns, default=None)
        return cls(newest.parent) if newest else None

    def commit(self) -> None:
        """Does for real what was previewed, unless another tab has cancelled or done it."""
        if self._state_file.exists() and (state := self.read()).summary and state.request.dry_run:
            self._start(msgspec.structs.replace(state.request, dry_run=False))

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def state(self) -> JobState:
        """As stored, unless the worker has died: then a failure."""
        if not self.read().is_active or self._worker_is_alive():
            return self.read()
        if not (state := self.read()).is_active:  # It finished just now.
            return state
        error = "The import was interrupted. It adds everything or nothing, so start it again."
        return msgspec.structs.replace(state, phase="failed", error=error)

    def read(self) -> JobState:
        return msgspec.json.decode(self._state_file.read_bytes(), type=JobState)

    def write(self, state: JobState) -> None:
        write_whole(self._state_file, msgspec.json.encode(state))

    def _worker_is_alive(self) -> bool:
        if self.read().phase == "starting":
            return time.time() - self._state_file.stat().st_mtime < _SECONDS_TO_START
        try:
            with self.lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _keep_upload(self, name: str, data: bytes) -> Path:
        base_name = PureWindowsPath(name).name  # Drops folders, whichever way they are written.
        if base_name in ("", "..") or (self.uploads / base_name).exists():
            raise InputError(f"The upload {name!r:.80} needs a name of its own. Zip the files.")
        write_whole(self.uploads / base_name, data)
        return self.uploads / base_name

    def _start(self, request: ImportRequest) -> None:
        self.write(JobState(request))
        with (self.folder / "worker.log").open("wb") as log:
            subprocess.Popen(
                [sys.executable, "-P", "-m", "vvb_core.jobs.import_worker", str(self.folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=os.name == "posix",
            )
