"""Unpacking a zip file, within limits and never outside its folder."""

import io
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.limits import MAX_ARCHIVE_ENTRIES, MAX_FILE_BYTES
from vvb_core.progress import Progress, tracked
from vvb_core.zips import ZIP_FAULTS

ZIP_SIGNATURE = b"PK\x03\x04"
_ENTRY_SIGNATURE = b"PK\x01\x02"
_MOST_BYTES_AN_ENTRY = 400
_UTF8_NAME_FLAG = 0x800
_CLUTTER = (
    *("__macosx", "thumbs.db", "desktop.ini"),
    *("lost+found", "$recycle.bin", "system volume information"),
)


def is_clutter(name: str) -> bool:
    """Hidden files, and what operating systems leave in folders and on drives."""
    return name.startswith(".") or name.lower() in _CLUTTER


class _CountingReader(io.BufferedReader):
    """Counts the entries as zipfile reads their list, before it makes an object of each.

    The count that a zip file declares is no use, because zipfile goes by the list's length.
    """

    listing: str | None = None
    """The file's name, for as long as its list is being read."""

    def read(self, size: int | None = -1, /) -> bytes:
        is_long = (size or 0) > MAX_ARCHIVE_ENTRIES * _MOST_BYTES_AN_ENTRY
        data = b"" if self.listing and is_long else super().read(size)
        if self.listing and (is_long or data.count(_ENTRY_SIGNATURE) > MAX_ARCHIVE_ENTRIES):
            raise InputError(
                f"{self.listing} holds more than the limit of {MAX_ARCHIVE_ENTRIES:,} entries. "
                "Unpack it yourself, and import the folder."
            )
        return data


@contextmanager
def open_zip(source: Path | bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """Refuses one with too many entries quickly, and in little memory."""
    raw = io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)
    with _CountingReader(raw) as file:
        file.listing = name
        with zipfile.ZipFile(file) as packed:
            file.listing = None
            yield packed


def unpack(archive: Path, folder: Path, progress: Progress) -> None:
    folder.mkdir(parents=True)
    try:
        with open_zip(archive, archive.name) as packed:
            entries = [entry for entry in packed.infolist() if entry.filename[-1:] != "/"]
            _check_sizes(archive, entries, folder)
            for entry in tracked(entries, len(entries), f"Unpacking {archive.name}", progress):
                parts = _safe_parts(archive, entry)
                if not parts or any(map(is_clutter, parts)):
                    continue
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with packed.open(entry) as source, target.open("xb") as file:
                    shutil.copyfileobj(source, file)
    except FileExistsError as error:
        raise InputError(
            f"{archive.name} holds {Path(error.filename).name} twice. Zip the files again."
        ) from error
    except (*ZIP_FAULTS, OSError) as error:
        raise InputError(
            f"{archive.name} cannot be unpacked ({error!s:.200}). Zip it again, with no password."
        ) from error


def _check_sizes(archive: Path, entries: list[zipfile.ZipInfo], folder: Path) -> None:
    # zipfile reads no more than an entry declares, so the declared sizes can be trusted.
    sizes = [entry.file_size for entry in entries]
    if max(sizes, default=0) > MAX_FILE_BYTES:
        fault = f"holds a file over the limit of {MAX_FILE_BYTES / 1e9:g} GB"
    elif sum(sizes) > max(MAX_FILE_BYTES, 100 * archive.stat().st_size):
        fault = "would unpack to more than the limit of 100 times its size"
    elif sum(sizes) > shutil.disk_usage(folder).free:
        fault = f"needs {sum(sizes) / 1e9:.1f} GB to unpack, more than the temporary folder has"
    else:
        return
    raise InputError(f"{archive.name} {fault}. Unpack it yourself, and import the folder.")


def _safe_parts(archive: Path, entry: zipfile.ZipInfo) -> list[str]:
    name = _entry_name(entry).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts or ":" in name:
        raise InputError(
            f"{archive.name} has an entry that points outside it: {name!r:.120}. "
            "Zip the files again from their own folder."
        )
    return parts


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Chinese Windows write names without saying how they are encoded."""
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        for encoding in ("utf-8", "gb18030"):
            try:
                return entry.filename.encode("cp437").decode(encoding)
            except UnicodeError:
                continue
    return entry.filename
