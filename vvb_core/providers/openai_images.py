"""The OpenAI-compatible images endpoints: /images/generations and /images/edits."""

import json
from collections.abc import Sequence
from typing import Any

import httpx
import msgspec

from vvb_core.providers.calls import ImageCall
from vvb_core.providers.deliveries import Delivery, from_base64
from vvb_core.providers.failures import CallError
from vvb_core.providers.pictures import media_type_of
from vvb_core.providers.reply_fields import field, text, tokens
from vvb_core.providers.roles import Usage
from vvb_core.providers.transport import Transport


async def draw(transport: Transport, call: ImageCall, pictures: Sequence[str]) -> Delivery:
    role, settings = call.role, call.role.settings
    # No response_format: GPT image models reject it, and either form of reply is read.
    asked = {"model": settings.model, "prompt": call.text, "n": 1}
    asked |= {"size": settings.size, "quality": settings.quality} | call.extras
    given = {name: value for name, value in asked.items() if value is not None}
    if pictures:
        return _read(await transport.post(role, "/images/edits", *_form(given, pictures)))
    return _read(await transport.post(role, "/images/generations", msgspec.json.encode(given)))


def _form(given: dict[str, Any], pictures: Sequence[str]) -> tuple[bytes, str]:
    name = "image" if len(pictures) == 1 else "image[]"
    files = []
    for number, data_url in enumerate(pictures, start=1):
        media_type = media_type_of(data_url)
        file_name = f"image-{number}.{media_type.removeprefix('image/')}"
        files.append((name, (file_name, from_base64(data_url), media_type)))
    fields = {
        key: each if isinstance(each, str) else json.dumps(each) for key, each in given.items()
    }
    form = httpx.Request("POST", "/", data=fields, files=files)
    return form.read(), form.headers["Content-Type"]


def _read(document: dict[str, Any]) -> Delivery:
    if (image := field(document, "data", 0)) is None:
        raise CallError("empty_reply", "the reply has no data")
    encoded, url = field(image, "b64_json"), text(image, "url")
    if url.startswith("data:"):
        encoded, url = url, ""
    sent, output = (tokens(document, "usage", name) for name in ("input_tokens", "output_tokens"))
    return Delivery(
        from_base64(encoded),
        url,
        "the reply has neither base64 in b64_json nor a url",
        revised_prompt=text(image, "revised_prompt") or None,
        model=text(document, "model"),
        usage=Usage(sent, 0, output) if sent else None,
    )
