"""Imports started from a page."""

import shutil
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

import msgspec

from vvb_core.errors import InputError
from vvb_core.importing.importer import ImportSummary, import_files
from vvb_core.jobs.job import Job, JobState
from vvb_core.store.files import write_whole
from vvb_core.store.workspace import Workspace


class ImportRequest(msgspec.Struct, frozen=True):
    paths: tuple[str, ...]
    evaluation: str | None = None
    link: bool = False
    simulated: bool = False
    dry_run: bool = True


ImportState = JobState[ImportRequest, ImportSummary]


class ImportJob(Job[ImportRequest, ImportSummary]):
    kind = "import"
    state_type = ImportState
    if_interrupted = "The import was interrupted. It adds everything or nothing, so start it again."

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

    @classmethod
    def preview(
        cls, workspace: Workspace, request: ImportRequest, uploads: Iterable[tuple[str, bytes]] = ()
    ) -> "ImportJob":
        """Starts a dry run of the request's paths and these uploaded files."""
        job = cls.create(workspace)
        try:
            uploaded = [str(job._keep_upload(name, data)) for name, data in uploads]
            if not (uploaded or request.paths):
                raise InputError("Give a path, or choose files to upload.")
            if uploaded and request.link:
                raise InputError("Uploaded images cannot be linked. Give a path, or copy them in.")
        except InputError:
            job.discard()
            raise
        job.start(msgspec.structs.replace(request, paths=(*request.paths, *uploaded)))
        return job

    def commit(self) -> None:
        """Does for real what was previewed, unless another tab has cancelled or done it."""
        if self.exists() and (state := self.read()).summary and state.request.dry_run:
            self.start(msgspec.structs.replace(state.request, dry_run=False))

    def work(self, request: ImportRequest) -> ImportSummary:
        self.report_step("Looking at the files", 0, 1)
        summary = import_files(
            self.workspace,
            request.paths,
            evaluation=request.evaluation,
            link=request.link,
            simulated=request.simulated,
            dry_run=request.dry_run,
            progress=self.report_step,
        )
        if not request.dry_run:
            shutil.rmtree(self.uploads, ignore_errors=True)
        return summary

    def _keep_upload(self, name: str, data: bytes) -> Path:
        base_name = PureWindowsPath(name).name  # Drops folders, whichever way they are written.
        if base_name in ("", "..") or (self.uploads / base_name).exists():
            raise InputError(f"The upload {name!r:.80} needs a name of its own. Zip the files.")
        write_whole(self.uploads / base_name, data)
        return self.uploads / base_name
