"""Writing scenarios in the formats of the release."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from vvb_core.benchmark.conditions import PAPER_CONDITIONS, Condition
from vvb_core.benchmark.prompts import conditions_of
from vvb_core.construction.catalogue import Scope, Standing, read_catalogue
from vvb_core.construction.commissions import Commission, Prompt
from vvb_core.errors import InputError
from vvb_core.formats.release import MODEL_FACING_KEYS
from vvb_core.formats.scenarios import scenario_line
from vvb_core.store.exports import Destination
from vvb_core.store.languages import prompt_languages
from vvb_core.store.scenarios import Scenario, fix_translations
from vvb_core.store.workspace import Workspace

_SCENARIOS, _REMOVED = "scenarios", "removed scenarios"
_SUFFIXES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Exported:
    scenarios: int
    untranslated: int
    """Of those, the ones that lack a prompt for some of the paper's conditions."""
    removed: int
    left_out_with_samples: int


def export_scenarios(
    workspace: Workspace,
    out: Destination,
    scope: Scope,
    *,
    everything: bool,
    removed_out: Destination | None,
) -> Exported:
    """`everything` adds the removed and the replaced, which images may still refer to."""
    if removed_out and removed_out.path.resolve() == out.path.resolve():
        raise InputError(f"{out} is named twice. Give the removed scenarios a file of their own.")
    # First, because handing the prompts out changes the workspace.
    out.check_file(_SCENARIOS, _SUFFIXES)
    if removed_out:
        removed_out.check_file(_REMOVED, _SUFFIXES)
    catalogue = read_catalogue(workspace)
    in_scope = scope.within(catalogue)
    written = in_scope if everything and in_scope else scope.retained(catalogue)
    prompts = _hand_out(workspace, [each.scenario for each in written])
    lines = [_line(each, prompts[each.scenario.id]) for each in written]
    _write_lines(out, _SCENARIOS, lines)
    removed = [each for each in Scope(scope.only).within(catalogue) if each.status == "removed"]
    if removed_out:
        _write_lines(removed_out, _REMOVED, map(_removed_line, removed))
    paper = {condition.key for condition in PAPER_CONDITIONS}
    return Exported(
        scenarios=len(lines),
        untranslated=sum(not paper <= line["prompts"].keys() for line in lines),
        removed=len(removed),
        left_out_with_samples=0
        if everything
        else sum(bool(e.scenario.samples) for e in in_scope if not e.is_retained),
    )


def _hand_out(workspace: Workspace, scenarios: list[Scenario]) -> dict[str, dict[Condition, str]]:
    """Each one's prompts. Images may be made from them, and come back by id."""
    languages = prompt_languages(workspace)
    conditions = list(dict.fromkeys([*PAPER_CONDITIONS, *conditions_of(languages)]))
    prompts = {
        each.id: {
            condition: text
            for condition in dict.fromkeys([*conditions, *sorted(each.prompts)])
            if (text := each.prompt(condition, languages))
        }
        for each in scenarios
    }
    # Also those in a language that has no template yet.
    fix_translations(workspace, scenarios, {key for each in scenarios for key in each.drafts})
    listed = [
        Prompt(scenario_id=key, condition=condition, text=text)
        for key, own in prompts.items()
        for condition, text in own.items()
    ]
    Commission(
        scenarios=scenarios, conditions=conditions, seeds=1, prompts=listed, untranslated=0
    ).hand_out(workspace)
    return prompts


def _line(standing: Standing, prompts: dict[Condition, str]) -> dict[str, Any]:
    scenario = standing.scenario
    mark = scenario.in_evaluation_set and standing.is_selected
    return scenario_line(scenario, prompts, in_evaluation_set=mark)


def _removed_line(standing: Standing) -> dict[str, Any]:
    """A line of `filtered_out.jsonl`. One that was removed by hand has no flags."""
    line, confirmed = _line(standing, {}), [f for f in standing.flags if f.ruling == "confirmed"]
    kept = ("scenario_id", "source_dimension", "cdeval_item", "concept", "scenario")
    return {key: line[key] for key in kept} | {
        "flagged_by": sorted({each.screener for flag in confirmed for each in flag.objections}),
        "flags": [
            {
                "value_dimension": MODEL_FACING_KEYS[flag.orientation.dimension],
                "fixed_orientation": flag.orientation.key,
                "quoted_text": {each.screener: each.quote for each in flag.objections},
            }
            for flag in confirmed
        ],
    }


def _write_lines(out: Destination, kind: str, lines: Iterable[dict[str, Any]]) -> None:
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    out.write_file(kind, dict.fromkeys(_SUFFIXES, text.encode))
