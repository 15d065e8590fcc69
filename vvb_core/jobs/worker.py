"""The subprocess of a job: `python -m vvb_core.jobs.worker JOB_FOLDER`."""

import os
import sys
from pathlib import Path

from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.jobs.imports import ImportJob

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)  # Reviewers' answers come first.
    folder = Path(sys.argv[1])
    for kind in (ImportJob, EvaluationJob):
        if folder.name.startswith(f"{kind.kind}-"):
            kind(folder).run()
