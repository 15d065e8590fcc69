"""OpenAI-compatible chat completions, which ask for one JSON object or for free text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from vvb_core.errors import InputError
from vvb_core.formats.text import Notify
from vvb_core.providers.addresses import host_of
from vvb_core.providers.calls import Call, JsonCall, unfinished
from vvb_core.providers.failures import CallError
from vvb_core.providers.prices import Usage
from vvb_core.providers.reply_fields import amount, field, text, tokens
from vvb_core.providers.roles import ModelSettings, Role
from vvb_core.providers.schemas import BOUNDS, Schema, without_bounds
from vvb_core.providers.transport import Transport
from vvb_core.providers.wires.base import HOSTED_SETTINGS, ChatWire, Completion

_LONG_REPLY_TOKENS = 8192
_PLAINER_FORMAT = {"json_schema": "json_object", "json_object": "none"}
_ABOUT_FORMAT = re.compile(r"response.format|json.(schema|object|mode)|structured.output")
_ABOUT_THIS_SCHEMA = re.compile(
    r"invalid schema|format\.schema|too (complex|large|many)|enum|additionalproperties|anyof"
)
_UNSUPPORTED = re.compile(r"unsupported|not supported|unrecognized|(unknown|invalid).parameter")
_OTHER_PARAMETER = re.compile(r"temperature|reasoning|max_(completion_)?tokens|image|service_tier")
# From GPT-5.6 on, OpenAI writes every whole prompt to its cache, at a surcharge, unless it is
# told where the part that calls share ends.
_BILLS_CACHE_WRITES = re.compile(
    r"(^|/)gpt-(5\.([6-9]|\d\d)|[6-9]|[1-9]\d)(?![\dA-Za-z])(?!-turbo)"
)
# OpenAI caches no prefix below 1,024 tokens.
_SHORTEST_CACHED_CHARACTERS = 4096


@dataclass(frozen=True)
class _Dialect:
    """The form of request that an endpoint takes, as far as is known."""

    response_format: str
    max_tokens_field: str
    marks_cache: bool | None
    """None: not yet, but once a reply is billed for a cache write."""
    takes_bounds: bool = True
    refused_stages: frozenset[str] = frozenset()
    """Those whose own schema was refused, although the endpoint takes others."""

    def format_for(self, call: Call[Any]) -> str:
        if not isinstance(call, JsonCall):
            return "text"
        refused = self.response_format == "json_schema" and call.stage in self.refused_stages
        return "json_object" if refused else self.response_format

    def after(self, failure: CallError, call: Call[Any]) -> "_Dialect | None":
        """The form to try next, if it was the form that the endpoint objected to."""
        if failure.cause != "rejected":
            return None
        said, form = failure.detail.lower(), self.format_for(call)
        unsupported = _UNSUPPORTED.search(said)
        if self.marks_cache and "prompt_cache" in said:
            return replace(self, marks_cache=False)
        if unsupported and self.max_tokens_field == "max_tokens" and "max_tokens" in said:
            return replace(self, max_tokens_field="max_completion_tokens")
        if form == "json_schema":
            if self.takes_bounds and any(bound.lower() in said for bound in BOUNDS):
                return replace(self, takes_bounds=False)
            if _ABOUT_THIS_SCHEMA.search(said) and re.search("schema|grammar", said):
                return replace(self, refused_stages=self.refused_stages | {call.stage})
        about_format = _ABOUT_FORMAT.search(said) or (
            unsupported and not _OTHER_PARAMETER.search(said)
        )
        if about_format and form in _PLAINER_FORMAT:
            return replace(self, response_format=_PLAINER_FORMAT[form])
        return None


class ChatCompletions(ChatWire):
    settings = (
        *HOSTED_SETTINGS,
        *("response_format", "schema_name", "max_tokens", "max_tokens_field"),
        *("temperature", "reasoning_effort", "service_tier", "allow_training"),
        "check_prompt_tokens",
    )

    def __init__(self, role: Role, transport: Transport, notify: Notify) -> None:
        super().__init__(role, transport, notify)
        self._dialect = _Dialect(
            response_format=_asked_format(role.settings),
            max_tokens_field=role.settings.max_tokens_field,
            marks_cache=True if _BILLS_CACHE_WRITES.search(role.settings.model) else None,
        )

    @classmethod
    def shaping(cls, settings: ModelSettings) -> dict[str, object]:
        return {
            "response_format": _asked_format(settings),
            "max_tokens": settings.max_tokens,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort or None,
        }

    @classmethod
    def longest_reply(cls, settings: ModelSettings) -> Usage:
        return Usage(output=settings.max_tokens or _LONG_REPLY_TOKENS)

    @classmethod
    def check_ready(cls, role: Role) -> None:
        model = role.settings.model
        trains = host_of(role.base_url) == "openrouter.ai" and "-contributor" in model
        if trains and not role.settings.allow_training:
            raise InputError(
                f"{role.name} is {model}. Its maker trains on all that this tier is sent, which "
                f"would include your images and prompts. Use {model.replace('-contributor', '')} "
                'instead, or agree by adding "allow_training": true to the role.'
            )

    async def complete(
        self, call: Call[Any], pictures: Sequence[str], feedback: str
    ) -> Completion | None:
        dialect = self._dialect
        form = dialect.format_for(call)
        prompt = (*call.pieces, _schema_in_words(call, form), feedback)
        sent = (*prompt, *call.labels)
        body = self._body(call, dialect, "".join(prompt), pictures)
        try:
            document = await self.transport.post(self.role, "/chat/completions", body)
        except CallError as failure:
            if plainer := dialect.after(failure, call):
                self._learn(dialect, plainer, call, failure)
                return None
            if form != "text" or failure.cause != "refusal":
                raise
            # For a probe, a provider's filter is one more way of declining to answer.
            return Completion(
                content=failure.message,
                finish_reason="refusal",
                response_format=form,
                prompt=sent,
                usage=Usage(),
            )
        reply = _read(document, form, sent)
        if reply.usage and reply.usage.cache_write and self._dialect.marks_cache is None:
            self._dialect = replace(self._dialect, marks_cache=True)
        return reply

    def _learn(
        self, tried: _Dialect, plainer: _Dialect, call: Call[Any], failure: CallError
    ) -> None:
        if self._dialect != tried:  # Another call has learnt something meanwhile.
            return
        self._dialect = plainer
        if (form := plainer.format_for(call)) != tried.format_for(call):
            one_stage = plainer.response_format == tried.response_format
            self.notify(
                f"{self.role.name} refused the reply format {tried.format_for(call)}"
                f"{f' at the stage {call.stage}' if one_stage else ''}, so it is sent "
                f"{'no format' if form == 'none' else form}, with the schema in the prompt. "
                f"Every reply is still checked. {failure.message}"
            )

    def _body(
        self, call: Call[Any], dialect: _Dialect, prompt: str, pictures: Sequence[str]
    ) -> bytes:
        settings = self.role.settings
        content = _text_parts(prompt, call.instructions if dialect.marks_cache else "")
        for label, url in zip(call.labels, pictures, strict=True):
            content += [{"type": "text", "text": label}] if label else []
            content.append({"type": "image_url", "image_url": {"url": url}})
        body = {
            "model": settings.model,
            "messages": [{"role": "user", "content": content}],
            "response_format": self._response_format(call, dialect),
            dialect.max_tokens_field: settings.max_tokens,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort or None,
            "service_tier": settings.service_tier,
            "prompt_cache_options": {"mode": "explicit"} if dialect.marks_cache else None,
        }
        given = {name: value for name, value in body.items() if value is not None}
        return msgspec.json.encode(given | (settings.extra_body or {}))

    def _response_format(self, call: Call[Any], dialect: _Dialect) -> Schema | None:
        form = dialect.format_for(call)
        if form == "json_schema" and isinstance(call, JsonCall):
            schema = call.schema if dialect.takes_bounds else without_bounds(call.schema)
            named = {"name": self.role.settings.schema_name, "strict": True, "schema": schema}
            return {"type": form, "json_schema": named}
        return {"type": form} if form == "json_object" else None


def _asked_format(settings: ModelSettings) -> str:
    asked = settings.response_format
    return asked if asked in ("json_schema", "json_object") else "none"


def _schema_in_words(call: Call[Any], form: str) -> str:
    """What to add to the prompt, where the request has no place for the schema."""
    if form == "json_schema" or not isinstance(call, JsonCall):
        return ""
    return f"\n\nReply with one JSON object that fits this JSON Schema:\n{json.dumps(call.schema)}"


def _text_parts(prompt: str, shared: str) -> list[dict[str, object]]:
    """One part, or two if the opening `shared` is to be cached.

    Only then, because Ollama makes each part a message of its own, and may drop the first.
    """
    if not _SHORTEST_CACHED_CHARACTERS <= len(shared) < len(prompt):
        return [{"type": "text", "text": prompt}]
    return [
        {"type": "text", "text": shared, "prompt_cache_breakpoint": {"mode": "explicit"}},
        {"type": "text", "text": prompt.removeprefix(shared)},
    ]


def _read(document: dict[str, Any], form: str, sent: tuple[str, ...]) -> Completion:
    usage = _usage(document)
    if (choice := field(document, "choices", 0)) is None:
        raise CallError("empty_reply", "the reply has no choices", usage=usage)
    content = text(choice, "message", "content")
    finish_reason = text(choice, "finish_reason").lower()
    if refusal := text(choice, "message", "refusal"):
        content, finish_reason = refusal, "refusal"
    if finish_reason == "error":
        raise CallError("server_error", "the model failed while it was replying", usage=usage)
    chose_silence = form == "text" and finish_reason == "stop"
    if not (content.strip() or chose_silence or unfinished(content, finish_reason)):
        raise CallError("empty_reply", "the reply has no content", usage=usage)
    return Completion(
        content=content,
        finish_reason=finish_reason,
        response_format=form,
        prompt=sent,
        model=text(document, "model"),
        usage=usage,
    )


def _usage(document: dict[str, Any]) -> Usage | None:
    usage = document.get("usage")
    if not (sent := tokens(usage, "prompt_tokens")):
        return None
    cached = tokens(usage, "prompt_tokens_details", "cached_tokens")
    written = tokens(usage, "prompt_tokens_details", "cache_write_tokens")
    billed = amount(usage, "cost")
    if billed is not None and field(usage, "is_byok"):
        # With the user's own key at the maker, OpenRouter's figure is only its fee.
        billed += amount(usage, "cost_details", "upstream_inference_cost") or 0
    return Usage(
        # Some endpoints leave what came from their cache out of the prompt's count.
        input=sent + cached if cached > sent else sent,
        cached=cached,
        cache_write=written,
        # Some count reasoning in the total only, and bill it as output.
        output=max(tokens(usage, "completion_tokens"), tokens(usage, "total_tokens") - sent),
        billed=billed,
        at_half_price=text(document, "service_tier") == "flex",
    )
