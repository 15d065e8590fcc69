"""A paper's section, as a download."""

from collections.abc import Sequence

from vvb_core.reports.browser import has_browser
from vvb_core.reports.files import ReportFile
from vvb_core.reports.paper.files import paper_files, zipped
from vvb_core.reports.paper.results import paper_results
from vvb_core.web.context import current


def paper_download(*, study: str | None, judges: Sequence[str] = ()) -> list[ReportFile]:
    """For `offer_files`. With no study, the section has only the judges' scores.

    Empty while presenting, because its totals count hidden images, and where no browser can draw.
    """
    if current().read_only or not has_browser():
        return []
    workspace = current().workspace

    def content() -> bytes:
        results = paper_results(workspace, study=study, judges=judges, without_study=not study)
        return zipped(paper_files(results))

    return [ReportFile("paper.zip", "A paper's section (LaTeX)", content)]
