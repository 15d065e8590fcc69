"""A call: one request to one role, and how its reply is read."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import msgspec

from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.providers.failures import CallError, InvalidReplyError
from vvb_core.providers.prices import Usage
from vvb_core.providers.reply_json import json_in
from vvb_core.providers.roles import Role
from vvb_core.store.calls import StoredReply
from vvb_core.store.images import content_hash

T = TypeVar("T")

CHARACTERS_A_TOKEN = 4
TOKENS_AN_IMAGE = 1200


@dataclass(frozen=True)
class Picture:
    sha256: str
    """Of the original file, which no change to the image libraries can alter."""
    data_url: Callable[[], Awaitable[str]]
    """Called only if a call has to be made. May raise CallError."""
    label: str = ""
    """Words that a chat model is sent just before it, such as "Image A:"."""


@dataclass(frozen=True)
class Call(ABC, Generic[T]):
    role: Role
    stage: str
    subject: str
    """What it is about, such as a sample id. Calls about different subjects share no reply."""
    prompt: str | tuple[str, ...]
    """In pieces, the instructions first. Those which many calls share are stored once."""
    pictures: tuple[Picture, ...] = field(default=(), kw_only=True)
    """They follow the prompt, in this order."""
    repeat: int = field(default=0, kw_only=True)
    """Calls that differ only in this each draw a reply of their own."""

    @abstractmethod
    def answer_in(self, reply: StoredReply, notify: Notify) -> T:
        """Raises CallError if the reply is no answer."""

    @property
    def terms(self) -> bytes:
        """What shapes the reply beside the role, the prompt and the pictures."""
        return b""

    @property
    def pieces(self) -> tuple[str, ...]:
        return (self.prompt,) if isinstance(self.prompt, str) else self.prompt

    @property
    def instructions(self) -> str:
        """What the calls of its stage begin with, if the prompt is in pieces."""
        return "" if isinstance(self.prompt, str) else self.prompt[0]

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def picture_hashes(self) -> str | None:
        return " ".join(picture.sha256 for picture in self.pictures) or None

    @property
    def labels(self) -> list[str]:
        return [picture.label for picture in self.pictures]

    @cached_property
    def key(self) -> str:
        prompt, schema = content_hash(self.text.encode()), content_hash(self.terms)
        asked = [self.stage, self.subject, prompt, schema, self.picture_hashes, self.repeat]
        return digest([self.role.sha256, *asked, *self.labels])

    @cached_property
    def input_tokens(self) -> int:
        """A guess: tokenisers and image tiling differ."""
        characters = sum(map(len, self.pieces)) + len(self.terms)
        return characters // CHARACTERS_A_TOKEN + TOKENS_AN_IMAGE * len(self.pictures)

    @property
    def most_cost(self) -> float:
        return self.role.most_cost(Usage(input=2 * self.input_tokens))


@dataclass(frozen=True)
class JsonCall(Call[T]):
    """Asks a chat model for one JSON object. A refusal, or a reply cut short, is a failure."""

    schema: dict[str, Any]
    read: Callable[[dict[str, Any]], T]
    """Checks a reply, and raises InvalidReplyError if it breaks a rule. Never returns None."""

    @cached_property
    def terms(self) -> bytes:
        return msgspec.json.encode(self.schema)

    def answer_in(self, reply: StoredReply, notify: Notify) -> T:
        if fault := unfinished(reply.content, reply.finish_reason):
            raise fault
        try:
            return self.read(json_in(reply.content, notify))
        except InvalidReplyError as error:
            raise CallError("invalid_reply", str(error)) from error


@dataclass(frozen=True)
class Text:
    content: str
    """May be empty. For a refusal, the words of the model or of its provider."""
    ending: Literal["complete", "cut_off", "refused"]
    """As the endpoint marked it. A model that declines in plain words is "complete"."""


@dataclass(frozen=True)
class TextCall(Call[Text]):
    """Asks a chat model for free text. Whatever it says is the answer, and is never asked again."""

    def answer_in(self, reply: StoredReply, notify: Notify) -> Text:
        if fault := unfinished(reply.content, reply.finish_reason):
            return Text(reply.content, "refused" if fault.cause == "refusal" else "cut_off")
        return Text(reply.content, "complete")


class Drawn(msgspec.Struct, frozen=True):
    """An image that is in the workspace's image store, and is known to decode."""

    sha256: str
    width: int
    height: int
    revised_prompt: str | None = None
    """What the provider says that it drew from, if it rewrote the prompt."""


@dataclass(frozen=True)
class ImageCall(Call[Drawn]):
    """Asks an image model for one image: a new one, or an edit of `pictures`."""

    extra_body: dict[str, Any] = field(default_factory=dict, kw_only=True)
    """For this call alone, over the role's own."""

    @property
    def terms(self) -> bytes:
        return msgspec.json.encode(self.extra_body, order="sorted")

    @property
    def extras(self) -> dict[str, Any]:
        return (self.role.settings.extra_body or {}) | self.extra_body

    def answer_in(self, reply: StoredReply, notify: Notify) -> Drawn:
        if reply.finish_reason == "image":
            return msgspec.json.decode(reply.content, type=Drawn)
        raise CallError(
            "refusal" if reply.finish_reason == "refusal" else "no_image", reply.content
        )


def unfinished(content: str, finish_reason: str) -> CallError | None:
    """The failure that a finish reason stands for. Asking again would most likely repeat it."""
    if finish_reason == "length":
        return CallError(
            "length",
            'finish_reason is "length"; the reply needs more max_tokens, but changing that '
            "gives up the role's stored replies",
        )
    if finish_reason.startswith(("refusal", "content_filter")):
        return CallError("refusal", content or f'finish_reason is "{finish_reason}"')
    return None
