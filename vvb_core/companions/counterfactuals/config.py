"""The config that `build` and `run` share, and images that are sent without being stored."""

import asyncio

from vvb_core.companions.asking import ASKED
from vvb_core.providers.calls import Picture
from vvb_core.providers.config import Group
from vvb_core.providers.pictures import data_url
from vvb_core.store.images import content_hash

GROUPS = {**ASKED, "editor": Group(draws=True), "checker": Group()}


def loose_picture(image_file: bytes) -> Picture:
    return Picture(content_hash(image_file), lambda: asyncio.to_thread(data_url, image_file))
