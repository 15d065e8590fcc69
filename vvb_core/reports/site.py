"""The presentation as a folder that opens in a browser, with no server and no network."""

import re
from dataclasses import dataclass
from pathlib import Path

from vvb_core.analysis.choices import chosen_analysis
from vvb_core.charts.chart import plotly_script
from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.reports.presentation.steps import DECK_SCRIPTS, DECK_STYLES, deck_html
from vvb_core.reports.presentation.story import presentation_steps
from vvb_core.reports.templating import joined, render
from vvb_core.store.files import write_whole
from vvb_core.store.images import ImageRef, Size
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace

_GENERATOR = "vvb export site"
_IMAGE_NAME = re.compile(r"[0-9a-f]{64}-\w+\.webp")


@dataclass(frozen=True)
class Site:
    index: Path
    steps: int
    images: int
    source: str
    problems: list[str]
    """Steps and images that could not be shown. The site labels each of them."""


def export_site(
    workspace: Workspace,
    folder: Path,
    evaluation: str | None = None,
    *,
    published: bool = False,
    progress: Progress = no_progress,
) -> Site:
    """Into an empty folder, or over an earlier export."""
    if published and evaluation:
        raise InputError("Give --published or --evaluation, not both.")
    query = {"evaluation": evaluation or "", "published": str(int(published))}
    _require_ours(folder)
    wanted: dict[str, tuple[str, Size]] = {}

    def image_url(sha256: str, size: Size) -> str:
        name = f"{sha256}-{size}.webp"
        wanted[name] = sha256, size
        return f"images/{name}"

    steps = presentation_steps(workspace, query, image_url)
    page = render("site.html", generator=_GENERATOR, title=steps[0].title, deck=deck_html(steps))
    # The page goes first: it marks the folder as ours, should the export be cut short.
    write_whole(folder / "index.html", page.encode())
    write_whole(folder / "site.css", joined(*DECK_STYLES, "site.css").encode())
    write_whole(folder / "site.js", joined(*DECK_SCRIPTS, "site.js").encode())
    write_whole(folder / "plotly.min.js", plotly_script().read_bytes())
    unreadable = _write_images(workspace, folder / "images", wanted, progress)
    return Site(
        folder / "index.html",
        len(steps),
        len({sha256 for sha256, _ in wanted.values()} - set(unreadable)),
        chosen_analysis(workspace, query).source.label,
        [
            *(f"Step {n}: {step.problem}" for n, step in enumerate(steps, 1) if step.problem),
            *(f"The image {sha256[:12]} {fault}." for sha256, fault in unreadable.items()),
        ],
    )


def _require_ours(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    index = folder / "index.html"
    if not (index.is_file() and f'content="{_GENERATOR}"'.encode() in index.read_bytes()):
        raise InputError(
            f"{folder} is neither empty nor an earlier export of the site. Name a new folder."
        )


def _write_images(
    workspace: Workspace, folder: Path, wanted: dict[str, tuple[str, Size]], progress: Progress
) -> dict[str, str]:
    """Returns what is wrong with each image that could not be written."""
    for earlier in folder.glob("*.webp"):
        if _IMAGE_NAME.fullmatch(earlier.name) and earlier.name not in wanted:
            earlier.unlink()
    with workspace.results.read() as connection:
        images = {sha256: find_image(connection, sha256) for sha256, _ in wanted.values()}
    unreadable = {}
    for name, (sha256, size) in tracked(wanted.items(), len(wanted), "Images", progress):
        try:
            image = images[sha256] or ImageRef(sha256)
            write_whole(folder / name, workspace.images.rendition(image, size))
        except UnreadableImageError as error:
            unreadable[sha256] = str(error)
    return unreadable
