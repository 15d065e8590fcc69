"""An import from start to end: recognise, read, check against the workspace, commit."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from vvb_core.importing.discovery import discover
from vvb_core.importing.images import CheckedImage, ImageFile, check_images, copy_images
from vvb_core.importing.paths import at_home, explained_system_errors
from vvb_core.importing.staging import Staging
from vvb_core.progress import Progress, no_progress
from vvb_core.store.changes import Changes, TableChange
from vvb_core.store.evaluations import check_name
from vvb_core.store.rows import ImageRow, Row, SampleRow, ScenarioRow
from vvb_core.store.samples import samples_with_images
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


@dataclass(frozen=True)
class ImportSummary:
    recognised: list[str]
    evaluations: list[str]
    changes: list[TableChange]
    notices: list[str]
    unreadable_images: list[str]
    """Their samples are imported without a picture; importing again fills them in."""

    @property
    def changes_anything(self) -> bool:
        return any(change.new or change.updated for change in self.changes)

    def sentence(self, *, dry_run: bool) -> str:
        if not self.changes_anything:
            return "Nothing new: the workspace already holds all of this."
        new = [counted(each.new, each.noun) for each in self.changes if each.new]
        updated = [counted(each.updated, each.noun) for each in self.changes if each.updated]
        verbs = ("Would add", "Would update") if dry_run else ("Added", "Updated")
        parts = zip(verbs, (new, updated), strict=True)
        return " ".join(f"{verb} {', '.join(counts)}." for verb, counts in parts if counts)


def import_files(
    workspace: Workspace,
    paths: Iterable[str | os.PathLike[str]],
    *,
    evaluation: str | None = None,
    link: bool = False,
    simulated: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """Import everything in `paths`, or raise InputError and change nothing."""
    check_name(evaluation)
    with (
        explained_system_errors(),
        tempfile.TemporaryDirectory(prefix="vvb-import-") as temporary,
        Changes() as changes,
    ):
        scratch = Path(temporary).resolve()
        inputs = discover([_absolute(path) for path in paths], scratch, progress)
        staging = Staging(changes, progress, evaluation=evaluation, simulated=simulated)
        staging.read(inputs, workspace)
        files = list(staging.image_files.values())
        images, faults = check_images(files, progress, workspace)
        unreadable = _still_lacking(workspace, faults, images)

        def is_linked(image: CheckedImage) -> bool:
            return link and not image.file.path.is_relative_to(scratch)

        changes.add(row for file in files for row in _sample_rows(file))
        changes.add(row for image in images for row in _image_rows(image, is_linked(image)))
        copied = [image for image in images if not is_linked(image)]
        if link and copied:
            staging.notices.append("Images in a zip file cannot be linked, so they are copied.")

        # Conflicts are looked for first, so that a refused import leaves no files behind.
        if dry_run or copied:
            with workspace.results.read() as connection:
                done = changes.preview(connection)
        if not dry_run:
            copy_images(copied, workspace.images, progress)
            progress("Saving", 0, 1)
            with workspace.results.write() as connection:
                done = changes.apply(connection)
    notices = list(dict.fromkeys(staging.notices))
    return ImportSummary(staging.recognised, staging.evaluations, done, notices, unreadable)


def _still_lacking(
    workspace: Workspace, faults: list[tuple[ImageFile, str]], images: list[CheckedImage]
) -> list[str]:
    """A manifest's path may be another machine's, while the image has come some other way."""
    if not faults:
        return []
    with workspace.results.read() as connection:
        pictured = samples_with_images(connection) | {each.file.sample.sample_id for each in images}
    return [
        why for file, why in faults if file.path.exists() or file.sample.sample_id not in pictured
    ]


def _absolute(path: str | os.PathLike[str]) -> Path:
    # A symbolic link keeps its own name, which may be the sample id.
    given = at_home(path)
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name


def _sample_rows(file: ImageFile) -> Iterator[Row]:
    yield ScenarioRow(file.origin, file.sample.scenario_id)
    yield SampleRow(file.origin, *file.sample)


def _image_rows(image: CheckedImage, linked: bool) -> Iterator[Row]:
    file = image.file
    linked_path = str(file.path.resolve()) if linked else None
    yield SampleRow(file.origin, *file.sample, image.sha256)
    yield ImageRow(file.origin, image.sha256, image.width, image.height, linked_path)
