"""Gemini's generateContent, asked for an image. Pictures to edit are further parts."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import msgspec

from vvb_core.providers.calls import ImageCall
from vvb_core.providers.failures import CallError
from vvb_core.providers.pictures import from_base64, media_type_of
from vvb_core.providers.prices import Usage
from vvb_core.providers.reply_fields import field, text, tokens
from vvb_core.providers.roles import ModelSettings
from vvb_core.providers.wires.base import HOSTED_SETTINGS, Delivery, ImageWire

_URL = "https://generativelanguage.googleapis.com/v1beta"
_FILTERED = frozenset(
    (
        *("SAFETY", "PROHIBITED_CONTENT", "RECITATION", "BLOCKLIST", "SPII", "ESCALATION"),
        *("IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "IMAGE_OTHER"),
    )
)
# With room to spare.
_MOST_IMAGE_TOKENS = {"2K": 2000, "4K": 4000}
_MOST_TOKENS_OF_A_SMALL_IMAGE = 1400
_MOST_THINKING_TOKENS = 2000
# A sentence beside the image costs next to nothing.
_CAPTION_TOKENS = 100


class GeminiImages(ImageWire):
    settings = (*HOSTED_SETTINGS, "size", "aspect_ratio")
    key_variable = "GEMINI_API_KEY"

    @classmethod
    def usual_url(cls) -> str:
        return _URL

    @classmethod
    def key_urls(cls) -> tuple[str, ...]:
        return (_URL,)

    @classmethod
    def key_headers(cls, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    @classmethod
    def shaping(cls, settings: ModelSettings) -> dict[str, object]:
        return {"api": settings.api, "size": settings.size, "aspect_ratio": settings.aspect_ratio}

    @classmethod
    def longest_reply(cls, settings: ModelSettings) -> Usage:
        image = _MOST_IMAGE_TOKENS.get(settings.size or "", _MOST_TOKENS_OF_A_SMALL_IMAGE)
        return Usage(output=image + _MOST_THINKING_TOKENS, image_output=image)

    @classmethod
    def has_one_price(cls, settings: ModelSettings, usage: Usage | None) -> bool:
        thinks = (
            usage and usage.image_output and usage.output - usage.image_output > _CAPTION_TOKENS
        )
        return not thinks

    @classmethod
    def repeat_body(cls, settings: ModelSettings, repeat: int) -> dict[str, Any]:
        config = field(settings.extra_body, "generationConfig")
        if repeat and isinstance(config, dict) and isinstance(config.get("seed"), int):
            return {"generationConfig": config | {"seed": config["seed"] + repeat}}
        return {}

    async def draw(self, call: ImageCall, pictures: Sequence[str]) -> Delivery:
        settings = self.role.settings
        parts: list[object] = [{"text": call.text}]
        for url in pictures:
            data = {"mimeType": media_type_of(url), "data": url.split(",")[1]}
            parts.append({"inlineData": data})
        generation: dict[str, object] = {"responseModalities": ["TEXT", "IMAGE"]}
        shape = {"aspectRatio": settings.aspect_ratio, "imageSize": settings.size}
        if any(shape.values()):
            generation["imageConfig"] = {name: value for name, value in shape.items() if value}
        body = {"contents": [{"role": "user", "parts": parts}], "generationConfig": generation}
        path = f"/models/{quote(settings.model.removeprefix('models/'), safe='')}:generateContent"
        encoded = msgspec.json.encode(_merged(body, call.extras))
        return _read(await self.transport.post(self.role, path, encoded))


def _merged(ours: object, theirs: object) -> object:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours | {name: _merged(ours.get(name), value) for name, value in theirs.items()}
    return theirs


def _read(document: dict[str, Any]) -> Delivery:
    candidate = field(document, "candidates", 0)
    listed = field(candidate, "content", "parts")
    # A thinking model also sends its drafts, marked as thoughts.
    parts = [p for p in listed if not field(p, "thought")] if isinstance(listed, list) else []
    images = [data for part in parts if (data := field(part, "inlineData", "data"))]
    model = text(document, "modelVersion")
    usage = _usage(field(document, "usageMetadata"), has_image=bool(images))
    if blocked := text(document, "promptFeedback", "blockReason"):
        return Delivery(words=f"blockReason is {blocked}", refused=True, model=model, usage=usage)
    if candidate is None:
        raise CallError("empty_reply", "the reply has no candidates", usage=usage)
    reason, words = text(candidate, "finishReason"), [text(part, "text") for part in parts]
    # The model itself declines in words, and then ends as if all were well.
    declined = reason == "STOP" and not images and bool("".join(words).strip())
    refused = declined or reason in _FILTERED
    said = [f"finishReason is {reason or 'absent'}.", text(candidate, "finishMessage"), *words]
    return Delivery(
        data=from_base64(images[-1]) if images and not refused else b"",
        words=" ".join(said),
        refused=refused,
        model=model,
        usage=usage,
    )


def _usage(usage: object, *, has_image: bool) -> Usage | None:
    if not (sent := tokens(usage, "promptTokenCount")):
        return None
    thoughts = tokens(usage, "thoughtsTokenCount")
    output = max(
        tokens(usage, "totalTokenCount") - sent, tokens(usage, "candidatesTokenCount") + thoughts
    )
    drawn = _image_tokens(field(usage, "candidatesTokensDetails"))
    return Usage(
        input=sent,
        image_input=_image_tokens(field(usage, "promptTokensDetails")),
        output=output,
        image_output=drawn or (output - thoughts if has_image else 0),
    )


def _image_tokens(details: object) -> int:
    listed = details if isinstance(details, list) else []
    return sum(tokens(each, "tokenCount") for each in listed if text(each, "modality") == "IMAGE")
