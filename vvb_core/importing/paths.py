"""The paths that an import is given: finding what is under them, and explaining what fails."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.formats.archives import is_clutter

_WORKSPACE_MARK = "results.duckdb"
_WORKSPACE_FOLDERS = ("image-store", "cache", "jobs")


def at_home(path: str | os.PathLike[str]) -> Path:
    """With a leading `~` expanded, as not every shell does. `~$book.xlsx` is a file's name."""
    given = Path(path)
    return given.expanduser() if given.parts[:1] == ("~",) else given


def absolute(path: str | os.PathLike[str]) -> Path:
    """A symbolic link to a file keeps its own name, which may be the sample id."""
    given = at_home(path)
    # Unlike Path.is_dir, this does not raise over a name that is too long or may not be read.
    is_folder = os.path.isdir(given)  # noqa: PTH112
    return given.resolve() if is_folder else given.parent.resolve() / given.name


def walk(top: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As os.walk, in order and through links, but past clutter and what a workspace stores."""
    visited = set()
    for name, subfolders, names in os.walk(top, onerror=_raise, followlinks=True):
        folder, is_workspace = Path(name), _WORKSPACE_MARK in names
        if (real := folder.resolve()) in visited or (is_workspace and folder != top):
            subfolders.clear()
            continue
        visited.add(real)
        own = _WORKSPACE_FOLDERS if is_workspace else ()
        subfolders[:] = sorted(n for n in subfolders if not is_clutter(n) and n not in own)
        yield folder, subfolders, sorted(n for n in names if not is_clutter(n))


def _raise(unopened: OSError) -> None:
    raise unopened


@contextmanager
def explained_system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" at {error.filename!s:.300}" if error.filename else ""
        raise InputError(
            f"Nothing was imported: {error.strerror or error}{where}. "
            "Check the paths, their permissions and the disk's free space."
        ) from error
