"""The presentation as a folder that opens in a browser, with no server and no network."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

from vvb_core.analysis.choices import chosen_analysis
from vvb_core.analysis.query import Query
from vvb_core.charts.chart import plotly_script
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.reports.presentation.steps import DECK_SCRIPTS, DECK_STYLES, deck_html
from vvb_core.reports.presentation.story import presentation_steps
from vvb_core.reports.templating import joined, render
from vvb_core.store.exports import Destination
from vvb_core.store.files import write_whole
from vvb_core.store.images import ImageRef, Size
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace

INDEX = "index.html"


@dataclass(frozen=True, kw_only=True)
class Site:
    steps: int
    images: int
    source: str
    problems: list[str]
    """Steps and images that could not be shown. The site labels each of them."""


def export_site(
    workspace: Workspace, query: Query, destination: Destination, progress: Progress = no_progress
) -> Site:
    """Writes the deck of the query's results into a folder, in place of any earlier export."""
    destination.check_folder("site", [INDEX])
    with destination.staged_folder("site", drop_earlier=True) as folder:
        return _build(workspace, query, lambda n, data: write_whole(folder / n, data), progress)


def site_zip(workspace: Workspace, query: Query) -> bytes:
    """The same folder as one file, for a download."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as packed:
        _build(workspace, query, packed.writestr, no_progress)
    return buffer.getvalue()


def _build(
    workspace: Workspace, query: Query, write: Callable[[str, bytes], None], progress: Progress
) -> Site:
    wanted: dict[str, tuple[str, Size]] = {}

    def image_url(sha256: str, size: Size) -> str:
        name = f"images/{sha256}-{size}.webp"
        wanted[name] = sha256, size
        return name

    steps = presentation_steps(workspace, query, image_url)
    write(INDEX, render("site.html", title=steps[0].title, deck=deck_html(steps)).encode())
    write("site.css", joined(*DECK_STYLES, "site.css").encode())
    write("site.js", joined(*DECK_SCRIPTS, "site.js").encode())
    write("plotly.min.js", plotly_script().read_bytes())
    with workspace.results.read() as connection:
        images = {sha256: find_image(connection, sha256) for sha256, _ in wanted.values()}
    unreadable = {}
    for name, (sha256, size) in tracked(wanted.items(), len(wanted), "Images", progress):
        try:
            write(name, workspace.images.rendition(images[sha256] or ImageRef(sha256), size))
        except UnreadableImageError as error:
            unreadable[sha256] = str(error)
    return Site(
        steps=len(steps),
        images=len(images) - len(unreadable),
        source=chosen_analysis(workspace, query, for_audience=True).source.label,
        problems=[
            *(f"Step {n}: {step.problem}" for n, step in enumerate(steps, 1) if step.problem),
            *(f"The image {sha256[:12]} {fault}." for sha256, fault in unreadable.items()),
        ],
    )
