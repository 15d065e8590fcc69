"""Choosing the evaluation set: by a seeded draw, or by id."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.construction.catalogue import Scope, Standing, read_catalogue
from vvb_core.construction.sentences import first_version
from vvb_core.errors import InputError, some_of
from vvb_core.formats.release import digest
from vvb_core.formats.selections import read_selection
from vvb_core.formats.text import Notify
from vvb_core.store.scenario_log import Chosen, log
from vvb_core.store.scenarios import Scenario, mark_in_evaluation_set, set_evaluation_set
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


@dataclass(frozen=True)
class Choice:
    scenario_ids: list[str]
    by_dimension: dict[str, int]
    added: int
    dropped: int

    def sentence(self, *, dry_run: bool) -> str:
        strata = ", ".join(f"{code} {count:,}" for code, count in self.by_dimension.items())
        return (
            f"The evaluation set {'would have' if dry_run else 'has'} "
            f"{counted(len(self.scenario_ids), 'scenario')} ({strata}): "
            f"{self.added:,} added, {self.dropped:,} dropped."
        )


def draw(
    workspace: Workspace,
    per_dimension: int,
    seed: int,
    notify: Notify,
    scope: Scope,
    *,
    unscreened: bool = False,
    dry_run: bool = False,
) -> Choice:
    """So many for each source dimension that any scenario in scope has. No sentence comes twice."""
    catalogue = read_catalogue(workspace)
    in_scope = scope.retained(catalogue)
    allowed = ("passed", "unscreened") if unscreened else ("passed",)
    pool = [each.scenario for each in in_scope if each.status in allowed]
    drawn = _first_in_each_dimension(pool, per_dimension, seed)
    counts = Counter(each.source_dimension for each in drawn)
    present = {each.scenario.source_dimension for each in in_scope}
    left_out = _left_out(in_scope, allowed)
    short = [code for code in DIMENSION_BY_CODE if code in present and counts[code] < per_dimension]
    if short or not drawn:
        only = ", ".join(f"{code} has {counts[code]:,}" for code in short) or "there are none"
        fault = f"Too few distinct sentences to draw {per_dimension:,} a dimension: {only}."
        raise InputError(" ".join([fault, *left_out, "Draw fewer, or add scenarios."]))
    for notice in left_out:
        notify(notice)
    if absent := [code for code in DIMENSION_BY_CODE if code not in present]:
        notify(f"No scenario was written for {', '.join(absent)}.")
    how = f"drawn from {len(pool):,}, {per_dimension:,} a dimension, with seed {seed}"
    return _choose(workspace, catalogue.values(), drawn, how, dry_run=dry_run)


def select(
    workspace: Workspace,
    file: Path | None,
    only: tuple[str, ...],
    notify: Notify,
    *,
    dry_run: bool = False,
) -> Choice:
    """Those that a file lists, and those that `only` names."""
    if file is None and not only:
        raise InputError("Name a file of ids, or give --only PATTERN.")
    catalogue = read_catalogue(workspace)
    listed = read_selection(file, notify) if file else {}
    for scenario_id, origin in listed.items():
        if scenario_id not in catalogue:
            raise InputError(
                f"{origin}: the workspace has no scenario {scenario_id!r:.80}. "
                "Import the scenarios first, with `vvb import`."
            )
    named = {*listed, *only}
    chosen = [
        each
        for each in Scope((*listed, *only)).within(catalogue)
        # A pattern means the current versions. An earlier one comes back only by its own id.
        if each.status != "replaced" or each.scenario.id in named
    ]
    if removed := [each.scenario.id for each in chosen if each.is_removed]:
        notify(f"Left out, because they were removed: {some_of(removed)}.")
    scenarios = [each.scenario for each in chosen if not each.is_removed]
    if not scenarios:
        raise InputError("Every scenario that was asked for is removed or replaced. Name others.")
    how = f"selected from {', '.join([*([file.name] if file else []), *only])}"
    return _choose(workspace, catalogue.values(), scenarios, how, dry_run=dry_run)


def include(workspace: Workspace, scenario_id: str, *, included: bool) -> None:
    """Puts one scenario into the evaluation set, or takes it out."""
    how = "put in by hand" if included else "taken out by hand"
    with workspace.results.write() as connection:
        mark_in_evaluation_set(connection, scenario_id, included)
        # Before the commit: only the log tells an emptied set from one that was never chosen.
        log(workspace, Chosen(how, (scenario_id,)))


def _first_in_each_dimension(pool: Iterable[Scenario], most: int, seed: int) -> list[Scenario]:
    """Each has a lot of its own, so one that leaves the pool changes no other's place."""
    drawn: list[Scenario] = []
    counts: Counter[str] = Counter()
    taken: set[tuple[str, str]] = set()
    for each in sorted(pool, key=lambda each: digest([seed, first_version(each.id)])):
        known_by = {("id", first_version(each.id)), ("sentence", each.sentence.casefold())}
        if each.source_dimension and counts[each.source_dimension] < most and not known_by & taken:
            drawn.append(each)
            counts[each.source_dimension] += 1
            taken |= known_by
    return drawn


def _left_out(in_scope: Collection[Standing], allowed: Collection[str]) -> list[str]:
    statuses = Counter(each.status for each in in_scope if each.status not in allowed)
    counts = {
        "whose flags await a ruling (`vvb scenarios flags`)": statuses["flagged"],
        "not screened here (`vvb scenarios screen`, or --unscreened)": statuses["unscreened"],
        "with no source dimension": sum(not each.scenario.source_dimension for each in in_scope),
    }
    return [f"Left out: {counted(n, 'scenario')} {why}." for why, n in counts.items() if n]


def _choose(
    workspace: Workspace,
    everything: Iterable[Standing],
    chosen: Collection[Scenario],
    how: str,
    *,
    dry_run: bool,
) -> Choice:
    before = {each.scenario.id for each in everything if each.is_selected}
    ids = {each.id for each in chosen}
    if not dry_run:
        with workspace.results.write() as connection:
            set_evaluation_set(connection, ids)
        log(workspace, Chosen(how, tuple(sorted(ids))))
    counts = Counter(each.source_dimension or "unknown" for each in chosen)
    strata = {code: counts[code] for code in (*DIMENSION_BY_CODE, "unknown") if counts[code]}
    return Choice(sorted(ids), strata, len(ids - before), len(before - ids))
