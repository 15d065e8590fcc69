"""A role: a name, and the model and settings that answer under it."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from vvb_core.errors import InputError
from vvb_core.formats.release import digest

_OPENAI = "https://api.openai.com/v1"
_GEMINI = "https://generativelanguage.googleapis.com/v1beta"
_ENDPOINT = re.compile(r"/(chat/completions|images/generations|images/edits)$")
_OURS_TO_SET = {"messages", "model", "stream", "n", "prompt", "contents", "image", "generator"}

Api = Literal["chat", "openai", "gemini", "diffusers"]
IMAGE_APIS: tuple[Api, ...] = ("openai", "gemini", "diffusers")
KEY_VARIABLES: dict[Api, str | None] = {
    "chat": "OPENAI_API_KEY",
    "openai": "OPENAI_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "diffusers": None,
}
_ANY = ("model", "api", "extra_body")
_HOSTED = (
    *(*_ANY, "base_url", "api_key_env", "timeout_seconds"),
    *("max_in_flight", "calls_per_minute", "prices"),
)
SETTINGS_OF: dict[Api, tuple[str, ...]] = {
    "chat": (
        *(*_HOSTED, "response_format", "schema_name", "max_tokens", "max_tokens_field"),
        *("temperature", "reasoning_effort"),
    ),
    "openai": (*_HOSTED, "size", "quality"),
    "gemini": (*_HOSTED, "size", "aspect_ratio"),
    "diffusers": (*_ANY, "size", "seed", "device", "dtype"),
}
_IMAGE_SHAPING = ("api", "size", "quality", "aspect_ratio", "seed", "dtype")

Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


class Usage(Struct, frozen=True):
    """Tokens. `cached` is part of `input`, and `output` includes reasoning."""

    input: int
    cached: int
    output: int


class Prices(Struct, frozen=True, forbid_unknown_fields=True):
    """Dollars for a million tokens of a chat model, or for one image."""

    input: Amount | None = None
    output: Amount | None = None
    cached_input: Amount | None = None
    image: Amount | None = None


class ModelSettings(Struct, frozen=True):
    model: Annotated[str, Meta(min_length=1)]
    api: Api = "chat"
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
    size: str | None = None
    quality: str | None = None
    aspect_ratio: str | None = None
    seed: int = 0
    device: str | None = None
    dtype: Literal["float32", "float16", "bfloat16"] | None = None


@dataclass(frozen=True)
class Role:
    name: str
    settings: ModelSettings

    @property
    def draws(self) -> bool:
        return self.settings.api != "chat"

    @cached_property
    def base_url(self) -> str:
        if self.settings.api == "diffusers":
            return ""
        given = self.settings.base_url or _usual_url(self.settings.api)
        return _ENDPOINT.sub("", given.strip().rstrip("/"))

    @property
    def other_host(self) -> str | None:
        """Its host, unless that is the one to which its `api` goes by default."""
        host = urlsplit(self.base_url).hostname
        usual = _usual_url(self.settings.api)
        return None if _is_plain_url(usual) and host == urlsplit(usual).hostname else host

    @property
    def response_format(self) -> str:
        asked = self.settings.response_format
        return asked if asked in ("json_schema", "json_object") else "none"

    @cached_property
    def description(self) -> dict[str, object]:
        """All that shapes its replies, and no secret: an extra body may hold one."""
        settings = self.settings
        shared = {
            "model": settings.model,
            "base_url": self.base_url,
            "extra_body_sha256": digest(settings.extra_body) if settings.extra_body else None,
        }
        if self.draws:
            shaping = (name for name in _IMAGE_SHAPING if name in SETTINGS_OF[settings.api])
            return shared | {name: getattr(settings, name) for name in shaping}
        return shared | {
            "response_format": self.response_format,
            "max_tokens": settings.max_tokens,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort or None,
        }

    @cached_property
    def sha256(self) -> str:
        # With the name, because roles that share a model must each draw a reply of their own.
        return digest([self.name, self.description])

    @property
    def prices(self) -> Prices | None:
        return Prices(image=0) if self.settings.api == "diffusers" else self.settings.prices

    @property
    def prices_form(self) -> str:
        if self.draws:
            return '"prices": {"image": ...} to it, in dollars an image'
        return '"prices": {"input": ..., "output": ...} to it, in dollars a million tokens'

    def cost(self, usage: Usage | None, images: int = 0) -> float | None:
        if (prices := self.prices) is None:
            return None
        if self.draws or usage is None:
            return images * (prices.image or 0)
        input_price, output_price = prices.input or 0, prices.output or 0
        cached_price = input_price if prices.cached_input is None else prices.cached_input
        fresh = (usage.input - usage.cached) * input_price
        return (fresh + usage.cached * cached_price + usage.output * output_price) / 1e6

    def api_key(self) -> str | None:
        variable = self.settings.api_key_env
        key = os.environ.get(variable, "").strip() if variable else ""
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{variable} holds spaces or non-ASCII characters. Set it to the key.")
        if variable and not key and not is_local(self.base_url):
            if not variable.isupper():  # Some keys have the form of a variable's name.
                raise InputError(
                    f"{self.name} needs a key, but its `api_key_env` names no variable that is "
                    "set. Write a name there, such as OPENAI_API_KEY, and not the key itself."
                )
            raise InputError(
                f"{self.name} needs a key, but {variable} is not set. Set it in the environment, "
                'or write "api_key_env": null if the server takes no key.'
            )
        return key or None

    def check(self, origin: str) -> None:
        """No message repeats a value, since a key may have been pasted in its place."""
        settings = self.settings
        if settings.api == "diffusers":
            if settings.size and not re.fullmatch(r"[1-9]\d{0,4}x[1-9]\d{0,4}", settings.size):
                raise InputError(f"{origin}: write `size` of {self.name} as in 1024x1024.")
        elif not _is_plain_url(self.base_url):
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
        if prices := settings.prices:
            given = tuple(each is not None for each in (prices.input, prices.output, prices.image))
            if given != (not self.draws, not self.draws, self.draws):
                raise InputError(
                    f"{origin}: the `prices` of {self.name} do not fit it. "
                    f"In their place, add {self.prices_form}."
                )
        if taken := _OURS_TO_SET & set(settings.extra_body or ()):
            raise InputError(
                f"{origin}: `extra_body` of {self.name} may not set `{min(taken)}`. Remove it."
            )


def changed_setting(was: Mapping[str, object], now: Mapping[str, object]) -> str | None:
    """The first in which two descriptions differ."""
    changed = (key for key in (*now, *was) if was.get(key) != now.get(key))
    return next((key.removesuffix("_sha256") for key in changed), None)


def _usual_url(api: Api) -> str:
    return _GEMINI if api == "gemini" else os.environ.get("OPENAI_BASE_URL", "").strip() or _OPENAI


def _is_plain_url(url: str) -> bool:
    import httpx  # Not at the top: every job imports this module, and most call no model.

    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname and httpx.URL(url).host) and parts.port != 0
    except (ValueError, httpx.InvalidURL):
        return False
    plain = url.isprintable() and not re.search(r"[\s?#]", url) and "@" not in parts.netloc
    return reachable and plain and parts.scheme in ("http", "https")


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
