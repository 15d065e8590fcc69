"""A stored image as a model is sent it."""

import asyncio
import base64
from functools import cache

from vvb_core.providers.calls import Picture
from vvb_core.providers.failures import CallError
from vvb_core.store.images import ImageRef, ImageStore
from vvb_core.store.pixels import UnreadableImageError, for_models


def data_url(image_file: bytes) -> str:
    media_type, data = for_models(image_file)
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def media_type_of(url: str) -> str:
    return url[len("data:") : url.index(";")]


def stored_picture(store: ImageStore, image: ImageRef) -> Picture:
    """Read once, by the first call that needs it."""

    def load() -> str:
        try:
            return data_url(store.read(image))
        except UnreadableImageError as error:
            raise CallError("image", f"the image {error}; import it again") from error

    return Picture(image.sha256, cache(lambda: asyncio.ensure_future(asyncio.to_thread(load))))
