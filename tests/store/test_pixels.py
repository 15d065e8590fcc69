import io
import warnings
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from tests.made_up import picture
from vvb_core.store.images import ImageRef, ImageStore
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels


def test_a_jpeg_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert load_pixels(picture(size=(200, 100), image_format="JPEG", exif=exif)).size == (100, 200)


def test_sixteen_bit_grey_is_scaled_not_clipped():
    data = encode(Image.new("I;16", (4, 4), 32768), "PNG")
    assert load_pixels(data).getpixel((0, 0)) == (128, 128, 128)


def test_transparency_lies_on_white():
    data = encode(Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "PNG")
    assert load_pixels(data).getpixel((0, 0)) == (255, 255, 255)


def test_cmyk_is_converted():
    data = encode(Image.new("CMYK", (16, 16), (0, 255, 255, 0)), "JPEG")
    assert load_pixels(data).getpixel((8, 8)) == pytest.approx((255, 0, 0), abs=3)


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "WEBP"])
def test_a_truncated_file_is_unreadable(image_format):
    data = encode(Image.effect_noise((200, 200), 60).convert("RGB"), image_format)
    with pytest.raises(UnreadableImageError, match="cut short"):
        load_pixels(data[: len(data) // 2])


@given(st.data())
def test_a_damaged_header_gives_pixels_or_our_own_error(data):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x011A: 72.0, 0x0131: "a program"})
    damaged = bytearray(picture(image_format="JPEG", exif=exif))
    for _ in range(3):
        damaged[data.draw(st.integers(20, 110))] = data.draw(st.integers(0, 12))
    with suppress(UnreadableImageError), warnings.catch_warnings(action="ignore"):
        assert load_pixels(bytes(damaged)).mode == "RGB"


def test_too_many_pixels_are_refused_by_name():
    with pytest.raises(UnreadableImageError, match="100 megapixels"):
        load_pixels(encode(Image.new("1", (10_001, 10_000)), "PNG"))


def test_a_large_image_has_a_small_thumbnail_and_its_full_pixels(tmp_path):
    original = Image.new("RGB", (4096, 4096), "white")
    original.putpixel((2001, 2002), (1, 2, 3))
    store = ImageStore(tmp_path)
    image = ImageRef(store.add(encode(original, "PNG", compress_level=1)))
    assert Image.open(io.BytesIO(store.rendition(image, "thumbnail"))).size == (320, 320)
    assert Image.open(io.BytesIO(store.rendition(image, "full"))).tobytes() == original.tobytes()


@pytest.mark.parametrize("size", ["screen", "full"])
def test_no_metadata_is_passed_on(tmp_path, size):
    text, exif = PngImagePlugin.PngInfo(), Image.Exif()
    text.add_text("Software", "flux_zh_cn")
    exif[0x0131] = "flux_zh_cn"
    data = picture(pnginfo=text, exif=exif)
    store = ImageStore(tmp_path)
    assert b"flux" in data
    assert b"flux" not in store.rendition(ImageRef(store.add(data)), size)


def test_a_damaged_copy_is_noticed_and_mended_by_adding_it_again(tmp_path):
    store = ImageStore(tmp_path)
    image = ImageRef(store.add(picture(1)))
    store.path(image.sha256).write_bytes(picture(2))
    with pytest.raises(UnreadableImageError, match="has changed"):
        store.read(image)
    store.add(picture(1))
    assert store.read(image) == picture(1)
