"""Finding the JSON object in what a model wrote."""

import json
import re
from typing import Any, TypeVar

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.json_files import parse_json
from vvb_core.formats.text import Notify
from vvb_core.providers.failures import InvalidReplyError

T = TypeVar("T")

_OBJECT_START = re.compile(r'\{\s*"')


def json_in(content: str, notify: Notify) -> dict[str, Any]:
    """The object, whether it stands alone, in a code fence, or after words or thinking."""
    text = content.strip()
    if not text.startswith(("{", "```")):
        # Thinking may hold drafts of the answer. Some servers leave out its opening tag.
        _, closed, answer = text.partition("</think>")
        if not closed and text.startswith("<think>"):
            raise InvalidReplyError("the reply is all thinking, with no JSON object after it")
        text = answer if closed else text
    found = _objects(text)
    if not found:
        raise InvalidReplyError("the reply holds no JSON object")
    source, value = max(found, key=lambda each: len(each[0]))
    if any(other.keys() == value.keys() and other != value for _, other in found):
        raise InvalidReplyError("the reply holds two different answers; give one JSON object")
    try:
        checked: dict[str, Any] = parse_json(source, "A model's reply", notify)
    except InputError as error:
        raise InvalidReplyError(str(error)) from error
    return checked


def shaped(reply: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        fault = str(error).replace(r"`str` matching regex '\\S'", "text that is not blank")
        raise InvalidReplyError(fault) from error


def _objects(text: str) -> list[tuple[str, dict[str, Any]]]:
    found, end = [], 0
    while start := _OBJECT_START.search(text, end):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise InvalidReplyError(f"the reply is not valid JSON ({error})") from error
        found.append((text[start.start() : end], value))
    return found
