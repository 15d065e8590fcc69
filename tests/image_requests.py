"""Requests for images as the mock server sees them, and replies in each provider's form.

Written from the providers' API references, and sharing no code with the product.
"""

import base64
import hashlib
import io
import json
import re
from dataclasses import dataclass
from email import message_from_bytes, policy

from PIL import Image


@dataclass
class ImageRequest:
    api: str
    path: str
    headers: dict
    body: dict
    """The JSON, or a form's fields. A form's files are (file name, media type) in a list."""
    model: str
    prompt: str
    images: list
    """The files to edit, as bytes."""

    def file_of(self, drawn):
        """By default a plain colour that depends on the model, the prompt and the images."""
        if drawn is None:
            colour = hashlib.sha256(repr((self.model, self.prompt, self.images)).encode()).digest()
            drawn = Image.new("RGB", (16, 16), tuple(colour[:3]))
        return drawn if isinstance(drawn, bytes) else png(drawn)

    def reply(self, data):
        encoded = base64.b64encode(data).decode()
        if self.api == "openai":
            return {"created": 1, "data": [{"b64_json": encoded}]}
        parts = [
            {"text": "Here it is."},
            {"inlineData": {"mimeType": "image/png", "data": encoded}},
        ]
        return gemini_reply(parts)


def png(image):
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def gemini_reply(parts, reason="STOP"):
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 1300},
        "modelVersion": "mock-1",
    }


def image_request(path, sent, headers):
    """None if the path is no image endpoint."""
    if found := re.fullmatch(r"/v1/models/([^/]+):generateContent", path):
        body = json.loads(sent)
        text, *rest = body["contents"][0]["parts"]
        images = [base64.b64decode(part["inlineData"]["data"]) for part in rest]
        return ImageRequest("gemini", path, headers, body, found[1], text["text"], images)
    if path == "/v1/images/generations":
        body, images = json.loads(sent), []
    elif path == "/v1/images/edits":
        body, images = _form(sent, headers["Content-Type"])
    else:
        return None
    return ImageRequest("openai", path, headers, body, body["model"], body["prompt"], images)


def _form(sent, content_type):
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    fields, files = {}, []
    for part in message_from_bytes(head + sent, policy=policy.HTTP).iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        if part.get_filename():
            fields.setdefault(name, []).append((part.get_filename(), part.get_content_type()))
            files.append(part.get_payload(decode=True))
        else:
            fields[name] = part.get_payload(decode=True).decode()
    return fields, files
