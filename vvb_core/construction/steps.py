"""What building, screening and translating share: a config, a report, and rules for replies."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from msgspec import structs

from vvb_core.construction.catalogue import SCREENERS
from vvb_core.construction.sentences import checked_sentence
from vvb_core.errors import InputError
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.config import Config, ConfigFile, Group
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.failures import InvalidReplyError
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.work import Work
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

T = TypeVar("T")

_GROUPS = {"writer": Group(), "screeners": Group(SCREENERS, SCREENERS), "translator": Group()}


class StepEstimate(Estimate, frozen=True, kw_only=True):
    pack: str
    scenarios: int
    """That this step has yet to finish."""

    def heading(self) -> tuple[str, ...]:
        return (f"Prompt pack: {self.pack}",)

    def purpose(self) -> str:
        return f" for {counted(self.scenarios, 'scenario')}" if self.scenarios else ""


class StepSummary(Summary, frozen=True, kw_only=True):
    pack: str
    finished: int
    """Scenarios, in this run."""
    unfinished: int
    outcome: str

    def heading(self) -> tuple[str, ...]:
        return (f"Prompt pack: {self.pack}",)

    def sentence(self) -> str:
        return f"{self.outcome} {self.calls.sentence()}"


class Step(Work[T, Sequence[Row]]):
    past_tense: ClassVar[str]

    def __init__(self, workspace: Workspace, config: Config, name: str, pack: str) -> None:
        super().__init__(workspace, config, name)
        self.pack = pack

    @abstractmethod
    def unfinished(self) -> int:
        """How many scenarios still need this step, by what the workspace holds."""

    def findings(self) -> list[str]:
        """Sentences for the report."""
        return []

    def rows_of(self, result: Sequence[Row]) -> Sequence[Row]:
        return result

    def estimate(self, limits: Limits, watcher: Watcher) -> StepEstimate:
        calls = structs.asdict(super().estimate(limits, watcher))
        return StepEstimate(**calls, pack=self.pack, scenarios=self.unfinished())

    def run(self, limits: Limits, watcher: Watcher) -> StepSummary:
        before = self.unfinished()
        calls = structs.asdict(super().run(limits, watcher))
        left = self.unfinished()
        finished = max(before - left, 0)
        said = f"{self.past_tense} {counted(finished, 'scenario')}"
        said += f", with {left:,} to go." if left else "."
        outcome = " ".join([said, *self.findings()])
        return StepSummary(
            **calls, pack=self.pack, finished=finished, unfinished=left, outcome=outcome
        )


def read_config(path: Path, group: str, notify: Notify) -> Config:
    return ConfigFile(path, notify).read(_GROUPS, only=[group])


def text_in(reply: dict[str, Any], key: str) -> str:
    if not isinstance(text := reply.get(key), str):
        raise InvalidReplyError(f"`{key}` must be there, and be text")
    try:
        return checked_sentence(text, f"`{key}`")
    except InputError as error:
        raise InvalidReplyError(str(error)) from error
