"""The one way in which vvb writes a file outside a workspace.

A file is replaced only if vvb wrote it as the same kind of export and it is unchanged since, or
if the user forces it. A workspace's own files and the command's inputs are never replaced.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

import msgspec

from vvb_core.errors import InputError, some_of
from vvb_core.store.files import whole_path
from vvb_core.store.scratch import scratch_folder
from vvb_core.store.workspace import owning_workspace

LEDGER = ".vvb-exports"
"""In each folder that vvb exports to: a line for each file that it wrote there."""

_FORMAT_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in (
        *("csv", "tsv", "xls", "xlsx", "xlsm", "ods", "parquet", "feather", "sav", "dta", "rds"),
        *("json", "jsonl", "jsonc", "ndjson", "xml", "yaml", "yml", "toml", "py", "ipynb"),
        *("pdf", "tex", "htm", "html", "md", "doc", "docx", "odt", "rtf", "ppt", "pptx"),
        *("png", "jpg", "jpeg", "webp", "avif", "gif", "svg", "eps", "tif", "tiff", "bmp"),
        *("zip", "gz", "tgz", "tar", "bz2", "xz", "zst", "7z", "sqlite", "duckdb", "db"),
    )
)


class _Written(msgspec.Struct, frozen=True):
    name: str
    kind: str
    sha256: str


@dataclass(frozen=True)
class Destination:
    """Where the user asked for an export to go.

    Each method takes a `kind`, such as "votes". It is stored in the ledger, so rewording one
    makes users' earlier exports need --force.
    """

    path: Path
    _: KW_ONLY
    force: bool = False
    inputs: Sequence[Path | None] = ()
    """The files and folders that the command reads."""

    def __str__(self) -> str:
        return str(self.path)

    def write_file(self, kind: str, formats: Mapping[str, Callable[[], bytes]]) -> None:
        """Writes the one of `formats` that the suffix names, or the first if it names none."""
        content = formats[self.check_file(kind, list(formats))]()
        if _is_stream(self.path):
            self.path.write_bytes(content)
            return
        with scratch_folder(self.path.resolve().parent) as staged:
            (staged / self.path.name).write_bytes(content)
            self._publish(kind, staged, self.path.parent)

    def check_file(self, kind: str, suffixes: Sequence[str]) -> str:
        """Refuses now what `write_file` would refuse. Returns the suffix of the format to write."""
        if self.path.is_dir():
            raise InputError(f"{self} is a folder. Name a file, ending in {_either(suffixes)}.")
        if _is_stream(self.path):
            return suffixes[0]
        self._refuse_protected(self.path)
        named = _format_suffix(self.path)
        if named and named not in suffixes:
            raise InputError(
                f"{self} would not hold what {named} stands for. "
                f"End its name in {_either(suffixes)}."
            )
        self._refuse_to_lose(kind, self.path.parent, [self.path.name])
        return named or suffixes[0]

    def write_folder(
        self, kind: str, files: Mapping[str, bytes], *, drop_earlier: bool = False
    ) -> list[Path]:
        """Writes all the files, by their names within the folder, or none."""
        with self.staged_folder(kind, drop_earlier=drop_earlier) as staged:
            for name, content in files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(content)
        return [self.path / name for name in files]

    @contextmanager
    def staged_folder(self, kind: str, *, drop_earlier: bool = False) -> Iterator[Path]:
        """An empty folder to fill. Its files move into place if the block ends without an error.

        `drop_earlier` deletes the unchanged files of an earlier export that this one lacks.
        """
        self.check_folder(kind)
        with scratch_folder(self.path) as staged:
            yield staged
            names = self._publish(kind, staged, self.path)
        if drop_earlier:
            ledger = _read_ledger(self.path)
            for name in {each.name for each in ledger if each.kind == kind} - set(names):
                with suppress(InputError):
                    self._refuse_protected(self.path / name)
                    inside = (self.path / name).resolve().is_relative_to(self.path.resolve())
                    if inside and _is_ours(self.path, name, kind, ledger):
                        (self.path / name).unlink()

    def check_folder(self, kind: str, names: Iterable[str] = ()) -> None:
        """Refuses now what writing these files would refuse, to spare long work."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self} is a file. This export is several files: name a folder.")
        if not self.path.exists() and (_format_suffix(self.path) or self.path.suffix == ".txt"):
            raise InputError(
                f"{self} is named like a file, but this export is a folder of several files. "
                f"Name a folder, such as {self.path.with_suffix('')}."
            )
        self._refuse_protected(self.path / LEDGER)
        self._refuse_to_lose(kind, self.path, list(names))

    def _publish(self, kind: str, staged: Path, folder: Path) -> list[str]:
        files = sorted(path for path in staged.rglob("*") if path.is_file())
        names = [path.relative_to(staged).as_posix() for path in files]
        self._refuse_to_lose(kind, folder, names)
        folder.mkdir(parents=True, exist_ok=True)
        # The ledger comes first, so that after a kill each file, old or new, is listed in it.
        _add_to_ledger(folder, [_Written(name, kind, _sha256(staged / name)) for name in names])
        for name in names:
            target = (folder / name).resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                shutil.copymode(target, staged / name)
            if target.parent.stat().st_dev == staged.stat().st_dev:
                (staged / name).replace(target)
            else:  # A link leads to another disk.
                with whole_path(target) as partial:
                    shutil.copy(staged / name, partial)
        return names

    def _refuse_to_lose(self, kind: str, folder: Path, names: Sequence[str]) -> None:
        for name in names:
            self._refuse_protected(folder / name)
            if (folder / name).is_dir():
                raise InputError(f"{folder / name} is a folder. Move it, or export elsewhere.")
            for parent in (folder / name).parents:
                if parent.exists() and not parent.is_dir():
                    raise InputError(f"{parent} is a file, where a folder is needed. Move it.")
        if self.force:
            return
        ledger = _read_ledger(folder)
        existing = [name for name in names if (folder / name).exists()]
        if foreign := [name for name in existing if not _is_ours(folder, name, kind, ledger)]:
            first, others = foreign[0], foreign[1:]
            also = f" {some_of(others)} would be replaced too." if others else ""
            raise InputError(
                f"{folder / first} {_why_foreign(first, kind, ledger)}, so nothing was written."
                f"{also} Export to another place, or pass --force to replace what is there."
            )

    def _refuse_protected(self, path: Path) -> None:
        if workspace := owning_workspace(path):
            shown = path.parent if path.name == LEDGER else path
            raise InputError(
                f"{shown} belongs to the workspace {workspace}, and vvb never exports over a "
                "workspace's own files. Export to another place."
            )
        for source in filter(None, self.inputs):
            if path.is_file() and source.is_file() and path.samefile(source):
                raise InputError(
                    f"{path} is an input of this command, and is never replaced. "
                    "Export to another place."
                )


