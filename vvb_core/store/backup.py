"""A workspace as one zip file, taken while it is in use."""

import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from vvb_core.errors import InputError, WorkspaceError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.files import whole_file
from vvb_core.store.integrity import (
    NamedImage,
    Problem,
    damaged_databases,
    databases_in,
    image_problem,
    named_images,
)
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace
from vvb_core.version import __version__
from vvb_core.wording import counted

CONTENTS = "vvb-backup.json"
FORMAT_VERSION = 1


class Contents(msgspec.Struct):
    format_version: int
    product_version: str = ""
    created_at: str = ""
    databases: list[str] = []
    images: int = 0
    linked_left_out: list[str] = []


@dataclass
class Backup:
    databases: list[str]
    images: int = 0
    linked_left_out: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Images that should be in it, and could not be read."""


def back_up(
    workspace: Workspace,
    file: Path,
    *,
    include_linked: bool = False,
    progress: Progress = no_progress,
) -> Backup:
    """`file` appears whole or not at all, and only its owner may read it: it holds every link."""
    databases_in(workspace)
    replaces = _is_earlier_backup(file)
    # Beside the file, which has room for them, where the system's temporary folder may not.
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".vvb-backup-", dir=file.parent) as scratch:
        progress("Copying the databases", 0, 1)
        snapshot = _snapshot(workspace, Path(scratch))
        backup = Backup(databases_in(snapshot))
        images = named_images(snapshot)
        with whole_file(file, durable=True, private=True) as out, zipfile.ZipFile(out, "w") as zip_:
            for name in backup.databases:
                zip_.write(snapshot.folder / name, name, zipfile.ZIP_DEFLATED, compresslevel=1)
            for image in _to_copy(workspace, images, include_linked, backup, progress):
                try:
                    data = workspace.images.read(image)
                except UnreadableImageError as error:
                    backup.problems.append(image_problem(workspace, image, error))
                else:
                    inside = workspace.images.path(image.sha256).relative_to(workspace.folder)
                    zip_.writestr(inside.as_posix(), data)
                    backup.images += 1
            if replaces and backup.problems:
                raise WorkspaceError(
                    f"{counted(len(backup.problems), 'image')} cannot be read, and {file.name} may "
                    "hold the last good copies, so it was kept. Back up to a new file."
                )
            zip_.writestr(CONTENTS, _contents(backup))
    return backup


def _snapshot(workspace: Workspace, folder: Path) -> Workspace:
    """In this order, because a study names results, and votes rest on replies."""
    if found := dict(damaged_databases(workspace)):
        raise WorkspaceError(
            f"{next(iter(found.values()))}. No backup was made. Copy the whole folder to keep "
            "what is left."
        )
    snapshot = Workspace(folder)
    SqliteFile.named(workspace.folder, "studies.sqlite").copy_into(folder)
    workspace.results.copy_into(folder)
    SqliteFile.named(workspace.folder, "calls.sqlite").copy_into(folder)
    return snapshot


def _to_copy(
    workspace: Workspace,
    named: list[NamedImage],
    include_linked: bool,
    backup: Backup,
    progress: Progress,
) -> Iterable[NamedImage]:
    # A generated image is paid for, and may so far be named only by its reply.
    images = {sha256: NamedImage(sha256) for sha256 in workspace.images.stored()}
    for image in named:
        if image.sha256 in images or include_linked or not image.linked_path:
            images[image.sha256] = image
        else:
            backup.linked_left_out.append(image.linked_path)
    backup.linked_left_out.sort()
    return tracked(images.values(), len(images), "Copying images", progress)


def _contents(backup: Backup) -> bytes:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    contents = Contents(
        FORMAT_VERSION, __version__, now, backup.databases, backup.images, backup.linked_left_out
    )
    return msgspec.json.format(msgspec.json.encode(contents))


def _is_earlier_backup(file: Path) -> bool:
    if not file.exists():
        return False
    if file.is_file() and zipfile.is_zipfile(file):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as earlier:
            if CONTENTS in earlier.namelist():
                return True
    raise InputError(f"{file} exists, and is not a backup. Name a new file, such as backup.zip.")
