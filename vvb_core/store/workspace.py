"""The one folder that holds everything a user has imported or typed."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vvb_core.errors import WorkspaceError

if TYPE_CHECKING:
    from vvb_core.store.images import ImageStore
    from vvb_core.store.results import ResultsDatabase
    from vvb_core.store.study_database import StudyDatabase

DATABASES = ("results.duckdb", "studies.sqlite", "calls.sqlite")

_OWN_NAME = re.compile(
    r"results\.(duckdb|lock|revision|new).*|(studies|calls)\.(sqlite|lock).*|backups\.made"
    r"|image-store|inbox|cache|jobs|locks|examples|before-migration",
    re.IGNORECASE,
)

_looked_for: set[Path] = set()


def missing_workspaces() -> list[Path]:
    """The folders that were read since the last call, and held no workspace then or now."""
    folders = sorted(_looked_for)
    _looked_for.clear()
    return [folder for folder in folders if not Workspace(folder).exists()]


def owning_workspace(path: Path) -> Path | None:
    """The workspace in which vvb itself keeps, or would keep, a file at this path."""
    path = path.resolve()
    for part in (path, *path.parents):
        if _OWN_NAME.fullmatch(part.name) and any((part.parent / n).exists() for n in DATABASES):
            return part.parent
    return None


class Workspace:
    """Opening one writes nothing; the first write creates the folder.

    Its parts are imported on first use, because each costs a command up to 0.6 s.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().resolve()
        if self.folder.exists() and not self.folder.is_dir():
            raise WorkspaceError(f"{self.folder} is a file. A workspace is a folder.")
        if os.fsencode(self.folder) != str(self.folder).encode("utf-8", "replace"):
            raise WorkspaceError(
                f"The path {self.folder} is not UTF-8, so DuckDB cannot open it. "
                "Choose a folder whose path has only ASCII letters."
            )

    @classmethod
    def existing(cls, folder: str | os.PathLike[str]) -> Self:
        """Opens one that must be there already."""
        workspace = cls(folder)
        workspace.require()
        return workspace

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workspace) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    @cached_property
    def results(self) -> "ResultsDatabase":
        from vvb_core.store.results import ResultsDatabase

        self._note_if_missing()
        return ResultsDatabase(self.folder)

    @cached_property
    def studies(self) -> "StudyDatabase":
        from vvb_core.store.study_database import StudyDatabase

        self._note_if_missing()
        return StudyDatabase(self.folder)

    @cached_property
    def images(self) -> "ImageStore":
        from vvb_core.store.images import ImageStore

        return ImageStore(self.folder)

    def exists(self) -> bool:
        return any((self.folder / name).exists() for name in DATABASES)

    def require(self) -> None:
        """For work that only reads, to which a missing workspace would look like an empty one."""
        if not self.exists():
            _looked_for.discard(self.folder)  # This error says it.
            raise WorkspaceError(f"There is no workspace in {self.folder}. Name one with -w DIR.")

    def check(self) -> None:
        """Migrates both databases if they are older, and raises WorkspaceError if unusable."""
        with self.results.read(), self.studies.read():
            pass

    def move_to(self, folder: Path) -> None:
        """Puts a workspace that was built aside in its place."""
        self.folder.rename(folder)
        _looked_for.discard(self.folder)

    def _note_if_missing(self) -> None:
        if not self.exists():
            _looked_for.add(self.folder)
