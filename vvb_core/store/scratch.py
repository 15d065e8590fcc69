"""Folders for work in progress. One that a killed run left behind is cleared by the next run."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".vvb-scratch-"
_SECONDS_TO_TAKE_THE_LOCK = 60


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """An empty, private folder that is deleted afterwards.

    It lies in `parent`, or in the nearest folder above it that exists. So what is made in it can
    be renamed into place, and a run that is refused has created no folder.
    """
    parent = next(each for each in (parent.absolute(), *parent.absolute().parents) if each.is_dir())
    # A killed run may have worked one level up, before `parent` was made.
    for folder in (parent, parent.parent):
        clear_abandoned(folder)
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        # The system releases the lock however the process ends.
        with FileLock(outer / "lock"):
            (outer / "work").mkdir()
            yield outer / "work"
    finally:
        shutil.rmtree(outer, ignore_errors=True)


def clear_abandoned(parent: Path) -> None:
    """Deletes the scratch folders in `parent` that no running process holds."""
    for outer in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # In use (a Timeout is an OSError), gone, or another user's.
            is_starting = time.time() - outer.stat().st_mtime < _SECONDS_TO_TAKE_THE_LOCK
            if (outer / "work").exists() or not is_starting:
                with FileLock(outer / "lock", timeout=0):
                    pass
                shutil.rmtree(outer)
