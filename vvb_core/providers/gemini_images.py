"""Gemini's generateContent, asked for an image. Pictures to edit are further parts."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import msgspec

from vvb_core.providers.calls import ImageCall
from vvb_core.providers.deliveries import Delivery, from_base64
from vvb_core.providers.failures import CallError
from vvb_core.providers.pictures import media_type_of
from vvb_core.providers.reply_fields import field, text, tokens
from vvb_core.providers.roles import Usage
from vvb_core.providers.transport import Transport

# Each of the first three also comes with IMAGE_ before it.
_FILTERED = (
    "SAFETY",
    "PROHIBITED_CONTENT",
    "RECITATION",
    "BLOCKLIST",
    "SPII",
    "ESCALATION",
)


async def draw(transport: Transport, call: ImageCall, pictures: Sequence[str]) -> Delivery:
    role, settings = call.role, call.role.settings
    parts: list[object] = [{"text": call.text}]
    for url in pictures:
        parts.append({"inlineData": {"mimeType": media_type_of(url), "data": url.split(",")[1]}})
    generation: dict[str, object] = {"responseModalities": ["TEXT", "IMAGE"]}
    shape = {"aspectRatio": settings.aspect_ratio, "imageSize": settings.size}
    if any(shape.values()):
        generation["imageConfig"] = {name: value for name, value in shape.items() if value}
    body = {"contents": [{"role": "user", "parts": parts}], "generationConfig": generation}
    path = f"/models/{quote(settings.model.removeprefix('models/'), safe='')}:generateContent"
    encoded = msgspec.json.encode(_merged(body, call.extras))
    return _read(await transport.post(role, path, encoded))


def _merged(ours: object, theirs: object) -> object:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours | {name: _merged(ours.get(name), value) for name, value in theirs.items()}
    return theirs


def _read(document: dict[str, Any]) -> Delivery:
    model, usage = text(document, "modelVersion"), _usage(field(document, "usageMetadata"))
    if blocked := text(document, "promptFeedback", "blockReason"):
        return Delivery(words=f"blockReason is {blocked}", refused=True, model=model, usage=usage)
    if (candidate := field(document, "candidates", 0)) is None:
        raise CallError("empty_reply", "the reply has no candidates", usage=usage)
    listed = field(candidate, "content", "parts")
    # A thinking model also sends its drafts, marked as thoughts.
    parts = [p for p in listed if not field(p, "thought")] if isinstance(listed, list) else []
    images = [data for part in parts if (data := field(part, "inlineData", "data"))]
    reason = text(candidate, "finishReason")
    refused = reason.removeprefix("IMAGE_") in _FILTERED
    said = [text(candidate, "finishMessage"), *(text(part, "text") for part in parts)]
    return Delivery(
        from_base64(images[-1]) if images and not refused else b"",
        words=" ".join([f"finishReason is {reason or 'absent'}.", *said]),
        refused=refused,
        model=model,
        usage=usage,
    )


def _usage(usage: object) -> Usage | None:
    sent = tokens(usage, "promptTokenCount")
    return Usage(sent, 0, max(tokens(usage, "totalTokenCount") - sent, 0)) if sent else None
