"""A workspace as one zip file, taken while it is in use."""

import os
import secrets
import shutil
import zipfile
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from vvb_core.errors import InputError, WorkspaceError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.backup_file import CONTENTS, DELIVERY, FORMAT_VERSION, Contents
from vvb_core.store.backup_replacing import (
    ancestors_of,
    earlier_backup,
    refuse_to_lose,
    remember_ancestors,
)
from vvb_core.store.exports import Destination
from vvb_core.store.integrity import (
    NamedImage,
    Problem,
    damaged_databases,
    databases_in,
    image_problem,
    named_images,
)
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.scratch import scratch_folder
from vvb_core.store.sqlite_file import SqliteFile
from vvb_core.store.workspace import Workspace
from vvb_core.version import __version__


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
    force: bool = False,
    progress: Progress = no_progress,
) -> Backup:
    """`file` appears whole or not at all, and only its owner may read it: it holds every link."""
    databases_in(workspace)
    # Whether an existing file may go is decided below, by what it holds.
    Destination(file, force=True).check_file("backup", [".zip"])
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is not a plain file. Name a new one, such as backup.zip.")
    if not force:
        earlier_backup(file)
    target = file.resolve()
    # Beside the file, which has room for them, where the system's temporary folder may not.
    with scratch_folder(target.parent) as scratch:
        progress("Copying the databases", 0, 1)
        ancestors = ancestors_of(workspace)
        # First, because a delivery leaves the inbox once its image and its reply are stored.
        deliveries = _copy_inbox(workspace, scratch)
        snapshot = _snapshot(workspace, scratch)
        backup = Backup(databases_in(snapshot))
        images = _to_copy(workspace, named_images(snapshot), include_linked, backup, progress)
        (packed := scratch / "backup.zip").touch(mode=0o600)
        with packed.open("wb") as out:
            with zipfile.ZipFile(out, "w") as zip_:
                for name in (*backup.databases, *deliveries):
                    zip_.write(scratch / name, name, zipfile.ZIP_DEFLATED, compresslevel=1)
                _pack_images(workspace, images, zip_, backup)
                contents = _contents(backup, _answers_in(snapshot), len(deliveries), ancestors)
                zip_.writestr(CONTENTS, msgspec.json.format(msgspec.json.encode(contents)))
            out.flush()
            os.fsync(out.fileno())
        if not force:  # Only now, since another backup may have taken the name meanwhile.
            refuse_to_lose(file, contents, zip_.namelist(), snapshot)
        remember_ancestors(workspace, [contents.id])
        target.parent.mkdir(parents=True, exist_ok=True)
        packed.replace(target)
    return backup


def _pack_images(
    workspace: Workspace, images: Iterable[NamedImage], zip_: zipfile.ZipFile, backup: Backup
) -> None:
    for image in images:
        try:
            data = workspace.images.read(image)
        except UnreadableImageError as error:
            backup.problems.append(image_problem(workspace, image, error))
        else:
            inside = workspace.images.path(image.sha256).relative_to(workspace.folder)
            zip_.writestr(inside.as_posix(), data)
            backup.images += 1


def _copy_inbox(workspace: Workspace, folder: Path) -> list[str]:
    copied = []
    (folder / "inbox").mkdir()
    for path in sorted(workspace.folder.glob("inbox/*")):
        if DELIVERY.fullmatch(name := f"inbox/{path.name}"):
            with suppress(FileNotFoundError):  # Stored meanwhile.
                shutil.copyfile(path, folder / name)
                copied.append(name)
    return copied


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


def _answers_in(snapshot: Workspace) -> int:
    studies = SqliteFile.named(snapshot.folder, "studies.sqlite")
    if not studies.path.exists():
        return 0
    with closing(studies.connect()) as connection:
        return int(connection.execute("SELECT count(*) FROM judgments").fetchone()[0])


def _contents(backup: Backup, answers: int, deliveries: int, ancestors: list[str]) -> Contents:
    return Contents(
        format_version=FORMAT_VERSION,
        product_version=__version__,
        created_at=datetime.now(UTC).isoformat(timespec="seconds"),
        databases=backup.databases,
        images=backup.images,
        linked_left_out=backup.linked_left_out,
        answers=answers,
        deliveries=deliveries,
        id=secrets.token_hex(8),
        ancestors=ancestors,
    )
