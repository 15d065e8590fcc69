"""Checking that image files can be read to their last pixel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from vvb_core.benchmark.samples import Sample
from vvb_core.progress import Progress, tracked
from vvb_core.store.images import content_hash, read_image_file
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.samples import image_sizes
from vvb_core.store.workspace import Workspace

T = TypeVar("T")
R = TypeVar("R")

# Each thread may hold one decoded image of up to 100 megapixels.
_THREADS = 4


@dataclass(frozen=True)
class ImageFile:
    origin: str
    sample: Sample
    path: Path
    prompt: str | None = None
    """As a table gives it. One that is written in the file is read later."""


@dataclass(frozen=True)
class CheckedFile:
    origin: str
    path: Path
    sha256: str
    width: int
    height: int


@dataclass(frozen=True)
class CheckedImage(CheckedFile):
    file: ImageFile


def check_images(
    files: Sequence[ImageFile], progress: Progress, workspace: Workspace
) -> tuple[list[CheckedImage], list[tuple[ImageFile, str]]]:
    """The samples' images that can be used, and a sentence for each that cannot."""
    named = [(file.origin, file.path) for file in files]
    outcomes = list(zip(files, check_files(named, progress, workspace), strict=True))
    return (
        [CheckedImage(**vars(it), file=file) for file, it in outcomes if not isinstance(it, str)],
        [(file, why) for file, why in outcomes if isinstance(why, str)],
    )


def check_files(
    files: Sequence[tuple[str, Path]], progress: Progress, workspace: Workspace
) -> list[CheckedFile | str]:
    """For each origin and path, the image if it decodes to its last pixel, else a sentence."""
    if not files:
        return []
    # Those imported before are only hashed, which makes resuming a large evaluation quick.
    with workspace.results.read() as connection:
        check = partial(_check, image_sizes(connection))
    return list(in_parallel(check, files, "Checking images", progress))


def _check(known: Mapping[str, tuple[int, int]], file: tuple[str, Path]) -> CheckedFile | str:
    origin, path = file
    try:
        data = read_image_file(path)
        sha256 = content_hash(data)
        width, height = known.get(sha256) or checked_size(data)
        return CheckedFile(origin=origin, path=path, sha256=sha256, width=width, height=height)
    except UnreadableImageError as error:
        where = "" if origin == path.name else f" ({origin})"
        return f"The image {path.name} {error}{where}."


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], step: str, progress: Progress
) -> Iterator[R]:
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from tracked(pool.map(work, items), len(items), step, progress)
