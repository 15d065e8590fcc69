"""A call: one question to one role, and what the journal already knows of its answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.providers.chat import unfinished
from vvb_core.providers.failures import CallError, InvalidReplyError
from vvb_core.providers.reply_json import json_in
from vvb_core.providers.roles import Role, Usage
from vvb_core.store.calls import CallJournal, StoredReply
from vvb_core.store.images import content_hash

T = TypeVar("T")

CHARACTERS_A_TOKEN = 4
TOKENS_AN_IMAGE = 1200
_LONG_REPLY_TOKENS = 8192


@dataclass(frozen=True)
class Picture:
    sha256: str
    """Of the original file, which no change to the image libraries can alter."""
    data_url: Callable[[], Awaitable[str]]
    """Called only if a call has to be made. May raise CallError."""


@dataclass(frozen=True)
class Call(Generic[T]):
    role: Role
    stage: str
    subject: str
    """What it is about, such as a sample id. Calls about different subjects share no reply."""
    prompt: tuple[str, ...]
    """In pieces, so that those which many calls share are stored once."""
    schema: dict[str, Any]
    read: Callable[[dict[str, Any]], T]
    """Checks a reply, and raises InvalidReplyError if it breaks a rule."""
    picture: Picture | None = None

    @cached_property
    def key(self) -> str:
        prompt = content_hash("".join(self.prompt).encode())
        schema = content_hash(msgspec.json.encode(self.schema))
        image = self.picture and self.picture.sha256
        return digest([self.role.sha256, self.stage, self.subject, prompt, schema, image])

    @cached_property
    def input_tokens(self) -> int:
        """A guess: tokenisers and image tiling differ."""
        characters = sum(map(len, self.prompt)) + len(msgspec.json.encode(self.schema))
        return characters // CHARACTERS_A_TOKEN + (TOKENS_AN_IMAGE if self.picture else 0)

    @property
    def most_cost(self) -> float:
        output = self.role.settings.max_tokens or _LONG_REPLY_TOKENS
        return self.role.cost(Usage(2 * self.input_tokens, 0, output)) or 0


@dataclass
class History(Generic[T]):
    """Where a call stands. A stored reply and a new one are judged by the same code."""

    answer: T | None = None
    failure: CallError | None = None
    """Set if the call was given up."""
    faults: int = 0
    last_fault: CallError | None = None

    def add(self, call: Call[T], reply: StoredReply, notify: Notify) -> None:
        fault = unfinished(reply.content, reply.finish_reason)
        if fault is None:
            try:
                self.answer = call.read(json_in(reply.content, notify))
                return
            except InvalidReplyError as error:
                fault = CallError("invalid_reply", str(error))
        if not reply.superseded:
            self.faults += 1
            self.last_fault = fault


def recall(journal: CallJournal, call: Call[T], notify: Notify) -> History[T]:
    history: History[T] = History()
    for reply in journal.replies(call.key):
        history.add(call, reply, notify)
        if history.answer is not None:
            return history
    if failure := journal.failure(call.key):
        history.failure = CallError(*failure)
    return history
