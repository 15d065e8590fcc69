"""What a wire protocol declares, and what it gives back for a call."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from vvb_core.formats.text import Notify
from vvb_core.providers.prices import Usage

if TYPE_CHECKING:  # They depend on a role, and a role on its protocol.
    from vvb_core.providers.calls import Call, ImageCall
    from vvb_core.providers.roles import ModelSettings, Role
    from vvb_core.providers.transport import Transport

HOSTED_SETTINGS = (
    *("base_url", "api_key_env", "timeout_seconds"),
    *("max_in_flight", "calls_per_minute", "prices"),
)
OPENAI_URL = "https://api.openai.com/v1"


class Completion(msgspec.Struct, frozen=True, kw_only=True):
    """A reply, as the journal keeps it."""

    content: str
    finish_reason: str
    response_format: str
    prompt: tuple[str, ...]
    """The text that was sent, in pieces."""
    model: str = ""
    usage: Usage | None = None


class Delivery(msgspec.Struct, frozen=True, kw_only=True):
    """What an image model sent. The inbox stores this shape, so its fields keep their names."""

    data: bytes = b""
    url: str = ""
    words: str = ""
    """Why there is no image, if there is none."""
    refused: bool = False
    revised_prompt: str | None = None
    model: str = ""
    usage: Usage | None = None

    @property
    def has_image(self) -> bool:
        return bool(self.data or self.url)


class Wire(ABC):
    """One role's connection to its model, for one run."""

    draws: ClassVar[bool]
    settings: ClassVar[tuple[str, ...]]
    """What a role may set, beside `model`, `api` and `extra_body`."""
    key_variable: ClassVar[str | None] = "OPENAI_API_KEY"
    """Holds the key for `usual_url`, and for no other address."""
    is_hosted: ClassVar[bool] = True
    """False if the model runs in this process: at no cost, and one call at a time."""

    def __init__(self, role: "Role", transport: "Transport", notify: Notify) -> None:
        self.role = role
        self.transport = transport
        self.notify = notify

    @classmethod
    def usual_url(cls) -> str:
        """Where a role without `base_url` goes."""
        return os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL

    @classmethod
    def key_urls(cls) -> tuple[str, ...]:
        """The addresses to which `key_variable` belongs."""
        return OPENAI_URL, cls.usual_url()

    @classmethod
    def key_headers(cls, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"}

    @classmethod
    @abstractmethod
    def shaping(cls, settings: "ModelSettings") -> dict[str, object]:
        """The settings that shape a reply. They are part of every stored reply's name."""

    @classmethod
    @abstractmethod
    def longest_reply(cls, settings: "ModelSettings") -> Usage:
        """The most output that one call should be billed for."""

    @classmethod
    def fault_in(cls, settings: "ModelSettings") -> str | None:
        """What is wrong with a role's settings, as a sentence."""
        return None

    @classmethod
    def check_ready(cls, role: "Role") -> None:
        """Raises over whatever else must be in place before the role's first call."""
        return

    def close(self) -> None:
        return


class ChatWire(Wire):
    draws = False

    @abstractmethod
    async def complete(
        self, call: "Call[Any]", pictures: Sequence[str], feedback: str
    ) -> Completion | None:
        """Raises CallError. None: the endpoint wants another form, so send the call again."""


class ImageWire(Wire):
    draws = True

    @abstractmethod
    async def draw(self, call: "ImageCall", pictures: Sequence[str]) -> Delivery:
        """Raises CallError."""

    @classmethod
    def has_one_price(cls, settings: "ModelSettings", usage: Usage | None) -> bool:
        """Whether every image costs about the same, as far as the settings and a reply show."""
        return True

    @classmethod
    def repeat_body(cls, settings: "ModelSettings", repeat: int) -> dict[str, Any]:
        """What to add to a request, so that a seed in `extra_body` does not redraw one image."""
        seed = (settings.extra_body or {}).get("seed")
        return {"seed": seed + repeat} if repeat and isinstance(seed, int) else {}
