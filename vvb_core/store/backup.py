"""A workspace as one zip file, taken while it is in use."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from vvb_core.errors import InputError, WorkspaceError
from vvb_core.limits import MAX_FILE_BYTES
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
from vvb_core.zips import ZIP_FAULTS

CONTENTS = "vvb-backup.json"
FORMAT_VERSION = 1
DATABASE = re.compile(r"results\.duckdb|(studies|calls)\.sqlite")
IMAGE = re.compile(r"image-store/[0-9a-f]{2}/[0-9a-f]{64}")
DELIVERY = re.compile(r"inbox/[0-9a-f]{64}")


class Contents(msgspec.Struct):
    format_version: int
    product_version: str = ""
    created_at: str = ""
    databases: list[str] = []
    images: int = 0
    linked_left_out: list[str] = []
    answers: int = 0
    deliveries: int = 0
    """Generated images that had arrived, and were not yet stored."""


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
    earlier = _earlier_backup(file)
    # Beside the file, which has room for them, where the system's temporary folder may not.
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".vvb-backup-", dir=file.parent) as scratch:
        progress("Copying the databases", 0, 1)
        # First, because a delivery leaves the inbox once its image and its reply are stored.
        deliveries = _copy_inbox(workspace, Path(scratch))
        snapshot = _snapshot(workspace, Path(scratch))
        backup = Backup(databases_in(snapshot))
        images = named_images(snapshot)
        with whole_file(file, durable=True, private=True) as out, zipfile.ZipFile(out, "w") as zip_:
            for name in (*backup.databases, *deliveries):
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
            contents = _contents(backup, _answers_in(snapshot), len(deliveries))
            if earlier:
                _refuse_to_lose(file.name, *earlier, contents, zip_.namelist())
            zip_.writestr(CONTENTS, msgspec.json.format(msgspec.json.encode(contents)))
    return backup


def read_contents(backup: zipfile.ZipFile) -> Contents | None:
    """None if `vvb backup` did not make it."""
    try:
        with backup.open(CONTENTS) as listed:
            return msgspec.json.decode(listed.read(MAX_FILE_BYTES // 10), type=Contents)
    except (KeyError, msgspec.DecodeError):
        return None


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


def _contents(backup: Backup, answers: int, deliveries: int) -> Contents:
    return Contents(
        FORMAT_VERSION,
        __version__,
        datetime.now(UTC).isoformat(timespec="seconds"),
        backup.databases,
        backup.images,
        backup.linked_left_out,
        answers,
        deliveries,
    )


def _earlier_backup(file: Path) -> tuple[Contents, list[str]] | None:
    """What the backup in this place holds, and its files. Any other file is refused."""
    if not file.exists():
        return None
    if file.is_file():
        with suppress(*ZIP_FAULTS), zipfile.ZipFile(file) as earlier:
            if contents := read_contents(earlier):
                return contents, earlier.namelist()
    raise InputError(f"{file} exists, and is not a backup. Name a new file, such as backup.zip.")


def _refuse_to_lose(
    name: str, earlier: Contents, earlier_files: list[str], new: Contents, new_files: list[str]
) -> None:
    """Answers and stored images are never deleted, so a sound workspace has all that it had."""
    answers = earlier.answers - new.answers
    images = len(set(filter(IMAGE.fullmatch, earlier_files)) - set(new_files))
    lost = [counted(n, noun) for n, noun in ((answers, "answer"), (images, "image")) if n > 0]
    lost += [each for each in earlier.databases if each not in new.databases]
    if lost:
        raise WorkspaceError(
            f"{name} holds {' and '.join(lost)} that this backup would not. It may hold the last "
            "good copies, so it was kept. Run `vvb check`, and back up to a new file."
        )
