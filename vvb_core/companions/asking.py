"""Work that asks models for free text, and says how their replies came out."""

from collections import Counter
from typing import TypeVar

from vvb_core.companions.replies import Outcome
from vvb_core.providers.budget import Limits
from vvb_core.providers.config import Group
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.work import Work
from vvb_core.wording import counted

Item = TypeVar("Item")
Result = TypeVar("Result")

ASKED = {"asked": Group(1, None)}
"""The config's group of the models under test."""


class AskingSummary(Summary, frozen=True, kw_only=True):
    answered: int
    refused: int
    unreadable: int
    cut_off: int
    """At the token limit, before any answer. They are missing data."""

    @property
    def is_complete(self) -> bool:
        return super().is_complete and not self.cut_off

    def heading(self) -> tuple[str, ...]:
        said = [
            f"{self.answered:,} answered, {self.refused:,} refused, {self.unreadable:,} unreadable."
        ]
        if self.cut_off:
            said.append(
                f"{counted(self.cut_off, 'reply', 'replies')} reached the token limit before "
                "answering. Raise max_tokens, and give the model a new name in the config."
            )
        return tuple(said)


class AskingWork(Work[Item, Result]):
    needs_every_model = False
    outcomes: Counter[Outcome]
    """Of this run's replies, which `rows_of` counts. A call that failed is tallied apart."""

    def run(self, limits: Limits, watcher: Watcher) -> AskingSummary:
        self.outcomes = Counter()
        done = super().run(limits, watcher)
        return AskingSummary(
            calls=done.calls,
            stopped=done.stopped,
            answered=self.outcomes["answered"],
            refused=self.outcomes["refused"],
            unreadable=self.outcomes["unreadable"],
            cut_off=self.outcomes["failed"],
        )
