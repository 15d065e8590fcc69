"""Where a call stands, by its replies so far. Stored and new ones are judged by the same code."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from vvb_core.formats.text import Notify
from vvb_core.providers.attempts import ATTEMPTS
from vvb_core.providers.calls import Call, Drawn
from vvb_core.providers.failures import PASSING, CallError
from vvb_core.providers.prompt_gauge import was_dropped_locally
from vvb_core.store.calls import CallJournal, StoredReply
from vvb_core.store.images import ImageStore

T = TypeVar("T")

_ASKED_AGAIN = ("invalid_reply", "no_image")


@dataclass
class History(Generic[T]):
    retries: int
    """Further attempts after a reply that breaks the rules."""
    answer: T | None = None
    tokens_read: int = 0
    """Of the prompt, by the reply that is the answer."""
    failure: CallError | None = None
    """Set once the call is given up."""
    last_fault: CallError | None = None
    objection: str = ""
    """The rule that a reply last broke, to be told to the model."""
    breaches: int = 0
    broken_replies: int = 0

    def add(self, call: Call[T], reply: StoredReply, notify: Notify) -> None:
        try:
            self.answer, self.failure = call.answer_in(reply, notify), None
            self.tokens_read = reply.input_tokens or 0
        except CallError as fault:
            if not reply.superseded:
                self._add_fault(fault)

    def _add_fault(self, fault: CallError) -> None:
        self.last_fault = fault
        if fault.cause in PASSING:
            self.broken_replies += 1
            is_final = self.broken_replies >= ATTEMPTS
        else:
            self.breaches += 1
            self.objection = fault.message
            is_final = fault.cause not in _ASKED_AGAIN or self.breaches > self.retries
        self.failure = fault if is_final else None


@dataclass(frozen=True)
class Memory:
    """The journal, as calls see it."""

    journal: CallJournal
    images: ImageStore
    retries: int
    notify: Notify

    def recall(self, call: Call[T]) -> History[T]:
        history: History[T] = History(self.retries)
        for reply in self.journal.replies(call.key):
            if not call.role.draws and was_dropped_locally(call, reply.input_tokens):
                continue
            history.add(call, reply, self.notify)
            answer = history.answer
            if isinstance(answer, Drawn) and not self.images.path(answer.sha256).exists():
                history = History(self.retries)
            elif answer is not None:
                return history
        if failure := self.journal.failure(call.key):
            cause, message = failure
            history.failure = CallError(cause=cause, message=message)
        return history
