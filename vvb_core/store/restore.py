"""Filling a new folder from a backup."""

import shutil
import zipfile
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.store.backup_file import (
    DATABASE,
    DELIVERY,
    FORMAT_VERSION,
    IMAGE,
    Contents,
    read_contents,
)
from vvb_core.store.backup_replacing import remember_ancestors
from vvb_core.store.files import whole_file
from vvb_core.store.scratch import clear_abandoned, scratch_folder
from vvb_core.store.workspace import Workspace
from vvb_core.version import __version__
from vvb_core.zips import ZIP_FAULTS


def restore(file: Path, workspace: Workspace, progress: Progress = no_progress) -> Contents:
    """The folder appears whole or not at all."""
    folder = workspace.folder
    clear_abandoned(folder)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Restore into a new folder, with -w DIR.")
    if folder == Path.cwd().resolve():  # The shell would be left in the folder that is replaced.
        raise InputError(f"{folder} is the current folder. Restore into a new one, with -w DIR.")
    if not file.is_file():
        raise InputError(f"{file} is not a file. Check the path.")
    with scratch_folder(folder.parent) as scratch:
        unfinished = Workspace(scratch / folder.name)
        try:
            with zipfile.ZipFile(file) as backup:
                contents = _contents(backup, file.name)
                entries = _entries(backup, contents, file.name, scratch)
                for entry in tracked(entries, len(entries), "Restoring", progress):
                    target = unfinished.folder / entry.filename
                    with (
                        backup.open(entry) as source,
                        whole_file(target, durable=True, private=target.suffix == ".sqlite") as out,
                    ):
                        shutil.copyfileobj(source, out)
        except ZIP_FAULTS as error:
            raise InputError(
                f"{file.name} is damaged, or is not a backup ({error}). Copy it again."
            ) from error
        except OSError as error:
            raise InputError(
                f"{file.name} cannot be restored: {error.strerror or error}. Check that it is "
                "whole, and that the disk has free space."
            ) from error
        unfinished.check()
        unfinished.studies.close()
        if unfinished.results.path.exists():
            unfinished.results.renew_revision()  # A running server must drop what it has cached.
        remember_ancestors(unfinished, [*contents.ancestors, contents.id])
        folder.parent.mkdir(parents=True, exist_ok=True)
        if folder.exists():
            folder.rmdir()
        unfinished.move_to(folder)
    return contents


def _contents(backup: zipfile.ZipFile, name: str) -> Contents:
    if (contents := read_contents(backup)) is None:
        raise InputError(
            f"{name} was not made by `vvb backup`. For other zip files, use `vvb import`."
        )
    if contents.format_version > FORMAT_VERSION:
        raise InputError(
            f"{name} has format version {contents.format_version}, but vvb {__version__} reads up "
            f"to version {FORMAT_VERSION}. Upgrade vvb to restore it."
        )
    return contents


def _entries(
    backup: zipfile.ZipFile, contents: Contents, name: str, scratch: Path
) -> list[zipfile.ZipInfo]:
    """Only names that a backup holds are ever written, so none can point outside the folder."""
    databases, images, deliveries = (
        [entry for entry in backup.infolist() if kind.fullmatch(entry.filename)]
        for kind in (DATABASE, IMAGE, DELIVERY)
    )
    found = sorted(entry.filename for entry in databases), len(images), len(deliveries)
    if not databases or found != (sorted(contents.databases), contents.images, contents.deliveries):
        raise InputError(f"{name} does not hold the files that it lists. Use the original backup.")
    entries = [*databases, *images, *deliveries]
    if (size := sum(entry.file_size for entry in entries)) > shutil.disk_usage(scratch).free:
        raise InputError(
            f"{name} needs {size / 1e6:,.0f} MB, more than is free in {scratch.parent.parent}. "
            "Make room, or restore elsewhere."
        )
    return entries
