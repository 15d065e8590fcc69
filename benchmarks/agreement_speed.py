"""How long a study's full report takes, from its database to every table, in a warm process.

python -m benchmarks.agreement_speed

Exits 1 if the report of up to 100 images takes a second or more.
"""

import statistics
import sys
import tempfile
import time

from benchmarks.agreement_study import random_study
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.reports.agreement.document import study_document
from vvb_core.reports.agreement.files import report_files
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design

RUNS = 5
STUDIES = (
    (Design(seed=1, images=20, reviewers=5, depth="all"), 100),
    (Design(seed=1, images=100, reviewers=5, depth="all"), 100),
    (Design(seed=1, images=2000, reviewers=50, per_image=5, depth="all"), 960),
)


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def full_report(workspace):
    report = study_report(workspace, "study")
    study_document(report)
    return report


def measure(design, scenarios):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        random_study(workspace, "study", design, scenarios=scenarios)
        seconds = [timed(lambda: full_report(workspace))[0] for _ in range(RUNS)]
        report = full_report(workspace)
        exports, _ = timed(lambda: [file.content() for file in report_files(report)])
        workspace.studies.close()
    print(
        f"{design.images:,} images x {design.reviewers} reviewers, {report.about.answers:,} "
        f"answers: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s "
        f"of {RUNS}; every export a further {exports:.2f} s"
    )
    return design.images <= 100 and statistics.median(seconds) >= 1


if __name__ == "__main__":
    too_slow = [measure(*study) for study in STUDIES]
    sys.exit(int(any(too_slow)))
