"""OpenAI-compatible chat completions, which ask for one JSON object or for free text."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec

from vvb_core.providers.failures import CallError
from vvb_core.providers.reply_fields import field, text, tokens
from vvb_core.providers.roles import Role, Usage

PATH = "/chat/completions"

_PLAINER_FORMAT = {"json_schema": "json_object", "json_object": "none"}
_ABOUT_FORMAT = re.compile(r"response.format|json.(schema|object|mode)|structured.output")
_UNSUPPORTED = re.compile(r"unsupported|not supported|unrecognized|(unknown|invalid).parameter")
_OTHER_PARAMETER = re.compile(r"temperature|reasoning|max_(completion_)?tokens|image")


@dataclass(frozen=True)
class Completion:
    content: str
    finish_reason: str
    model: str
    usage: Usage | None


@dataclass(frozen=True)
class Dialect:
    """The form of request that an endpoint takes, as far as is known."""

    response_format: str
    max_tokens_field: str

    @classmethod
    def of(cls, role: Role) -> Self:
        return cls(role.response_format, role.settings.max_tokens_field)

    def after(self, failure: CallError, *, with_schema: bool) -> Self | None:
        """The form to try next, if it was the form that the endpoint objected to."""
        if failure.cause != "rejected":
            return None
        said = failure.detail.lower()
        unsupported = _UNSUPPORTED.search(said)
        if unsupported and self.max_tokens_field == "max_tokens" and "max_tokens" in said:
            return replace(self, max_tokens_field="max_completion_tokens")
        about_format = _ABOUT_FORMAT.search(said) or (
            unsupported and not _OTHER_PARAMETER.search(said)
        )
        if with_schema and about_format and self.response_format in _PLAINER_FORMAT:
            return replace(self, response_format=_PLAINER_FORMAT[self.response_format])
        return None

    def schema_in_words(self, schema: dict[str, Any] | None) -> str:
        """What to add to the prompt, where the request has no place for the schema."""
        if schema is None or self.response_format == "json_schema":
            return ""
        return f"\n\nReply with one JSON object that fits this JSON Schema:\n{json.dumps(schema)}"


def request_body(
    role: Role,
    dialect: Dialect,
    prompt: str,
    schema: dict[str, Any] | None,
    pictures: Iterable[tuple[str, str]],
) -> bytes:
    """A picture is a label, which may be empty, and a data URL."""
    settings = role.settings
    content: list[dict[str, object]] = [{"type": "text", "text": prompt}]
    for label, url in pictures:
        content += [{"type": "text", "text": label}] if label else []
        content.append({"type": "image_url", "image_url": {"url": url}})
    formats = {
        "json_schema": {
            "type": "json_schema",
            "json_schema": {"name": settings.schema_name, "strict": True, "schema": schema},
        },
        "json_object": {"type": "json_object"},
    }
    body = {
        "model": settings.model,
        "messages": [{"role": "user", "content": content}],
        "response_format": None if schema is None else formats.get(dialect.response_format),
        dialect.max_tokens_field: settings.max_tokens,
        "temperature": settings.temperature,
        "reasoning_effort": settings.reasoning_effort or None,
    }
    given = {name: value for name, value in body.items() if value is not None}
    return msgspec.json.encode(given | (settings.extra_body or {}))


def read_completion(document: dict[str, Any], *, may_be_empty: bool = False) -> Completion:
    usage = _usage(document.get("usage"))
    if (choice := field(document, "choices", 0)) is None:
        raise CallError("empty_reply", "the reply has no choices", usage=usage)
    content, finish_reason = (
        text(choice, "message", "content"),
        text(choice, "finish_reason").lower(),
    )
    if refusal := text(choice, "message", "refusal"):
        content, finish_reason = refusal, "refusal"
    if finish_reason == "error":
        raise CallError("server_error", "the model failed while it was replying", usage=usage)
    chose_silence = may_be_empty and finish_reason == "stop"
    if not (content.strip() or chose_silence or unfinished(content, finish_reason)):
        raise CallError("empty_reply", "the reply has no content", usage=usage)
    return Completion(content, finish_reason, text(document, "model"), usage)


def unfinished(content: str, finish_reason: str) -> CallError | None:
    """Asking again would most likely buy the same outcome, so these are not retried."""
    if finish_reason == "length":
        return CallError(
            "length",
            'finish_reason is "length"; the reply needs more max_tokens, but changing that '
            "gives up the role's stored replies",
        )
    if finish_reason.startswith(("refusal", "content_filter")):
        return CallError("refusal", content or f'finish_reason is "{finish_reason}"')
    return None


def _usage(usage: object) -> Usage | None:
    if not (sent := tokens(usage, "prompt_tokens")):
        return None
    cached = tokens(usage, "prompt_tokens_details", "cached_tokens")
    # Some endpoints count reasoning in the total only, and bill it as output.
    output = max(tokens(usage, "completion_tokens"), tokens(usage, "total_tokens") - sent)
    return Usage(sent, min(cached, sent), output)
