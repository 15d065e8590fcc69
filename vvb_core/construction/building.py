"""From a question to its concept, and from the concept to a scenario."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vvb_core.construction.pending import Pending, Questions
from vvb_core.construction.prompts import Stage, load_prompt
from vvb_core.construction.steps import Step, read_config, text_in
from vvb_core.formats.release import INTERNAL_KEYS
from vvb_core.formats.scenarios import orientations_of
from vvb_core.formats.text import Notify
from vvb_core.providers.calls import JsonCall
from vvb_core.providers.schemas import TEXT, object_of
from vvb_core.providers.walks import Walk, ask
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

_REPLY_KEYS: dict[Stage, str] = {"concept": "concept", "scenario": "canonical_prompt_core"}
_REPLY_TOKENS = 100
_NOT_GIVEN = "(not given)"


class Building(Step[Pending]):
    past_tense = "Built"

    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        paths: Sequence[Path],
        name: str,
        materials: Path | None,
        notify: Notify,
    ) -> None:
        self._questions = Questions(paths, name, notify)
        self._prompts = {stage: load_prompt(stage, materials, notify) for stage in _REPLY_KEYS}
        packs = {prompt.pack for prompt in self._prompts.values()}
        super().__init__(
            workspace,
            read_config(config, "writer", notify),
            f"the scenarios named {self._questions.name}",
            packs.pop() if len(packs) == 1 else "custom",
        )
        (self._writer,) = self.config["writer"]

    def items(self) -> list[Pending]:
        with self.workspace.results.read() as connection:
            return self._questions.pending(connection)

    def unfinished(self) -> int:
        return len(self.items())

    def walks(self, item: Pending) -> list[Walk[Sequence[Row]]]:
        return [self._build(item)]

    def _build(self, item: Pending) -> Walk[Sequence[Row]]:
        concept, sentence, written_by = item.source.concept, item.source.sentence, None
        if not sentence:
            if not concept:
                call = self._call("concept", item)
                concept = yield from ask(call, stand_in="", reply_tokens=_REPLY_TOKENS)
            call = self._call("scenario", item, concept)
            sentence = yield from ask(call, reply_tokens=_REPLY_TOKENS)
            written_by = f"a model, {self._writer.settings.model}, with the {self.pack} prompts"
        return [item.row(concept, sentence, written_by)]

    def _call(self, stage: Stage, item: Pending, concept: str = "") -> JsonCall[str]:
        source, key = item.source, _REPLY_KEYS[stage]
        ends = (f"- {end['id']}: {end['description']}" for end in orientations_of(source.dimension))
        prompt = self._prompts[stage].template.filled(
            DOMAIN=source.domain or _NOT_GIVEN,
            QUESTION=source.question or _NOT_GIVEN,
            OPTION_1=source.option_1 or _NOT_GIVEN,
            OPTION_2=source.option_2 or _NOT_GIVEN,
            VALUE_DIMENSION=INTERNAL_KEYS[source.dimension],
            VALUE_ENDPOINTS="\n".join(ends),
            CONCEPT=concept,
        )
        schema = object_of(**{key: TEXT}, rationale=TEXT)
        read = partial(text_in, key=key)
        return JsonCall(
            role=self._writer,
            stage=stage,
            subject=item.scenario_id,
            prompt=prompt,
            schema=schema,
            read=read,
        )
