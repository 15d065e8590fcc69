"""The prompts that go out to a generator, ours to call or anyone's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.samples import Sample, is_safe_id, sample_of
from vvb_core.construction.catalogue import scenarios_to_generate
from vvb_core.construction.conditions import choose_conditions
from vvb_core.errors import InputError
from vvb_core.formats.table_exports import TABLE_SUFFIXES, write_table
from vvb_core.formats.text import Notify
from vvb_core.store.changes import Changes
from vvb_core.store.exports import Destination
from vvb_core.store.languages import prompt_languages
from vvb_core.store.rows import PromptRow
from vvb_core.store.scenarios import Scenario, fix_translations
from vvb_core.store.systems import LONGEST_NAME
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

PROMPTS_HEADER = ("sample_id", "prompt", "file_name")
MOST_SEEDS = 100


class Prompt(NamedTuple):
    scenario_id: str
    condition: Condition
    text: str
    repeat: int = 0
    """0 for the first image, whose id has no seed; 1 for `__seed2`, and so on."""

    def sample(self, system: str) -> Sample:
        seed = self.repeat + 1 if self.repeat else None
        return sample_of(system, self.scenario_id, self.condition, seed)


@dataclass(frozen=True)
class Commission:
    scenarios: list[Scenario]
    conditions: list[Condition]
    seeds: int
    prompts: list[Prompt]
    """One for each image. Every first image comes before any second one."""
    untranslated: int
    """Images that have no prompt."""

    @classmethod
    def of(
        cls,
        workspace: Workspace,
        conditions: str,
        only: Sequence[str],
        notify: Notify,
        seeds: int = 1,
    ) -> "Commission":
        if not 1 <= seeds <= MOST_SEEDS:
            raise InputError(f"The number of seeds must be from 1 to {MOST_SEEDS}, not {seeds}.")
        languages = prompt_languages(workspace)
        chosen = choose_conditions(conditions, languages)
        scenarios = _dimensions_in_turn(scenarios_to_generate(workspace, notify, only))
        prompts, lacking = [], Counter[Condition]()
        for scenario in scenarios:
            for condition in chosen:
                if text := scenario.prompt(condition, languages):
                    prompts.append(Prompt(scenario_id=scenario.id, condition=condition, text=text))
                else:
                    lacking[condition] += 1
        gaps = [
            f"There is no {language} translation of {counted(count, 'scenario')}, and so no "
            "prompt. Run `vvb scenarios translate`, or choose other conditions."
            for language, count in {each.language: n for each, n in lacking.items()}.items()
        ]
        if not prompts:
            raise InputError(gaps[0])
        for gap in gaps:
            notify(gap)
        return cls(
            scenarios=scenarios,
            conditions=chosen,
            seeds=seeds,
            prompts=[each._replace(repeat=n) for n in range(seeds) for each in prompts],
            untranslated=lacking.total() * seeds,
        )

    def check_system(self, system: str) -> None:
        longest = max(self.prompts, key=lambda each: len(each.sample("").sample_id))
        fits = len(system) <= LONGEST_NAME and is_safe_id(longest.sample(system).sample_id)
        if not fits or "__" in f"_{system}_":
            raise InputError(
                f"{system!r:.80} cannot be a system's id, which begins the names of files. Use up "
                f"to {LONGEST_NAME} letters, digits, hyphens and single underscores between them."
            )

    def hand_out(self, workspace: Workspace) -> None:
        """From now on, these prompts never change."""
        fix_translations(workspace, self.scenarios, (each.language for each in self.conditions))
        stored = {each.id: each.prompts for each in self.scenarios}
        new = [
            PromptRow(
                origin="the templates",
                scenario_id=each.scenario_id,
                language=each.condition.language,
                cue=each.condition.cue,
                prompt=each.text,
            )
            for each in self.prompts
            if not each.repeat and each.condition not in stored[each.scenario_id]
        ]
        if new:
            with Changes() as changes:
                changes.add(new)
                with workspace.results.write() as connection:
                    changes.apply(connection)

    def table(self, system: str) -> Iterator[tuple[str, str, str]]:
        for each in sorted(self.prompts):
            sample_id = each.sample(system).sample_id
            yield sample_id, each.text, f"{sample_id}.png"


def export_prompts(
    workspace: Workspace, commission: Commission, system: str, out: Destination
) -> None:
    commission.check_system(system)
    out.check_file("prompts", TABLE_SUFFIXES)
    commission.hand_out(workspace)
    write_table(out, "prompts", PROMPTS_HEADER, commission.table(system))


def _dimensions_in_turn(scenarios: Sequence[Scenario]) -> list[Scenario]:
    """So that a run which is cut short has covered the six dimensions evenly."""
    seen, turns = Counter[str | None](), {}
    for each in scenarios:
        seen[each.source_dimension] += 1
        turns[each.id] = seen[each.source_dimension]
    return sorted(scenarios, key=lambda each: turns[each.id])
