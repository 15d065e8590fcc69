"""A stored image as a model is sent it."""

import asyncio
import base64
import io
from functools import cache

from PIL import ExifTags, Image

from vvb_core.providers.calls import Picture
from vvb_core.providers.failures import CallError
from vvb_core.store.images import ImageRef, ImageStore
from vvb_core.store.pixels import UnreadableImageError, encode, for_models, load_pixels

# Anthropic takes 5 MB of base64, the lowest limit that we know of.
MOST_BYTES = 5_000_000 * 3 // 4
_JPEG_QUALITIES = (95, 90)
_SHRINKING = 0.8
_START_OF_SCAN, _COMMENT, _APP0, _APP15 = 0xDA, 0xFE, 0xE0, 0xEF


def data_url(image_file: bytes) -> str:
    """The pixels that people are shown: exactly, if they fit every provider's limit."""
    media_type, data = for_models(_without_jpeg_metadata(image_file))
    if len(data) > MOST_BYTES:
        media_type, data = "image/jpeg", _within_the_limit(load_pixels(image_file))
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def media_type_of(url: str) -> str:
    return url[len("data:") : url.index(";")]


def from_base64(encoded: object) -> bytes:
    """Bare or as a data URL, in either alphabet. Empty if it is none of these."""
    if not isinstance(encoded, str):
        return b""
    try:
        return base64.b64decode(encoded.rpartition(",")[2] + "==", altchars=b"-_")
    except ValueError:
        return b""


def stored_picture(store: ImageStore, image: ImageRef) -> Picture:
    """Read once, by the first call that needs it."""

    def load() -> str:
        try:
            return data_url(store.read(image))
        except UnreadableImageError as error:
            raise CallError("image", f"the image {error}; import it again") from error

    return Picture(image.sha256, cache(lambda: asyncio.ensure_future(asyncio.to_thread(load))))


def _without_jpeg_metadata(data: bytes) -> bytes:
    """The same coded pixels with no text about them, unless that text turns or tints them."""
    if not data.startswith(b"\xff\xd8\xff"):
        return data
    try:
        with Image.open(io.BytesIO(data)) as image:
            upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
            tinted = "icc_profile" in image.info or image.info.get("adobe_transform", 1) != 1
            if image.format != "JPEG" or tinted or not upright:
                return data
    except Exception:  # noqa: BLE001 (`for_models` says what is wrong with the file)
        return data
    kept, at = [data[:2]], 2
    while len(head := data[at : at + 4]) == 4 and head[0] == 0xFF and head[1] != 0xFF:
        if head[1] == _START_OF_SCAN:
            return b"".join([*kept, data[at:]])
        end = at + 2 + int.from_bytes(head[2:])
        if head[1] != _COMMENT and not _APP0 < head[1] <= _APP15:
            kept.append(data[at:end])
        at = end
    return data


def _within_the_limit(pixels: Image.Image) -> bytes:
    """A fine JPEG, at full size if that fits."""
    while True:
        for quality in _JPEG_QUALITIES:
            if len(data := encode(pixels, "JPEG", quality=quality, subsampling=0)) <= MOST_BYTES:
                return data
        scale = min(_SHRINKING, (MOST_BYTES / len(data)) ** 0.5)
        size = max(round(pixels.width * scale), 1), max(round(pixels.height * scale), 1)
        pixels = pixels.resize(size, Image.Resampling.LANCZOS)
