"""Having image models draw the prompts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.importing import check_system
from vvb_core.companions.cure.prompts import Prompt, prompts_for
from vvb_core.companions.cure.rows import GeneratedImage
from vvb_core.construction.generators import GROUPS, Generator, check_unmixed, generators_of
from vvb_core.formats.text import Notify
from vvb_core.providers.budget import Limits
from vvb_core.providers.calls import ImageCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.estimate import Estimator
from vvb_core.providers.run import Run, Summary, Watcher
from vvb_core.providers.work import Work
from vvb_core.store.rows import ImageRow
from vvb_core.store.workspace import Workspace


class Wanted(NamedTuple):
    generator: Generator
    prompt: Prompt
    number: int


class DrawingSummary(Summary, frozen=True):
    @property
    def is_complete(self) -> bool:
        """A safety filter's refusal is a result: asking again would not finish anything."""
        return not self.stopped and all(each.cause == "refusal" for each in self.failures)


class Drawing(Work[Wanted]):
    needs_every_model = False

    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        notify: Notify,
        *,
        per_prompt: int = 4,
        axes: Sequence[str] = (),
        regions: Sequence[str] = (),
        simulated: bool = False,
    ) -> None:
        # The config of `vvb generate`. Its rewriter would undo the differences between the styles.
        read = ConfigFile(config, notify).read(GROUPS, only=["systems"])
        super().__init__(workspace, read, "CuRe's images")
        self._generators = generators_of(read["systems"], rewriter=None)
        for each in self._generators:
            check_system(each.system)
        prompts = prompts_for(load_collection(workspace).chosen(axis=axes, region=regions))
        # A category's own prompt first, so that what a short run leaves can be scored.
        self._prompts = sorted(prompts, key=lambda p: (p.axis, p.category, p.style != "c"))
        self._per_prompt, self._simulated = per_prompt, simulated

    def items(self) -> Iterator[Wanted]:
        held, settings = set(), defaultdict(set)
        for image in load_collection(self.workspace).images:
            held.add((image.system, image.subject, image.style, image.number))
            settings[image.system].add(image.settings)
        check_unmixed(settings, self._generators)
        return (
            Wanted(generator, prompt, number)
            for prompt in self._prompts
            for number in range(1, self._per_prompt + 1)
            for generator in self._generators
            if (generator.system, prompt.subject, prompt.style, number) not in held
        )

    async def do(self, run: Run, item: Wanted) -> None:
        generator, prompt, number = item
        drawn = await run.ask(_call(item))
        place = (generator.system, prompt.subject, prompt.style, number)
        made = (drawn.sha256, prompt.text, generator.settings, self._simulated or None)
        image = ImageRow(prompt.id, drawn.sha256, drawn.width, drawn.height)
        run.save([image, GeneratedImage(prompt.id, *place, *made)])

    def count(self, estimator: Estimator, item: Wanted) -> None:
        estimator.add(_call(item))

    def run(self, limits: Limits, watcher: Watcher) -> Summary:
        summary = super().run(limits, watcher)
        return DrawingSummary(summary.calls, summary.stopped)


def _call(item: Wanted) -> ImageCall:
    generator, prompt, number = item
    # With the system's name, so that two systems with equal settings share no image.
    subject = f"{generator.system}__{prompt.id}"
    return ImageCall(generator.role, "cure", subject, prompt.text, repeat=number)
