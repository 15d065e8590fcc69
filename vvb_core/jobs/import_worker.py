"""The subprocess of an import job: `python -m vvb_core.jobs.import_worker JOB_FOLDER`."""

import os
import shutil
import sys
import time
from pathlib import Path

from vvb_core.errors import VvbError
from vvb_core.importing.importer import import_files
from vvb_core.jobs.imports import ImportJob, JobState
from vvb_core.store.workspace import Workspace

_SECONDS_BETWEEN_REPORTS = 0.25


def run(job: ImportJob) -> None:
    request = job.read().request
    reported = 0.0

    def progress(step: str, done: int, total: int) -> None:
        nonlocal reported
        if not done or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            job.write(JobState(request, "running", step, done / total))

    progress("Looking at the files", 0, 1)
    try:
        summary = import_files(
            Workspace(job.folder.parent.parent),
            request.paths,
            evaluation=request.evaluation,
            link=request.link,
            simulated=request.simulated,
            dry_run=request.dry_run,
            progress=progress,
        )
    except (VvbError, OSError) as error:
        job.write(JobState(request, "failed", error=str(error)))
        return
    if not request.dry_run:
        shutil.rmtree(job.uploads, ignore_errors=True)
    job.write(JobState(request, "done", summary=summary))


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)  # Reviewers' answers come first.
    started = ImportJob(Path(sys.argv[1]))
    with started.lock:
        run(started)
