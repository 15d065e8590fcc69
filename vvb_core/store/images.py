"""Image files by content hash, and the cache of what browsers are sent."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vvb_core.limits import MAX_IMAGE_BYTES
from vvb_core.store.files import write_whole
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels

Size = Literal["thumbnail", "screen", "full"]

MEDIA_TYPES: dict[Size, str] = {
    "thumbnail": "image/webp",
    "screen": "image/webp",
    "full": "image/png",
}
_LONGEST_SIDE: dict[Size, int | None] = {"thumbnail": 320, "screen": 1280, "full": None}


@dataclass(frozen=True)
class ImageRef:
    sha256: str
    linked_path: str | None = None


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_image_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_IMAGE_BYTES:
            raise UnreadableImageError(f"is over the limit of {MAX_IMAGE_BYTES // 10**6} MB")
        if not path.is_file():  # A pipe or a device may never end.
            raise UnreadableImageError("is not a file")
        return path.read_bytes()
    except (FileNotFoundError, ValueError) as error:
        raise UnreadableImageError("is missing") from error
    except OSError as error:
        raise UnreadableImageError(f"cannot be read ({error.strerror})") from error


class ImageStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "image-store"
        self._cache = folder / "cache" / "images"

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    def holds(self, sha256: str) -> bool:
        """Whether an intact copy is inside the workspace."""
        try:
            self.read(ImageRef(sha256))
        except UnreadableImageError:
            return False
        return True

    def add(self, data: bytes) -> str:
        sha256 = content_hash(data)
        if not self.holds(sha256):
            write_whole(self.path(sha256), data, durable=True)
        return sha256

    def stored(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("??/" + "[0-9a-f]" * 64))

    def source(self, image: ImageRef) -> Path:
        """The original file: the workspace's copy if it has one, else the linked file."""
        own = self.path(image.sha256)
        return Path(image.linked_path) if image.linked_path and not own.exists() else own

    def read(self, image: ImageRef) -> bytes:
        data = read_image_file(self.source(image))
        if content_hash(data) != image.sha256:
            raise UnreadableImageError("has changed since it was imported")
        return data

    def is_cached(self, sha256: str, size: Size) -> bool:
        return self._cache_path(sha256, size).exists()

    def rendition(self, image: ImageRef, size: Size) -> bytes:
        """Freshly encoded pixels, so that neither format nor metadata tells of the source."""
        with suppress(FileNotFoundError):
            if ready := self._cache_path(image.sha256, size).read_bytes():
                return ready
        pixels = load_pixels(self.read(image), fit=_LONGEST_SIDE[size])
        if size == "full":
            data = encode(pixels, "PNG", compress_level=1)
        else:
            data = encode(pixels, "WEBP", quality=92 if size == "screen" else 80, method=2)
        with suppress(OSError):  # A full disk costs the cache, not the picture.
            write_whole(self._cache_path(image.sha256, size), data)
        return data

    def _cache_path(self, sha256: str, size: Size) -> Path:
        return self._cache / size / sha256[:2] / sha256
