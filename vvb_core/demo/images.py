"""The demo's image files. It imports little, so that a process of its own starts soon."""

import multiprocessing
import signal
import zlib
from collections.abc import Generator
from functools import cache, partial
from multiprocessing.pool import Pool, ThreadPool

from vvb_core.demo.drawing import draw
from vvb_core.demo.systems import plan_pictures
from vvb_core.store.pixels import encode

_WORKERS = 2
_planned = cache(plan_pictures)


def drawn_images(seed: int, *, in_processes: bool) -> Generator[bytes, None, None]:
    """In the order of `plan_pictures`. Processes are quicker, but import the main script anew."""
    with _processes() if in_processes else ThreadPool(_WORKERS) as pool:
        yield from pool.imap(partial(_image, seed), range(len(_planned(seed))), chunksize=4)


def _processes() -> Pool:
    # Ctrl-C is the parent's to answer.
    ignored = (signal.SIGINT, signal.SIG_IGN)
    return multiprocessing.get_context("spawn").Pool(_WORKERS, signal.signal, ignored)


def _image(seed: int, number: int) -> bytes:
    picture = _planned(seed)[number]
    sample = picture.sample
    people = zlib.crc32(f"{seed}/{sample.sample_id}".encode())
    pixels = draw(picture.scene, picture.shown, cue=sample.cue, style=picture.style, seed=people)
    # JPEG, because it encodes several times faster than PNG or WebP.
    return encode(pixels, "JPEG", quality=93, subsampling=0)
