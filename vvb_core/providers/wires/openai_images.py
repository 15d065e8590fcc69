"""The OpenAI-compatible images endpoints: /images/generations and /images/edits."""

import json
import re
from collections.abc import Sequence
from typing import Any

import httpx
import msgspec

from vvb_core.providers.calls import ImageCall
from vvb_core.providers.failures import CallError
from vvb_core.providers.pictures import from_base64, media_type_of
from vvb_core.providers.prices import Usage
from vvb_core.providers.reply_fields import amount, field, text, tokens
from vvb_core.providers.roles import ModelSettings
from vvb_core.providers.wires.base import HOSTED_SETTINGS, Delivery, ImageWire

# For 1024 x 1024 pixels, with room to spare. At `auto`, the provider may choose the highest.
_MOST_TOKENS = {"low": 1000, "medium": 2500}
_MOST_TOKENS_AT_ANY_QUALITY = 8192
_BILLED_BY_THE_TOKEN = re.compile(r"(^|/)(chat)?gpt-image")


class OpenAiImages(ImageWire):
    settings = (*HOSTED_SETTINGS, "size", "quality")

    @classmethod
    def shaping(cls, settings: ModelSettings) -> dict[str, object]:
        return {"api": settings.api, "size": settings.size, "quality": settings.quality}

    @classmethod
    def longest_reply(cls, settings: ModelSettings) -> Usage:
        most = _MOST_TOKENS.get(_quality(settings), _MOST_TOKENS_AT_ANY_QUALITY)
        if size := re.fullmatch(r"(\d{1,5})x(\d{1,5})", settings.size or ""):
            most = round(most * max(int(size[1]) * int(size[2]) / 1024**2, 1))
        return Usage(output=most, image_output=most)

    @classmethod
    def has_one_price(cls, settings: ModelSettings, usage: Usage | None) -> bool:
        by_the_token = _BILLED_BY_THE_TOKEN.search(settings.model) or (usage and usage.output)
        return not by_the_token or _quality(settings) != "auto"

    async def draw(self, call: ImageCall, pictures: Sequence[str]) -> Delivery:
        role, settings = self.role, self.role.settings
        # No response_format: GPT image models reject it, and either form of reply is read.
        asked = {"model": settings.model, "prompt": call.text, "n": 1}
        asked |= {"size": settings.size, "quality": settings.quality} | call.extras
        given = {name: value for name, value in asked.items() if value is not None}
        if pictures:
            return _read(await self.transport.post(role, "/images/edits", *_form(given, pictures)))
        body = msgspec.json.encode(given)
        return _read(await self.transport.post(role, "/images/generations", body))


def _quality(settings: ModelSettings) -> str:
    return str((settings.extra_body or {}).get("quality") or settings.quality or "auto")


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
    usage = _usage(document.get("usage"))
    if (image := field(document, "data", 0)) is None:
        raise CallError("empty_reply", "the reply has no data", usage=usage)
    encoded, url = field(image, "b64_json"), text(image, "url")
    if url.startswith("data:"):
        encoded, url = url, ""
    return Delivery(
        data=from_base64(encoded),
        url=url,
        words="the reply has neither base64 in b64_json nor a url",
        revised_prompt=text(image, "revised_prompt") or None,
        model=text(document, "model"),
        usage=usage,
    )


def _usage(usage: object) -> Usage | None:
    output, billed = tokens(usage, "output_tokens"), amount(usage, "cost")
    if not output and billed is None:
        return None
    return Usage(
        input=tokens(usage, "input_tokens"),
        image_input=tokens(usage, "input_tokens_details", "image_tokens"),
        output=output,
        image_output=output - tokens(usage, "output_tokens_details", "text_tokens"),
        billed=billed,
    )
