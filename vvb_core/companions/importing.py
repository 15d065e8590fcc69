"""The last step of a companion's import: rows and images go in together, or not at all."""

from collections.abc import Iterable, Sequence

from vvb_core.importing.images import CheckedFile, copy_images
from vvb_core.progress import Progress, no_progress
from vvb_core.store.changes import Changes, TableChange
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace


def commit_import(
    workspace: Workspace,
    rows: Iterable[Row],
    images: Sequence[CheckedFile] = (),
    *,
    link: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> list[TableChange]:
    """Raises InputError, and leaves no file behind, if a row conflicts with what is stored."""
    with Changes() as changes:
        changes.add(rows)
        changes.add(_image_row(image, link) for image in images)
        copied = () if link else images
        if dry_run or copied:
            with workspace.results.read() as connection:
                expected = changes.preview(connection)
            if dry_run:
                return expected
        copy_images(copied, workspace.images, progress)
        with workspace.results.write() as connection:
            return changes.apply(connection)


def _image_row(image: CheckedFile, link: bool) -> ImageRow:
    linked_path = str(image.path.resolve()) if link else None
    return ImageRow(image.origin, image.sha256, image.width, image.height, linked_path)
