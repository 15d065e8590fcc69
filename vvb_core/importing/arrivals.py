"""Bringing image files into the workspace with their rows: all of them, or none.

The files are copied aside first, which takes the time, and renamed into place within the
transaction. A list of them is written beforehand, by which the next import undoes a killed one.
"""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from vvb_core.errors import InputError, VvbError
from vvb_core.importing.images import CheckedFile, in_parallel
from vvb_core.progress import Progress
from vvb_core.store.files import write_whole
from vvb_core.store.images import ImageStore, content_hash, read_image_file
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.results import Connection
from vvb_core.store.scratch import scratch_folder
from vvb_core.store.workspace import Workspace

_LIST_PREFIX = ".arriving-"


@contextmanager
def writing_with_images(
    workspace: Workspace,
    images: Sequence[CheckedFile],
    progress: Progress,
    packed: Iterable[bytes] = (),
) -> Iterator[Connection]:
    """A transaction on the results. The images are in the store if and only if it commits.

    `packed` are further images that have no file of their own.
    """
    store, distinct = workspace.images, list({each.sha256: each for each in images}.values())
    arriving = store.folder / f"{_LIST_PREFIX}{secrets.token_hex(8)}"
    with scratch_folder(workspace.folder) as aside:
        list(in_parallel(partial(_copy_aside, store, aside), distinct, "Copying images", progress))
        for data in packed:
            write_whole(aside / content_hash(data), data, durable=True)
        progress("Saving", 0, 1)
        try:
            with workspace.results.write() as connection:
                for abandoned in store.folder.glob(f"{_LIST_PREFIX}*"):
                    _undo(abandoned, store, connection)
                yield connection
                _move_in(distinct, aside, store, arriving)
        except BaseException:
            if arriving.exists():
                with suppress(VvbError, OSError), workspace.results.read() as connection:
                    _undo(arriving, store, connection)
            raise
    arriving.unlink(missing_ok=True)


def _copy_aside(store: ImageStore, aside: Path, image: CheckedFile) -> None:
    if store.holds(image.sha256):
        return
    try:
        data = read_image_file(image.path)
    except UnreadableImageError:
        data = b""
    if content_hash(data) != image.sha256:
        raise InputError(f"{image.path} changed during the import. Import it again.")
    with (aside / image.sha256).open("wb") as copy:
        copy.write(data)
        copy.flush()
        os.fsync(copy.fileno())


def _move_in(images: Sequence[CheckedFile], aside: Path, store: ImageStore, arriving: Path) -> None:
    for image in images:
        if not (aside / image.sha256).exists() and not store.path(image.sha256).exists():
            _copy_aside(store, aside, image)  # A removal has taken the store's copy meanwhile.
    copies = {copy: store.path(copy.name) for copy in aside.iterdir()}
    if new := [target.name for target in copies.values() if not target.exists()]:
        write_whole(arriving, "\n".join(new).encode(), durable=True)
    for copy, target in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.parent.stat().st_dev == aside.stat().st_dev:
            copy.replace(target)
        else:  # The store is a link to another disk.
            write_whole(target, copy.read_bytes(), durable=True)


def _undo(arriving: Path, store: ImageStore, connection: Connection) -> None:
    """Deletes the listed files that no committed row names."""
    kept = {sha256 for (sha256,) in connection.execute("SELECT sha256 FROM images").fetchall()}
    with suppress(FileNotFoundError):  # Its import has just finished.
        for sha256 in set(arriving.read_text(encoding="ascii").split()) - kept:
            store.path(sha256).unlink(missing_ok=True)
        arriving.unlink()
