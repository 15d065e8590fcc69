"""Imports started from a page."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path, PureWindowsPath

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.archives import is_clutter
from vvb_core.formats.text import decoding_as
from vvb_core.importing.discovery import Inputs, discover
from vvb_core.importing.importer import import_files, import_inputs
from vvb_core.importing.layout import Layout
from vvb_core.importing.paths import absolute, explained_system_errors
from vvb_core.importing.proposing import Choices
from vvb_core.importing.summary import ImportSummary
from vvb_core.jobs.job import Job, JobState
from vvb_core.store.files import write_whole
from vvb_core.store.workspace import Workspace


class ImportRequest(msgspec.Struct, frozen=True):
    paths: tuple[str, ...]
    """Those on the server. The job adds what was uploaded."""
    evaluation: str | None = None
    link: bool = False
    simulated: bool = False
    dry_run: bool = True
    judge: str | None = None
    layout: Layout = Layout()
    baseline: str | None = None
    replace: bool = False
    encoding: str | None = None


class Draft(msgspec.Struct, frozen=True):
    """What the page's selectors hold. It is kept with the job, so that no reload loses it."""

    choices: Choices | None = None
    baseline: str | None = None
    encoding: str | None = None


ImportState = JobState[ImportRequest, ImportSummary]


class ImportJob(Job[ImportRequest, ImportSummary]):
    kind = "import"
    state_type = ImportState
    if_interrupted = "The import was interrupted. It adds everything or nothing, so start it again."

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

    @property
    def inputs_file(self) -> Path:
        """What the last run found in the paths. It is there once they have been searched."""
        return self.folder / "inputs.json"

    @classmethod
    def preview(
        cls,
        workspace: Workspace,
        request: ImportRequest,
        uploads: Iterable[tuple[str, bytes]] = (),
        *,
        keep: Collection[str] = (),
    ) -> "ImportJob":
        """Starts a dry run of the request's paths, these uploads, and earlier ones in `keep`."""
        files: dict[tuple[str, ...], bytes] = {}
        for name, data in uploads:
            parts = _upload_parts(name)
            if files.setdefault(parts, data) != data:
                raise InputError(
                    f"Two uploads are named {name!r:.80}. Upload their folder instead."
                )
        if not (files or keep or request.paths):
            raise InputError("Give a path, or choose files to upload.")
        if (files or keep) and request.link:
            raise InputError("Uploaded images cannot be linked. Give a path, or copy them in.")
        job = cls.latest(workspace) or cls.create(workspace)
        if job.exists() and job.state().is_active:
            return job
        earlier = job.paths(job.read().request) if job.exists() else None
        with explained_system_errors():
            job._keep_uploads(files, keep)
        if earlier != job.paths(request) or request.judge != job.read().request.judge or files:
            job.save_draft(Draft())
        job.start(request)
        return job

    def commit(self, request: ImportRequest) -> None:
        """Imports for real, unless another tab or an earlier click has cancelled or done it."""
        if self.exists() and not self.is_imported():
            self.start(msgspec.structs.replace(request, dry_run=False))

    def is_imported(self) -> bool:
        return (state := self.read()).summary is not None and not state.request.dry_run

    def uploaded(self) -> list[str]:
        """The names of the uploaded files and folders."""
        return sorted(path.name for path in self.uploads.glob("*"))

    def paths(self, request: ImportRequest) -> list[Path]:
        return [*map(absolute, request.paths), *(self.uploads / name for name in self.uploaded())]

    def inputs(self) -> Inputs:
        return msgspec.json.decode(
            self.inputs_file.read_bytes(), type=Inputs, dec_hook=lambda _, text: Path(text)
        )

    def draft(self) -> Draft:
        try:
            return msgspec.json.decode((self.folder / "draft.json").read_bytes(), type=Draft)
        except (FileNotFoundError, msgspec.DecodeError):
            return Draft()

    def save_draft(self, draft: Draft) -> None:
        if draft != self.draft() and self.folder.exists():
            write_whole(self.folder / "draft.json", msgspec.json.encode(draft))

    def work(self, request: ImportRequest) -> ImportSummary:
        self.report_step("Looking at the files", 0, 1)
        self.inputs_file.unlink(missing_ok=True)
        shutil.rmtree(self.folder / "unpacked", ignore_errors=True)
        with decoding_as(request.encoding), explained_system_errors():
            summary = self._import_judge(request) if request.judge else self._import(request)
        if not request.dry_run:
            for folder in (self.uploads, self.folder / "unpacked"):
                shutil.rmtree(folder, ignore_errors=True)
        return summary

    def _import(self, request: ImportRequest) -> ImportSummary:
        # Zip files stay unpacked in the job's folder, where the page's preview reads them.
        inputs = discover(self.paths(request), self.folder / "unpacked", self.report_step)
        write_whole(self.inputs_file, msgspec.json.encode(inputs, enc_hook=str))
        return import_inputs(
            self.workspace,
            inputs,
            evaluation=request.evaluation,
            layout=request.layout,
            baseline=request.baseline,
            link=request.link,
            simulated=request.simulated,
            replace=request.replace,
            dry_run=request.dry_run,
            progress=self.report_step,
        )

    def _import_judge(self, request: ImportRequest) -> ImportSummary:
        return import_files(
            self.workspace,
            self.paths(request),
            evaluation=request.evaluation,
            judge=request.judge,
            layout=request.layout,
            simulated=request.simulated,
            replace=request.replace,
            dry_run=request.dry_run,
        )

    def _keep_uploads(self, files: dict[tuple[str, ...], bytes], keep: Collection[str]) -> None:
        renewed = {parts[0] for parts in files}
        for name in self.uploaded():
            if name in renewed or name not in keep:
                path = self.uploads / name
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        for parts, data in files.items():
            if not any(map(is_clutter, parts)):
                write_whole(self.uploads.joinpath(*parts), data)


def _upload_parts(name: str) -> tuple[str, ...]:
    """An uploaded folder's files keep their paths. One that leads elsewhere keeps only its name."""
    path = PureWindowsPath(name)  # Which takes either kind of slash.
    if path.name in ("", ".."):
        raise InputError(f"The upload {name!r:.80} has no name. Rename it.")
    stays_inside = not path.anchor and ".." not in path.parts and ":" not in name
    return path.parts if stays_inside else (path.name.rpartition(":")[2] or "upload",)