def _format_suffix(path: Path) -> str:
    """The suffix, if it names a format: `.csv` or `.json.gz`, but not `.v2` or `.txt`."""
    last, inner = path.suffix.lower(), Path(path.stem).suffix.lower()
    if last == ".gz" and inner in _FORMAT_SUFFIXES:
        return inner + last
    return last if last in _FORMAT_SUFFIXES else ""


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written to, not replaced, as is a redirected /dev/stdout."""
    return path.is_fifo() or path.is_char_device() or path.parent.as_posix() in ("/dev", "/dev/fd")


def _either(suffixes: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(suffixes[:-1]), suffixes[-1])))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_ours(folder: Path, name: str, kind: str, ledger: set[_Written]) -> bool:
    path = folder / name
    return path.is_file() and _Written(_listed(name), kind, _sha256(path)) in ledger


def _why_foreign(name: str, kind: str, ledger: set[_Written]) -> str:
    kinds = {each.kind for each in ledger if each.name == _listed(name)}
    if kind in kinds:
        return "has changed since vvb wrote it"
    if kinds:
        return f"was written as another kind of export ({some_of(sorted(kinds))})"
    return "exists, and vvb has no record of writing it"


def _listed(name: str) -> str:
    """The name as JSON can hold it: a file's name need not be UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _read_ledger(folder: Path) -> set[_Written]:
    ledger = set()
    with suppress(FileNotFoundError, NotADirectoryError):
        for line in (folder / LEDGER).read_bytes().splitlines():
            # A line that a kill cut short only makes its file count as the user's own.
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                ledger.add(msgspec.json.decode(line, type=_Written))
    return ledger


def _add_to_ledger(folder: Path, files: Iterable[_Written]) -> None:
    """Only appends, so that two exports into one folder at once lose none of each other's lines."""
    known = _read_ledger(folder)
    listed = (msgspec.structs.replace(each, name=_listed(each.name)) for each in files)
    if lines := [msgspec.json.encode(each) for each in listed if each not in known]:
        with (folder / LEDGER).open("ab") as ledger:
            ledger.write(b"\n".join([b"", *lines, b""]))
