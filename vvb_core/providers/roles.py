"""A role: a name, and the model and settings that answer under it."""

import ipaddress
import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from vvb_core.errors import InputError
from vvb_core.formats.release import digest

_OPENAI = "https://api.openai.com/v1"
_OURS_TO_SET = {"messages", "model", "stream", "n"}

Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


class Usage(Struct, frozen=True):
    """Tokens. `cached` is part of `input`, and `output` includes reasoning."""

    input: int
    cached: int
    output: int


class Prices(Struct, frozen=True, forbid_unknown_fields=True):
    """Dollars for a million tokens."""

    input: Amount
    output: Amount
    cached_input: Amount | None = None


class ModelSettings(Struct, frozen=True):
    model: Annotated[str, Meta(min_length=1)]
    base_url: str | None = None
    api_key_env: str | None = "OPENAI_API_KEY"
    timeout_seconds: Positive = 600
    response_format: str | None = "json_schema"
    schema_name: str = "visionvaluebench"
    max_tokens: Count | None = None
    max_tokens_field: str = "max_tokens"
    temperature: Amount | None = None
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] | None = None
    max_in_flight: Count | None = None
    calls_per_minute: Positive | None = None
    prices: Prices | None = None


@dataclass(frozen=True)
class Role:
    name: str
    settings: ModelSettings

    @cached_property
    def base_url(self) -> str:
        given = self.settings.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI
        return given.strip().rstrip("/").removesuffix("/chat/completions")

    @property
    def response_format(self) -> str:
        asked = self.settings.response_format
        return asked if asked in ("json_schema", "json_object") else "none"

    @cached_property
    def description(self) -> dict[str, object]:
        """All that shapes its replies, and no secret: an extra body may hold one."""
        settings = self.settings
        return {
            "model": settings.model,
            "base_url": self.base_url,
            "response_format": self.response_format,
            "max_tokens": settings.max_tokens,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort or None,
            "extra_body_sha256": digest(settings.extra_body) if settings.extra_body else None,
        }

    @cached_property
    def sha256(self) -> str:
        # With the name, because roles that share a model must each draw a reply of their own.
        return digest([self.name, self.description])

    def cost(self, usage: Usage) -> float | None:
        if (prices := self.settings.prices) is None:
            return None
        cached_price = prices.input if prices.cached_input is None else prices.cached_input
        fresh = (usage.input - usage.cached) * prices.input
        return (fresh + usage.cached * cached_price + usage.output * prices.output) / 1e6

    def api_key(self) -> str | None:
        variable = self.settings.api_key_env
        key = os.environ.get(variable, "").strip() if variable else ""
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{variable} holds spaces or non-ASCII characters. Set it to the key.")
        if variable and not key and not _is_local(self.base_url):
            raise InputError(
                f"{self.name} needs a key, but {variable} is not set. Set it in the environment, "
                'or write "api_key_env": null if the server takes no key.'
            )
        return key or None

    def check(self, origin: str) -> None:
        """No message repeats a value, since a key may have been pasted in its place."""
        settings = self.settings
        if not _is_plain_url(self.base_url):
            raise InputError(
                f"{origin}: `base_url` of {self.name} must be an http or https address with no "
                "password or query, such as http://localhost:8000/v1."
            )
        names = (settings.model, settings.reasoning_effort or "", settings.max_tokens_field)
        if not all(name.isprintable() and name == name.strip() for name in names):
            raise InputError(
                f"{origin}: `model`, `reasoning_effort` or `max_tokens_field` of {self.name} has "
                "a stray space or an invisible character in it. Type it again."
            )
        if settings.api_key_env and not re.fullmatch(r"[A-Za-z_]\w*", settings.api_key_env):
            raise InputError(
                f"{origin}: `api_key_env` of {self.name} must be the name of an environment "
                "variable, such as OPENAI_API_KEY, and not the key itself."
            )
        if taken := _OURS_TO_SET & set(settings.extra_body or ()):
            raise InputError(
                f"{origin}: `extra_body` of {self.name} may not set `{min(taken)}`. Remove it."
            )


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    plain = url.isprintable() and not re.search(r"[\s?#]", url) and "@" not in parts.netloc
    return reachable and plain and parts.scheme in ("http", "https")


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))
