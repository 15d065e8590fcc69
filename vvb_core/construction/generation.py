"""Generating images: each prompt, by each system that has no image for it yet."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, structs

from vvb_core.construction.commissions import Commission, Prompt
from vvb_core.construction.generators import (
    GROUPS,
    Generator,
    check_unmixed,
    declare_pairs,
    generators_of,
)
from vvb_core.construction.rewriting import Rewriter
from vvb_core.errors import InputError
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import Drawn, ImageCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.estimate import Estimate, Estimator, Unanswered
from vvb_core.providers.failures import CallError
from vvb_core.providers.run import Run, Summary, Watcher
from vvb_core.providers.work import Work
from vvb_core.store.calls import CallJournal
from vvb_core.store.changes import Changes
from vvb_core.store.generations import (
    GenerationRow,
    forget_overcome_refusals,
    read_refusals,
    system_settings,
)
from vvb_core.store.results import Connection
from vvb_core.store.rows import ImageRow, SampleRow
from vvb_core.store.samples import samples_with_images
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_SOURCE = "vvb generate"
_REWRITTEN_TOKENS = 300


class GenerationRequest(Struct, frozen=True):
    config: str
    conditions: str = "shared"
    only: tuple[str, ...] = ()
    """Scenario ids or patterns. Empty: the evaluation set, or all if there is none."""
    instructions: str | None = None
    """A file for the rewriter, in place of ours."""


class Extent(Struct, frozen=True):
    systems: tuple[str, ...]
    scenarios: int
    conditions: tuple[str, ...]
    samples: int
    """That have a prompt."""
    untranslated: int
    """Samples that have none."""

    def heading(self) -> tuple[str, ...]:
        sizes = {"scenario": self.scenarios, "system": len(self.systems)}
        sizes["condition"] = len(self.conditions)
        product = " × ".join(counted(size, noun) for noun, size in sizes.items())
        return f"Generation: {', '.join(self.systems)}", product


class GenerationEstimate(Estimate, frozen=True):
    extent: Extent

    def heading(self) -> tuple[str, ...]:
        return self.extent.heading()

    def purpose(self) -> str:
        return f" for {counted(self.extent.samples, 'sample')}"


class GenerationSummary(Summary, frozen=True):
    extent: Extent
    images: int
    refused: int

    @property
    def is_complete(self) -> bool:
        """A refusal is a result."""
        return not self.extent.untranslated and self.images + self.refused == self.extent.samples

    def heading(self) -> tuple[str, ...]:
        return self.extent.heading()

    def sentence(self) -> str:
        left = self.extent.samples - self.images - self.refused
        others = {"refused": self.refused, "still to make": left}
        parts = [counted(self.images, "image"), *(f"{n:,} {w}" for w, n in others.items() if n)]
        samples = counted(self.extent.samples, "sample")
        return f"Of {samples}: {', '.join(parts)}. {self.calls.sentence()}"


@dataclass(frozen=True)
class _Task:
    prompt: Prompt
    bare: list[Generator]
    refined: list[Generator]
    """They share one rewritten prompt."""

    @property
    def subject(self) -> str:
        # Without the system, so that a local pipeline draws a pair from the same noise.
        return f"{self.prompt.scenario_id}__{self.prompt.condition.key}"

    def drawing(self, generator: Generator, text: str) -> ImageCall:
        stage = "refined_image" if generator.rewriter else "image"
        return ImageCall(generator.role, stage, self.subject, text)


class Generating(Work[_Task]):
    def __init__(self, workspace: Workspace, request: GenerationRequest, notify: Notify) -> None:
        config = ConfigFile(Path(request.config), notify).read(GROUPS)
        names = ", ".join(role.name for role in config["systems"])
        super().__init__(workspace, config, f"the images of {names}")
        instructions = Path(request.instructions).expanduser() if request.instructions else None
        rewriters = [Rewriter.of(role, instructions, notify) for role in config["rewriter"]]
        if instructions and not rewriters:
            raise InputError("There are instructions, but the config has no `rewriter`. Name one.")
        self._rewriter = next(iter(rewriters), None)
        self._generators = generators_of(config["systems"], self._rewriter)
        self._commission = Commission.of(workspace, request.conditions, request.only, notify)
        for each in self._generators:
            self._commission.check_system(each.system)
        self._look_at_results()

    def estimate(self, limits: Limits, watcher: Watcher) -> GenerationEstimate:
        calls = super().estimate(limits, watcher)
        return GenerationEstimate(**structs.asdict(calls), extent=self._extent())

    def run(self, limits: Limits, watcher: Watcher) -> GenerationSummary:
        calls = super().run(limits, watcher)
        with self.workspace.results.read() as connection:
            made, refusals = samples_with_images(connection), read_refusals(connection)
        asked = [
            prompt.sample(each.system).sample_id
            for prompt in self._commission.prompts
            for each in self._generators
        ]
        images, refused = (sum(each in held for each in asked) for held in (made, refusals))
        return GenerationSummary(calls.calls, calls.stopped, self._extent(), images, refused)

    def begin(self, journal: CallJournal, limits: Limits) -> int:
        self._look_at_results()  # Another run may have ended just now.
        self._commission.hand_out(self.workspace)
        return sum(len(t.bare) + len(t.refined) + bool(t.refined) for t in self.items())

    def items(self) -> Iterator[_Task]:
        for prompt in self._commission.prompts:
            bare, refined = list[Generator](), list[Generator]()
            for each in self._generators:
                if prompt.sample(each.system).sample_id not in self._made:
                    (refined if each.rewriter else bare).append(each)
            if bare or refined:
                yield _Task(prompt, bare, refined)

    def count(self, estimator: Estimator, item: _Task) -> None:
        for each in item.bare:
            estimator.add(item.drawing(each, item.prompt.text))
        if not (item.refined and self._rewriter):
            return
        text = estimator.add(self._rewriter.call(item.subject, item.prompt.text), _REWRITTEN_TOKENS)
        for each in item.refined:
            if not isinstance(text, Unanswered):
                estimator.add(item.drawing(each, text))
            elif not text.failed:
                estimator.expect(item.drawing(each, item.prompt.text))

    async def do(self, run: Run, item: _Task) -> None:
        parts = [self._draw(run, item, each, item.prompt.text) for each in item.bare]
        if item.refined and self._rewriter:
            parts.append(self._refine(run, item, self._rewriter))
        await run.together(parts)

    def write(self, connection: Connection, batch: Changes) -> None:
        batch.apply(connection)
        forget_overcome_refusals(connection)
        declare_pairs(connection, self._unpaired)

    async def _refine(self, run: Run, task: _Task, rewriter: Rewriter) -> None:
        try:
            text = await run.ask(rewriter.call(task.subject, task.prompt.text))
        except CallError as failure:
            run.skip(len(task.refined))
            for each in task.refined if failure.cause == "refusal" else ():
                _save(run, task, each, None, f"The rewriter refused. {failure.message}")
            return
        await run.together([self._draw(run, task, each, text) for each in task.refined])

    async def _draw(self, run: Run, task: _Task, generator: Generator, text: str) -> None:
        try:
            _save(run, task, generator, text, await run.ask(task.drawing(generator, text)))
        except CallError as failure:
            if failure.cause == "refusal":
                _save(run, task, generator, text, failure.message)

    def _look_at_results(self) -> None:
        with self.workspace.results.read() as connection:
            known = system_settings(connection)
            self._made = samples_with_images(connection)
        check_unmixed(known, self._generators)
        # Only these, so that what the user has since declared of a system stands.
        self._unpaired = [g for g in self._generators if g.rewriter and g.system not in known]

    def _extent(self) -> Extent:
        commission, systems = self._commission, tuple(each.system for each in self._generators)
        return Extent(
            systems,
            len(commission.scenarios),
            tuple(each.key for each in commission.conditions),
            len(commission.prompts) * len(systems),
            commission.untranslated * len(systems),
        )


def _save(
    run: Run, task: _Task, generator: Generator, sent: str | None, outcome: Drawn | str
) -> None:
    """The outcome is an image, or the reason for a refusal."""
    sample = task.prompt.sample(generator.system)
    about = (_SOURCE, sample.sample_id, generator.settings, sent)
    if isinstance(outcome, str):
        run.save([SampleRow(_SOURCE, *sample), GenerationRow(*about, refusal=outcome)])
    else:
        run.save(
            [
                SampleRow(_SOURCE, *sample, outcome.sha256),
                ImageRow(_SOURCE, outcome.sha256, outcome.width, outcome.height),
                GenerationRow(*about, outcome.revised_prompt),
            ]
        )
