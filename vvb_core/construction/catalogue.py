"""Where each scenario stands: what was stored, with what screeners and people said of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, get_args

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, Orientation
from vvb_core.errors import InputError, some_of
from vvb_core.formats.text import Notify
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.scenario_log import Chosen, Ruled, Ruling, Withdrawn, read_log
from vvb_core.store.scenarios import Scenario, read_scenarios
from vvb_core.store.screenings import Objection, Screener, read_objections, read_screeners
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

SCREENERS = 2
Status = Literal["passed", "flagged", "unscreened", "removed", "replaced"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Flag:
    """An orientation that at least one screener finds fixed, by words that are in the sentence."""

    orientation: Orientation
    objections: tuple[Objection, ...]
    ruling: Ruling | None
    reason: str


@dataclass(frozen=True)
class Standing:
    scenario: Scenario
    screeners: set[Screener]
    flags: list[Flag]
    misquoted: list[Objection]
    """These count for nothing."""
    withdrawn: bool
    replaced_by: str | None
    stale_translations: dict[str, str]
    """An earlier version's, in the languages that this one lacks."""

    @property
    def status(self) -> Status:
        # An earlier version can be selected again by its id, and is then in use like any other.
        if self.replaced_by and not self.scenario.in_evaluation_set:
            return "replaced"
        if self.is_removed:
            return "removed"
        if any(flag.ruling is None for flag in self.flags):
            return "flagged"
        models = {(each.name, each.model) for each in self.screeners}
        return "passed" if len(models) >= SCREENERS else "unscreened"

    @property
    def is_removed(self) -> bool:
        return self.withdrawn or any(flag.ruling == "confirmed" for flag in self.flags)

    @property
    def is_retained(self) -> bool:
        return self.status not in ("removed", "replaced")

    @property
    def is_selected(self) -> bool:
        """A removed scenario keeps its mark, so that taking the ruling back restores the set."""
        return bool(self.scenario.in_evaluation_set) and self.is_retained

    def awaits(self, flag: Flag) -> bool:
        """Once a scenario is removed, its other flags need no ruling."""
        return flag.ruling is None and self.is_retained

    def mentions(self, words: str) -> bool:
        scenario = self.scenario
        texts = (scenario.id, scenario.sentence, scenario.domain, *scenario.translations.values())
        text = " ".join(filter(None, texts)).casefold()
        return all(word in text for word in words.casefold().split())

    def summary(self) -> str:
        said = {
            "passed": "passed screening",
            "flagged": "has a flag to rule on",
            "unscreened": "not screened by two models here",
            "removed": "removed by hand" if self.withdrawn else "removed by a confirmed flag",
            "replaced": f"replaced by {self.replaced_by}",
        }[self.status]
        return f"{said} · in the evaluation set" if self.is_selected else said


@dataclass(frozen=True)
class Scope:
    """Which scenarios a command works on."""

    only: tuple[str, ...] = ()
    """Ids, or patterns such as `starter_*`."""
    selected: bool = False

    def within(self, catalogue: Mapping[str, Standing]) -> list[Standing]:
        """With removed and replaced ones. Raises InputError over a pattern that matches none."""
        if not catalogue:
            raise InputError(
                "The workspace has no scenarios. Run `vvb scenarios starter`, import a "
                "scenarios.jsonl, or run `vvb scenarios build`."
            )
        ids = _matching(catalogue, self.only) if self.only else catalogue
        found = [catalogue[each] for each in ids]
        return [each for each in found if each.is_selected or not self.selected]

    def retained(self, catalogue: Mapping[str, Standing]) -> list[Standing]:
        if found := [each for each in self.within(catalogue) if each.is_retained]:
            return found
        fault = "not in the evaluation set" if self.selected else "removed or replaced"
        raise InputError(
            f"Every scenario that was asked for is {fault}. `vvb scenarios list --all` shows them."
        )


