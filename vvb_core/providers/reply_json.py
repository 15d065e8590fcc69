"""Finding the JSON object in what a model wrote."""

import json
import re
from typing import Any, TypeVar

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.json_files import parse_json
from vvb_core.formats.text import Notify
from vvb_core.providers.failures import CallError, InvalidReplyError

T = TypeVar("T")

_OBJECT_START = re.compile(r'\{\s*"')
_ONLY_AN_OPENING = re.compile(r"\s*(```\w*\s*)?\{?\s*")
_HALF_A_NUMBER = re.compile(r"((?<=\d)[.eE][+-]?|-)$")
_BREAKS_OFF = "the reply's JSON breaks off before its end"


def json_in(content: str, notify: Notify) -> dict[str, Any]:
    """The object, whether it stands alone, in a code fence, or after words or thinking.

    Raises InvalidReplyError, or CallError if the reply breaks off, which is no fault of the model.
    """
    text = content.strip()
    if not text.startswith(("{", "```")):
        # Thinking may hold drafts of the answer. Some servers leave out its opening tag.
        _, closed, answer = text.partition("</think>")
        if not closed and text.startswith("<think>"):
            raise CallError("broken_reply", "the reply breaks off while the model is thinking")
        text = answer if closed else text
    found = _objects(text)
    if not found and _ONLY_AN_OPENING.fullmatch(text):
        raise CallError("broken_reply", _BREAKS_OFF)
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
            if _breaks_off(text[start.start() :]):
                raise CallError("broken_reply", _BREAKS_OFF) from error
            raise InvalidReplyError(f"the reply is not valid JSON ({error})") from error
        found.append((text[start.start() : end], value))
    return found


def _breaks_off(source: str) -> bool:
    """Whether it is sound JSON as far as it goes."""
    try:
        msgspec.json.decode(_HALF_A_NUMBER.sub("", source.rstrip().removesuffix("```").rstrip()))
    except (msgspec.DecodeError, RecursionError) as error:
        return "truncated" in str(error)
    return False
