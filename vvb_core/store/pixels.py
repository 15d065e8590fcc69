"""The one loader that turns an image file into the pixels that people and models are shown."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from vvb_core.errors import VvbError
from vvb_core.limits import MAX_IMAGE_PIXELS

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF")
_HARMLESS_INFO = {"dpi", "jfif", "jfif_density", "jfif_unit", "jfif_version", "srgb"}

# Our own limit is checked from the header; Pillow's lower one would only add a warning.
Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS * 1000
# A ComfyUI workflow can pass Pillow's 1 MB for one text. Its 64 MB for all of them still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


class UnreadableImageError(VvbError):
    """The message completes "The image ...", as in "is cut short or damaged"."""


def has_image_signature(head: bytes) -> bool:
    is_webp = head[:4] == b"RIFF" and head[8:12] == b"WEBP"
    is_avif = head[4:8] == b"ftyp" and (b"avif" in head[8:64] or b"avis" in head[8:64])
    return is_webp or is_avif or head.startswith((b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"))


def load_pixels(data: bytes, *, fit: int | None = None) -> Image.Image:
    """Upright 8-bit sRGB on white, with no metadata; shrunk to `fit` pixels a side if given."""
    with _opened(data) as image:
        if fit:
            image.draft(None, (fit, fit))
        image = _as_rgb(ImageOps.exif_transpose(image))
    if fit:
        image.thumbnail((fit, fit), Image.Resampling.LANCZOS)
    # Generators write their name and prompt into metadata, which would unblind a reviewer.
    image.info = {}
    return image


def checked_size(data: bytes) -> tuple[int, int]:
    """The size that `load_pixels` would give, or its error."""
    with _opened(data) as image:
        width, height = image.size
        # At an eighth of its size a JPEG is still read to its last byte, and sooner.
        image.draft(None, (1, 1))
        _as_rgb(ImageOps.exif_transpose(image))
        on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (height, width) if on_its_side else (width, height)


def embedded_texts(path: Path) -> dict[str, str]:
    """The texts before an image's pixels. An EXIF comment goes under `parameters`, as in PNG."""
    try:
        with Image.open(path, formats=_FORMATS) as image:
            texts = {key: text for key, text in image.info.items() if isinstance(text, str)}
            exif = image.getexif() if "exif" in image.info else Image.Exif()
            comment = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.UserComment)
    except Exception:  # noqa: BLE001 - the check of its pixels reports a damaged file.
        return {}
    if isinstance(comment, bytes) and comment.startswith(b"UNICODE\0"):
        texts.setdefault("parameters", comment[8:].decode("utf-16-be", "replace"))
    return {str(key): text for key, text in texts.items()}


def for_models(data: bytes) -> tuple[str, bytes]:
    """A media type and a file that holds exactly the pixels of `load_pixels`, and nothing else.

    That is the file itself where it can be, since a photograph is ten times larger as a PNG.
    `data` must be an imported image, which is known to decode.
    """
    with _opened(data) as image:
        if image.format == "PNG":
            image.load()  # Its text may follow its pixels.
    segments = {name for name, _ in getattr(image, "applist", ())}
    plain = image.mode == "RGB" and set(image.info) <= _HARMLESS_INFO and segments <= {"APP0"}
    # Not WebP, which llama.cpp cannot decode.
    if plain and image.format in ("JPEG", "PNG"):
        return Image.MIME[image.format], data
    return "image/png", encode(load_pixels(data), "PNG", compress_level=1)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if not has_image_signature(data):
        raise UnreadableImageError("is not a JPEG, PNG, WebP or AVIF file")
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise UnreadableImageError(
                f"has {image.width} x {image.height} pixels, over the limit of "
                f"{MAX_IMAGE_PIXELS // 1_000_000} megapixels"
            )
        yield image
    except UnreadableImageError:
        raise
    except Exception as error:  # Damaged files make Pillow raise errors of almost any type.
        if "MAX_TEXT" in str(error):
            raise UnreadableImageError("holds more than the limit of 64 MB of text") from error
        raise UnreadableImageError("is cut short or damaged") from error


def _as_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
        image = image.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        image = _in_srgb(image, profile)
    return image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, source, srgb, outputMode="RGB") or image
    except (ImageCms.PyCMSError, OSError):
        return image  # Browsers ignore a broken profile too.


def encode(image: Image.Image, image_format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()
