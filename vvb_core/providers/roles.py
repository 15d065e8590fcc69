"""A role: a name, and the model and settings that answer under it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from vvb_core.errors import InputError
from vvb_core.formats.release import digest
from vvb_core.providers.addresses import (
    azure_v1_url,
    host_of,
    is_local,
    is_plain_url,
    same_server,
)
from vvb_core.providers.prices import Amount, Prices, Usage
from vvb_core.providers.wires.base import ImageWire, Wire

_ENDPOINT = re.compile(r"/(chat/completions|images/generations|images/edits)$")
_OURS_TO_SET = {"messages", "model", "stream", "n", "prompt", "contents", "image", "generator"}
_TOKEN_PRICES = '"prices": {"input": ..., "output": ...} to it, in dollars a million tokens'

Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


class ModelSettings(Struct, frozen=True, kw_only=True):
    model: Annotated[str, Meta(min_length=1)]
    api: str
    base_url: str | None = None
    api_key_env: str | None = ""
    """Empty: not named, so the provider's usual variable at its own address. None: no key."""
    timeout_seconds: Positive = 600
    response_format: str | None = "json_schema"
    schema_name: str = "visionvaluebench"
    max_tokens: Count | None = None
    max_tokens_field: str = "max_tokens"
    temperature: Amount | None = None
    reasoning_effort: str | None = None
    service_tier: Literal["flex", "default"] | None = None
    allow_training: bool = False
    check_prompt_tokens: bool = True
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
    wire: type[Wire]

    @property
    def draws(self) -> bool:
        return self.wire.draws

    @cached_property
    def base_url(self) -> str:
        if not self.wire.is_hosted:
            return ""
        given = self.settings.base_url or self.wire.usual_url()
        return _ENDPOINT.sub("", given.strip().rstrip("/"))

    @cached_property
    def description(self) -> dict[str, object]:
        """All that shapes its replies, and no secret: an extra body may hold one."""
        settings = self.settings
        return {
            "model": settings.model,
            "base_url": self.base_url,
            "extra_body_sha256": digest(settings.extra_body) if settings.extra_body else None,
            **self.wire.shaping(settings),
        }

    @cached_property
    def sha256(self) -> str:
        # With the name, because roles that share a model must each draw a reply of their own.
        return digest([self.name, self.description])

    @cached_property
    def prices(self) -> Prices | None:
        """None unless the config gives prices from which its bill can be worked out."""
        if not self.wire.is_hosted:
            return Prices(image=0)
        return self.settings.prices if self._prices_hold(None) else None

    @property
    def prices_advice(self) -> str:
        """What to add to the role, so that its cost is known."""
        if not self.draws:
            return f"Add {_TOKEN_PRICES}."
        if self.settings.prices and self.settings.prices.fit(draws=True):
            return (
                f"{self.name} is billed by the token, so one price for every image would be "
                f"wrong. In its place, add {_TOKEN_PRICES}."
            )
        return (
            f'Add {_TOKEN_PRICES}; or "prices": {{"image": ...}}, in dollars an image, if every '
            "image costs the same."
        )

    def cost(self, usage: Usage, images: int = 0) -> float | None:
        """In dollars: the provider's own figure, else by the prices, else None."""
        if usage.billed is not None:
            return usage.billed
        return self.prices.of(usage, images) if self.prices and self._prices_hold(usage) else None

    def most_cost(self, prompt: Usage) -> float:
        """Of a call with that input and the longest reply. 0 without prices."""
        usage = structs.replace(self.wire.longest_reply(self.settings), input=prompt.input)
        return self.prices.of(usage, images=self.draws) if self.prices else 0

    def repeat_body(self, repeat: int) -> dict[str, Any]:
        """What to add to a request for a further image, so that a fixed seed draws another."""
        wire = self.wire
        return wire.repeat_body(self.settings, repeat) if issubclass(wire, ImageWire) else {}

    @cached_property
    def key_variable(self) -> str | None:
        """The variable whose key it sends. A default one goes to its own provider only."""
        if self.settings.api_key_env != "":
            return self.settings.api_key_env
        at_home = any(same_server(self.base_url, url) for url in self.wire.key_urls())
        return self.wire.key_variable if at_home else None

    def api_key(self) -> str | None:
        """Raises InputError if a hosted model needs a key and has none."""
        variable = self.key_variable
        key = os.environ.get(variable, "").strip() if variable else ""
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{variable} holds spaces or non-ASCII characters. Set it to the key.")
        if key or self.settings.api_key_env is None or is_local(self.base_url):
            return key or None
        if not variable:
            raise InputError(
                f"{self.name} has no `api_key_env`, and {self.wire.key_variable} is not sent to "
                f"{host_of(self.base_url)} unless you say so. Name the variable that holds that "
                'server\'s key there, or write "api_key_env": null if it takes none.'
            )
        if not variable.isupper():  # Some keys have the form of a variable's name.
            raise InputError(
                f"{self.name} needs a key, but its `api_key_env` names no variable that is "
                "set. Write a name there, such as OPENAI_API_KEY, and not the key itself."
            )
        raise InputError(
            f"{self.name} needs a key, but {variable} is not set. Set it in the environment, "
            'or write "api_key_env": null if the server takes no key.'
        )

    def check(self, origin: str) -> None:
        """Raises InputError. No message repeats a value, since a key may have been pasted there."""
        settings = self.settings
        if fault := self.wire.fault_in(settings):
            raise InputError(f"{origin}, in {self.name}: {fault}")
        if azure := azure_v1_url(self.base_url):
            raise InputError(
                f"{origin}: `base_url` of {self.name} is in Azure's older form. Write {azure} "
                "there, and give the deployment's name as `model`."
            )
        if self.wire.is_hosted and not is_plain_url(self.base_url):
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
        if settings.prices and not settings.prices.fit(draws=self.draws):
            raise InputError(
                f"{origin}: the `prices` of {self.name} do not fit it. {self.prices_advice}"
            )
        if taken := _OURS_TO_SET & set(settings.extra_body or ()):
            raise InputError(
                f"{origin}: `extra_body` of {self.name} may not set `{min(taken)}`. Remove it."
            )

    def _prices_hold(self, usage: Usage | None) -> bool:
        prices = self.settings.prices
        if prices and not prices.by_the_token and issubclass(self.wire, ImageWire):
            return self.wire.has_one_price(self.settings, usage)
        return True


def changed_setting(was: Mapping[str, object], now: Mapping[str, object]) -> str | None:
    """The first in which two descriptions differ."""
    changed = (key for key in (*now, *was) if was.get(key) != now.get(key))
    return next((key.removesuffix("_sha256") for key in changed), None)
