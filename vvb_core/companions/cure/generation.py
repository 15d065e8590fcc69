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
from vvb_core.providers.calls import Drawn, ImageCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.run import Summary, Watcher
from vvb_core.providers.walks import Walk, ask
from vvb_core.providers.work import Work
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace


class Wanted(NamedTuple):
    generator: Generator
    prompt: Prompt
    number: int


class DrawingSummary(Summary, frozen=True, kw_only=True):
    @property
    def is_complete(self) -> bool:
        """A safety filter's refusal is a result: asking again would not finish anything."""
        return not self.stopped and all(each.cause == "refusal" for each in self.failures)


class Drawing(Work[Wanted, tuple[Wanted, Drawn]]):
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

    def walks(self, item: Wanted) -> list[Walk[tuple[Wanted, Drawn]]]:
        return [_draw(item)]

    def rows_of(self, result: tuple[Wanted, Drawn]) -> Iterator[Row]:
        (generator, prompt, number), drawn = result
        yield ImageRow(
            origin=prompt.id, sha256=drawn.sha256, width=drawn.width, height=drawn.height
        )
        yield GeneratedImage(
            origin=prompt.id,
            system=generator.system,
            subject=prompt.subject,
            style=prompt.style,
            number=number,
            image_sha256=drawn.sha256,
            prompt=prompt.text,
            settings=generator.settings,
            simulated=self._simulated or None,
        )

    def run(self, limits: Limits, watcher: Watcher) -> Summary:
        summary = super().run(limits, watcher)
        return DrawingSummary(calls=summary.calls, stopped=summary.stopped)


def _draw(item: Wanted) -> Walk[tuple[Wanted, Drawn]]:
    call = ImageCall(
        role=item.generator.role,
        stage="cure",
        # With the system's name, so that two systems with equal settings share no image.
        subject=f"{item.generator.system}__{item.prompt.id}",
        prompt=item.prompt.text,
        repeat=item.number,
    )
    return item, (yield from ask(call))
