"""The subprocess of a job: `python -m vvb_core.jobs.worker MODULE:CLASS JOB_FOLDER`."""

import os
import sys
from pathlib import Path
from pkgutil import resolve_name

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)  # Reviewers' answers come first.
    resolve_name(sys.argv[1])(Path(sys.argv[2])).run()