def read_catalogue(workspace: Workspace) -> dict[str, Standing]:
    """By id, and in order of id."""
    scenarios, screeners, objections = _stored(workspace)
    rulings: dict[tuple[str, str], Ruled] = {}
    withdrawn: dict[str, bool] = {}
    for _, entry in read_log(workspace):
        if isinstance(entry, Ruled):
            rulings[entry.sentence, entry.orientation] = entry
        elif isinstance(entry, Withdrawn):
            withdrawn[entry.scenario_id] = entry.withdrawn
    successors = {each.replaces: each.id for each in scenarios.values()}
    return {
        each.id: Standing(
            scenario=each,
            screeners=screeners.get(each.sentence, set()),
            flags=list(_flags(each.sentence, objections.get(each.sentence, []), rulings)),
            misquoted=[said for said in objections.get(each.sentence, []) if not said.quote_found],
            withdrawn=withdrawn.get(each.id, False),
            replaced_by=successors.get(each.id),
            stale_translations=_stale_translations(each, scenarios),
        )
        for each in scenarios.values()
    }


def scenarios_to_generate(
    workspace: Workspace, notify: Notify, only: Sequence[str] = ()
) -> list[Scenario]:
    """Those that `only` names; else the evaluation set; else, if none was chosen, all."""
    catalogue = read_catalogue(workspace)
    has_a_set = any(each.scenario.in_evaluation_set for each in catalogue.values())
    if not has_a_set and not only and any(isinstance(e, Chosen) for _, e in read_log(workspace)):
        raise InputError(
            "The evaluation set is empty, so there is nothing to generate. Put scenarios into it "
            "on the Scenarios page, or with `vvb scenarios select` or `vvb scenarios draw`."
        )
    chosen = Scope(tuple(only), selected=has_a_set and not only).retained(catalogue)
    if flagged := [each.scenario.id for each in chosen if each.status == "flagged"]:
        notify(
            f"Nobody has ruled on the flags of {counted(len(flagged), 'scenario')}: "
            f"{some_of(flagged)}. `vvb scenarios flags` shows them."
        )
    return [each.scenario for each in chosen]


def find(catalogue: Mapping[str, Standing], scenario_id: str) -> Standing:
    if scenario_id not in catalogue:
        raise InputError(f"There is no scenario {scenario_id}. `vvb scenarios list` shows them.")
    return catalogue[scenario_id]


def flags_of(standings: Iterable[Standing]) -> list[tuple[Standing, Flag]]:
    return [(each, flag) for each in standings if each.status != "replaced" for flag in each.flags]


def describe(standings: Iterable[Standing]) -> str:
    """`60 scenarios, 12 in the evaluation set: 57 passed, 3 flagged.`"""
    listed = list(standings)
    counts = Counter(each.status for each in listed)
    parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    selected = sum(each.is_selected for each in listed)
    said = f"{counted(len(listed), 'scenario')}, {selected:,} in the evaluation set"
    return f"{said}: {parts}." if parts else f"{said}."


@cached_by_revision
def _stored(
    workspace: Workspace,
) -> tuple[dict[str, Scenario], dict[str, set[Screener]], dict[str, list[Objection]]]:
    with workspace.results.read() as connection:
        return read_scenarios(connection), read_screeners(connection), read_objections(connection)


def _matching(ids: Collection[str], patterns: Iterable[str]) -> list[str]:
    found: set[str] = set()
    for pattern in patterns:
        matches = [pattern] if pattern in ids else [i for i in ids if fnmatchcase(i, pattern)]
        if not matches:
            raise InputError(
                f"No scenario's id matches {pattern!r:.80}. The workspace has: {some_of(ids)}."
            )
        found.update(matches)
    return sorted(found)


def _flags(
    sentence: str, objections: Sequence[Objection], rulings: Mapping[tuple[str, str], Ruled]
) -> Iterator[Flag]:
    counting = [each for each in objections if each.quote_found]
    for key, orientation in ORIENTATION_BY_KEY.items() if counting else ():
        if raised := tuple(each for each in counting if each.orientation == key):
            ruled = rulings.get((sentence, key))
            yield Flag(
                orientation=orientation,
                objections=raised,
                ruling=ruled.ruling if ruled else None,
                reason=ruled.reason if ruled else "",
            )


def _stale_translations(scenario: Scenario, scenarios: Mapping[str, Scenario]) -> dict[str, str]:
    found: dict[str, str] = {}
    seen, earlier = {scenario.id}, scenarios.get(scenario.replaces or "")
    # An imported file can make versions replace each other in a ring.
    while earlier and earlier.id not in seen:
        seen.add(earlier.id)
        found = earlier.translations | found
        earlier = scenarios.get(earlier.replaces or "")
    return {key: text for key, text in found.items() if key not in scenario.translations}
