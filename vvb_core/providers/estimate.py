"""What a run would cost, from the calls whose replies are not stored yet."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct

from vvb_core.formats.text import Notify
from vvb_core.providers.calls import Call, ImageCall, recall
from vvb_core.providers.config import Config
from vvb_core.providers.deliveries import Inbox
from vvb_core.providers.roles import Role, Usage
from vvb_core.providers.tally import FailureGroup, Failures
from vvb_core.store.calls import CallJournal
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted, dollars

T = TypeVar("T")

_USUAL_REPLY_TOKENS = 500


class RoleEstimate(Struct, frozen=True):
    role: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Estimate(Struct, frozen=True):
    calls: int
    """Still to be made, if every reply is valid at the first attempt."""
    cost: float | None
    tokens_measured: bool
    """Whether all token counts are means of stored replies, and none is assumed."""
    roles: tuple[RoleEstimate, ...]
    failures: tuple[FailureGroup, ...]
    """Of earlier runs. They are among `calls` only if they are to be retried."""

    def heading(self) -> tuple[str, ...]:
        return ()

    def purpose(self) -> str:
        """Such as " for 20 samples"."""
        return ""

    def sentence(self) -> str:
        if not self.calls:
            return f"No call is left to make{self.purpose()}."
        said = [f"{counted(self.calls, 'call')} to make{self.purpose()}."]
        if self.cost is None:
            said.append("Add prices to the config to see their cost.")
        else:
            said.append(f"They would cost about {dollars(self.cost)}.")
        if not self.tokens_measured:
            said.append("Tokens are a guess until a few calls have been made.")
        elif any(each.input_tokens for each in self.roles):
            said.append("Tokens are means of stored replies.")
        return " ".join(said)

    def table(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        return ("Role", "Model", "Calls", "Tokens in", "Tokens out", "Cost"), [
            (
                *(each.role, each.model, f"{each.calls:,}"),
                *(f"{n:,}" if n else "–" for n in (each.input_tokens, each.output_tokens)),
                "no prices" if each.cost is None else dollars(each.cost),
            )
            for each in self.roles
        ]


@dataclass(frozen=True)
class Unanswered:
    """A call whose answer is not stored."""

    failed: bool
    """True: it stays failed, so nothing follows from it. False: it is still to be made."""


@dataclass
class _Stage:
    instructions: str = ""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Estimator:
    """Is shown the calls of a run, and counts those that would be made."""

    def __init__(
        self, workspace: Workspace, journal: CallJournal, notify: Notify, *, retry_failed: bool
    ) -> None:
        self.shown = 0
        """With those whose replies are stored."""
        self._images = workspace.images
        self._inbox = Inbox(workspace.folder)
        self._journal = journal
        self._notify = notify
        self._retry_failed = retry_failed
        self._failures = Failures()
        self._stages: dict[str, dict[str, _Stage]] = defaultdict(lambda: defaultdict(_Stage))

    def add(self, call: Call[T], reply_tokens: int = _USUAL_REPLY_TOKENS) -> T | Unanswered:
        """Its stored answer, or why there is none. `reply_tokens` is a guess at its length."""
        history = recall(self._journal, self._images, call, self._notify)
        if history.failure:
            self._failures.add(call.role.name, call.subject, history.failure)
        failed = history.failure is not None and not self._retry_failed
        is_paid = isinstance(call, ImageCall) and self._inbox.holds(call.key)
        if history.answer is None and not failed and not is_paid:
            self.expect(call, reply_tokens)
        else:
            self.shown += 1
        return Unanswered(failed) if history.answer is None else history.answer

    def expect(
        self, like: Call[Any], reply_tokens: int = _USUAL_REPLY_TOKENS, more_tokens: int = 0
    ) -> None:
        """A call that waits on another's answer, and will be `more_tokens` longer than `like`."""
        self.shown += 1
        stage = self._stages[like.role.name][like.stage]
        stage.instructions = like.instructions
        stage.calls += 1
        stage.input_tokens += like.input_tokens + more_tokens
        stage.output_tokens += min(reply_tokens, like.role.settings.max_tokens or reply_tokens)

    def estimate(self, config: Config) -> Estimate:
        roles, measured = zip(*map(self._of, config.roles), strict=True)
        cost = sum(each.cost or 0 for each in roles) if config.has_prices else None
        calls = sum(each.calls for each in roles)
        return Estimate(calls, cost, all(measured), roles, self._failures.groups())

    def _of(self, role: Role) -> tuple[RoleEstimate, bool]:
        stages = self._stages[role.name]
        calls, tokens, measured = sum(each.calls for each in stages.values()), [0.0] * 3, True
        for name, stage in () if role.draws else stages.items():
            if means := self._journal.mean_tokens(role.sha256, name, stage.instructions):
                more = [stage.calls * mean for mean in means]
            else:
                more, measured = [stage.input_tokens, 0, stage.output_tokens], False
            tokens = [total + each for total, each in zip(tokens, more, strict=True)]
        usage = Usage(*map(round, tokens))
        model, cost = role.settings.model, role.cost(usage, images=calls)
        return RoleEstimate(role.name, model, calls, usage.input, usage.output, cost), measured
