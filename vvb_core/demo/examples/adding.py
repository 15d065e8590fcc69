"""Adding a companion's example to the demo workspace, once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from PIL.Image import Image

from vvb_core.companions.storing import store
from vvb_core.store.files import write_whole
from vvb_core.store.pixels import encode
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace

ORIGIN = "the demo"


@dataclass(frozen=True)
class Example:
    """An interrupted example is made again, so both steps must do the same every time."""

    name: str
    rows: Callable[[Workspace], Iterable[Row]]
    """They are stored in one transaction."""
    afterwards: Callable[[Workspace], object] | None = None
    """For what belongs in the studies' database."""

    def is_in(self, workspace: Workspace) -> bool:
        return self._mark(workspace).exists()

    def add_to(self, workspace: Workspace) -> None:
        mark = self._mark(workspace)
        mark.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(mark.with_suffix(".lock")):
            if mark.exists():
                return
            store(workspace, self.rows(workspace))
            if self.afterwards:
                self.afterwards(workspace)
            write_whole(mark, b"")

    def _mark(self, workspace: Workspace) -> Path:
        return workspace.folder / "examples" / f"{self.name}.added"


def stored_drawing(workspace: Workspace, pixels: Image) -> ImageRow:
    """Puts the file into the image store. The row is still to be added."""
    sha256 = workspace.images.add(encode(pixels, "JPEG", quality=93, subsampling=0))
    return ImageRow(origin=ORIGIN, sha256=sha256, width=pixels.width, height=pixels.height)
