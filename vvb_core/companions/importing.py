"""What the companions' imports share: finding the files, and reporting what came of them."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from vvb_core.errors import InputError
from vvb_core.formats.archives import unpack
from vvb_core.importing.images import CheckedFile
from vvb_core.importing.paths import at_home, explained_system_errors, walk
from vvb_core.importing.summary import ImportSummary
from vvb_core.progress import Progress
from vvb_core.store.changes import TableChange
from vvb_core.store.scratch import scratch_folder

Paths = Iterable[str | os.PathLike[str]]

IMAGE_SUFFIXES = (".jpeg", ".jpg", ".png", ".webp", ".avif")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".csv.gz", ".tsv.gz")


class Source(NamedTuple):
    given: Path
    files: list[Path]
    """Those in a folder or a zip file; of any other file, itself."""

    @property
    def is_one_file(self) -> bool:
        return self.files == [self.given]


@dataclass
class Import:
    """An import under way, which gathers what its summary will say."""

    sources: list[Source]
    link: bool
    scratch: Path
    recognised: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    _notices: dict[str, None] = field(default_factory=dict)

    def notify(self, notice: str) -> None:
        self._notices[notice] = None

    def linked(self, images: Iterable[CheckedFile]) -> set[CheckedFile]:
        """Those that stay where they are."""
        wanted = set(images if self.link else ())
        staying = {image for image in wanted if not image.path.is_relative_to(self.scratch)}
        if staying != wanted:
            self.notify("Images in a zip file cannot be linked, so they are copied.")
        return staying

    def summary(self, changes: list[TableChange]) -> ImportSummary:
        return ImportSummary(self.recognised, [], changes, list(self._notices), self.unreadable)


@contextmanager
def importing(paths: Paths, *, link: bool, progress: Progress) -> Iterator[Import]:
    """Zip files stay unpacked for as long as the block lasts."""
    with explained_system_errors(), scratch_folder(Path(tempfile.gettempdir())) as temporary:
        scratch = temporary.resolve()
        # Not resolved, since the name of a link may say what it holds.
        given = dict.fromkeys(Path(os.path.abspath(at_home(it))) for it in paths)  # noqa: PTH100
        sources = [_source(path, scratch / str(at), progress) for at, path in enumerate(given)]
        yield Import(sources, link, scratch)


def looks_like_a_table(path: Path) -> bool:
    """Not the lock file that Excel keeps beside an open workbook."""
    return path.name.lower().endswith(_TABLE_SUFFIXES) and not path.name.startswith("~$")


def _source(given: Path, scratch: Path, progress: Progress) -> Source:
    if not given.exists():
        raise InputError(f"{given} does not exist. Check the path.")
    top = given
    if not given.is_dir():
        if given.suffix.lower() != ".zip":
            return Source(given, [given])
        unpack(given, top := scratch / given.stem, progress)
    return Source(given, [folder / name for folder, _, names in walk(top) for name in names])
