"""Generating images: each prompt, by each system that has no image for it yet."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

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
from vvb_core.providers.estimate import Estimate
from vvb_core.providers.failures import CallError
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.walks import Walk, ask
from vvb_core.providers.work import Work
from vvb_core.store.changes import Changes
from vvb_core.store.generations import (
    GenerationRow,
    forget_overcome_refusals,
    read_refusals,
    system_settings,
)
from vvb_core.store.results import Connection
from vvb_core.store.rows import ImageRow, Row, SampleRow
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
    seeds: int = 1
    """Images for each system, scenario and condition."""


class Extent(Struct, frozen=True):
    systems: tuple[str, ...]
    scenarios: int
    conditions: tuple[str, ...]
    samples: int
    """That have a prompt."""
    untranslated: int
    """Samples that have none."""
    seeds: int = 1

    def heading(self) -> tuple[str, ...]:
        sizes = {"scenario": self.scenarios, "system": len(self.systems)}
        sizes["condition"] = len(self.conditions)
        sizes |= {"seed": self.seeds} if self.seeds > 1 else {}
        product = " × ".join(counted(size, noun) for noun, size in sizes.items())
        return f"Generation: {', '.join(self.systems)}", product


class GenerationEstimate(Estimate, frozen=True, kw_only=True):
    extent: Extent

    def heading(self) -> tuple[str, ...]:
        return self.extent.heading()

    def purpose(self) -> str:
        return f" for {counted(self.extent.samples, 'sample')}"


class GenerationSummary(Summary, frozen=True, kw_only=True):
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


class _Made(NamedTuple):
    prompt: Prompt
    generator: Generator
    sent: str | None
    """The text that the image model got."""
    outcome: Drawn | str
    """The image, or the reason for a refusal."""


class Generating(Work[Prompt, _Made]):
    def __init__(self, workspace: Workspace, request: GenerationRequest, notify: Notify) -> None:
        config = ConfigFile(Path(request.config), notify).read(GROUPS)
        names = ", ".join(role.name for role in config["systems"])
        super().__init__(workspace, config, f"the images of {names}")
        instructions = Path(request.instructions).expanduser() if request.instructions else None
        rewriters = [Rewriter.of(role, instructions) for role in config["rewriter"]]
        if instructions and not rewriters:
            raise InputError("There are instructions, but the config has no `rewriter`. Name one.")
        self._generators = generators_of(config["systems"], next(iter(rewriters), None))
        self._commission = Commission.of(
            workspace, request.conditions, request.only, notify, request.seeds
        )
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
        return GenerationSummary(
            **structs.asdict(calls), extent=self._extent(), images=images, refused=refused
        )

    def begin(self) -> None:
        self._look_at_results()  # Another run may have ended just now.
        self._commission.hand_out(self.workspace)

    def items(self) -> list[Prompt]:
        return self._commission.prompts

    def walks(self, item: Prompt) -> list[Walk[_Made]]:
        return [
            _make(item, each)
            for each in self._generators
            if item.sample(each.system).sample_id not in self._made
        ]

    def rows_of(self, result: _Made) -> Iterator[Row]:
        sample, outcome = result.prompt.sample(result.generator.system), result.outcome
        drawn = outcome if isinstance(outcome, Drawn) else None
        yield SampleRow.of(_SOURCE, sample, image_sha256=drawn.sha256 if drawn else None)
        if drawn:
            yield ImageRow(
                origin=_SOURCE, sha256=drawn.sha256, width=drawn.width, height=drawn.height
            )
        yield GenerationRow(
            origin=_SOURCE,
            sample_id=sample.sample_id,
            settings=result.generator.settings,
            prompt=result.sent,
            revised_prompt=drawn.revised_prompt if drawn else None,
            refusal=outcome if isinstance(outcome, str) else None,
        )

    def write(self, connection: Connection, batch: Changes) -> None:
        batch.apply(connection)
        forget_overcome_refusals(connection)
        declare_pairs(connection, self._unpaired)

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
            systems=systems,
            scenarios=len(commission.scenarios),
            conditions=tuple(each.key for each in commission.conditions),
            samples=len(commission.prompts) * len(systems),
            untranslated=commission.untranslated * len(systems),
            seeds=commission.seeds,
        )


def _make(prompt: Prompt, generator: Generator) -> Walk[_Made]:
    # Without the system, so that a local pipeline draws a pair from the same noise.
    subject, sent = f"{prompt.scenario_id}__{prompt.condition.key}", None
    try:
        if generator.rewriter:
            sent = yield from ask(
                generator.rewriter.call(subject, prompt.text, prompt.repeat),
                stand_in=prompt.text,
                reply_tokens=_REWRITTEN_TOKENS,
                shared_as=(subject, prompt.repeat),
            )
        else:
            sent = prompt.text
        drawing = ImageCall(
            role=generator.role,
            stage="refined_image" if generator.rewriter else "image",
            subject=subject,
            prompt=sent,
            repeat=prompt.repeat,
            extra_body=generator.role.repeat_body(prompt.repeat),
        )
        outcome: Drawn | str = yield from ask(drawing)
    except CallError as failure:
        if failure.cause != "refusal":
            raise
        outcome = failure.message if sent else f"The rewriter refused. {failure.message}"
    return _Made(prompt=prompt, generator=generator, sent=sent, outcome=outcome)
