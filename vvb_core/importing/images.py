"""Checking image files, and copying them into the workspace."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from vvb_core.benchmark.samples import Sample
from vvb_core.errors import InputError
from vvb_core.progress import Progress, tracked
from vvb_core.store.images import ImageStore, content_hash, read_image_file
from vvb_core.store.pixels import UnreadableImageError, checked_size
from vvb_core.store.samples import image_sizes
from vvb_core.store.workspace import Workspace

T = TypeVar("T")

# Each thread may hold one decoded image of up to 100 megapixels.
_THREADS = 4


@dataclass(frozen=True)
class ImageFile:
    origin: str
    sample: Sample
    path: Path


@dataclass(frozen=True)
class CheckedImage:
    file: ImageFile
    sha256: str
    width: int
    height: int


def check_images(
    files: Sequence[ImageFile], progress: Progress, workspace: Workspace
) -> tuple[list[CheckedImage], list[tuple[ImageFile, str]]]:
    """The images that decode to their last pixel, and a sentence for each that does not."""
    if not files:
        return [], []
    # Those imported before are only hashed, which makes resuming a large evaluation quick.
    with workspace.results.read() as connection:
        check = partial(_check, image_sizes(connection))
    outcomes = list(_in_parallel(check, files, "Checking images", progress))
    return (
        [each for each in outcomes if isinstance(each, CheckedImage)],
        [(file, why) for file, why in zip(files, outcomes, strict=True) if isinstance(why, str)],
    )


def _check(known: Mapping[str, tuple[int, int]], file: ImageFile) -> CheckedImage | str:
    try:
        data = read_image_file(file.path)
        sha256 = content_hash(data)
        return CheckedImage(file, sha256, *(known.get(sha256) or checked_size(data)))
    except UnreadableImageError as error:
        where = "" if file.origin == file.path.name else f" ({file.origin})"
        return f"The image {file.path.name} {error}{where}."


def copy_images(images: Sequence[CheckedImage], store: ImageStore, progress: Progress) -> None:
    def copy(image: CheckedImage) -> None:
        try:
            same = store.add(read_image_file(image.file.path)) == image.sha256
        except UnreadableImageError:
            same = False
        if not same:
            raise InputError(f"{image.file.path} changed during the import. Import it again.")

    list(_in_parallel(copy, images, "Copying images", progress))


def _in_parallel(
    work: Callable[[T], object], items: Sequence[T], step: str, progress: Progress
) -> Iterator[object]:
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from tracked(pool.map(work, items), len(items), step, progress)
