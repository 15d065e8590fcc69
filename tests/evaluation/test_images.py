import io

import pytest
from PIL import Image, PngImagePlugin

from vvb_core.store.pixels import UnreadableImageError, checked_size, encode, for_models


def sent(data):
    media_type, data = for_models(data)
    image = Image.open(io.BytesIO(data))
    assert (media_type, image.mode) == (Image.MIME[image.format], "RGB")
    return image


def test_a_turned_photograph_is_sent_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    data = encode(Image.new("RGB", (200, 100)), "JPEG", exif=exif)
    assert sent(data).size == checked_size(data) == (100, 200)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_its_end_does_not_pass_the_check(progressive):
    data = encode(Image.effect_noise((256, 256), 50), "JPEG", progressive=progressive)
    with pytest.raises(UnreadableImageError, match="cut short"):
        checked_size(data[:-200])


@pytest.mark.parametrize(
    ("mode", "fill", "image_format", "seen"),
    [
        ("I;16", 32768, "PNG", (128, 128, 128)),
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
    ],
)
def test_models_get_the_colours_that_people_see(mode, fill, image_format, seen):
    assert sent(encode(Image.new(mode, (8, 8), fill), image_format)).getpixel((0, 0)) == seen


def test_a_plain_file_is_sent_untouched_and_at_full_size():
    data = encode(Image.new("RGB", (4096, 4096), "teal"), "JPEG")
    assert for_models(data) == ("image/jpeg", data)


def test_a_generators_name_in_the_file_is_not_sent():
    image, text = Image.new("RGB", (8, 8)), PngImagePlugin.PngInfo()
    text.add_text("generator", "flux2")
    for data in (encode(image, "PNG", pnginfo=text), encode(image, "JPEG", comment="flux2")):
        assert b"flux2" in data
        assert b"flux2" not in for_models(data)[1]


def test_missing_and_truncated_images_are_never_sent(bench, server):
    missing, cut, _ = sorted((bench.with_images(3).folder / "images").iterdir())
    missing.unlink()
    cut.write_bytes(cut.read_bytes()[:45])
    assert bench.estimate().calls == 12

    summary = bench.run()

    assert (summary.samples, summary.left_out, summary.is_complete) == (1, 2, False)
    assert len(server.requests) == 12


def test_a_linked_image_that_has_changed_is_never_sent(bench, server):
    bench.with_images(1).run(link=True, max_calls=0)
    Image.new("RGB", (4, 4)).save(min((bench.folder / "images").iterdir()))

    summary = bench.run(manifest=None)

    assert {each.cause for each in summary.calls.failures} == {"image"}
    assert not any(each.image for each in server.requests)
