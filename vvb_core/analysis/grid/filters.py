"""Which samples a view counts, and which of those it shows."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from vvb_core.analysis.grid.index import SampleIndex
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.verdicts import BOTH_ENDS, UNRESOLVED, Flags, Numbers
from vvb_core.analysis.grid.view import GridView, Pattern, StateFilter
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import state_of

STATE_OF_ENDS: dict[int, StateFilter] = {
    UNRESOLVED: "unresolved",
    **{ends: state_of(bool(ends & 1), bool(ends & 2)) for ends in range(BOTH_ENDS + 1)},
}


def counted_samples(source: GridSource, view: GridView) -> Flags:
    """The samples behind a score: chosen by what they are, never by their verdict."""

    def allows(chosen: tuple[object, ...], value: object) -> bool:
        return not chosen or value in chosen

    index = source.index
    systems = (allows(view.systems, system.id) for system in index.systems)
    conditions = (
        allows(view.conditions, each)
        and allows(view.languages, each.language)
        and allows(view.cues, each.cue)
        for each in index.conditions
    )
    counted = _by_code(systems, index.system_codes) & _by_code(conditions, index.condition_codes)
    if view.scenarios or view.written_for or view.not_written_for:
        scenarios = (
            allows(view.scenarios, each.id)
            and allows(view.written_for, each.source_dimension)
            and each.source_dimension not in view.not_written_for
            for each in index.scenarios
        )
        counted &= _by_code(scenarios, index.scenario_codes)
    if view.same_images and len(index.verdicts) > 1:
        for each in index.verdicts.values():
            counted &= each.given
    if view.paired:
        counted &= source.ends(view) != UNRESOLVED
        pairs = pair_numbers(index)
        baseline, target = (pairs[counted & under(index, each)] for each in view.conditions)
        counted &= np.isin(pairs, np.intersect1d(baseline, target), kind="table")
    return counted


def shown_samples(source: GridSource, view: GridView, counted: Flags) -> Flags:
    shown = counted.copy()
    if view.states:
        wanted = (state in view.states for state in STATE_OF_ENDS.values())
        shown &= _by_code(wanted, source.ends(view) - UNRESOLVED) & ~source.index.hidden
    for pattern in view.only:
        shown &= _matching(source, view, pattern, counted)
    if view.verifier_filters:
        shown &= _matching_votes(source, view)
    if view.search:
        shown &= source.searches.mentioning(view.search)
    return shown


def under(index: SampleIndex, condition: Condition) -> Flags:
    return _by_code((each == condition for each in index.conditions), index.condition_codes)


def pair_numbers(index: SampleIndex) -> Numbers:
    """One number for all the samples of a system's scenario, whatever the condition or seed."""
    return index.system_codes * len(index.scenarios) + index.scenario_codes


def _matching(source: GridSource, view: GridView, pattern: Pattern, counted: Flags) -> Flags:
    index, dimension, judge = source.index, view.dimension, source.judge(view)
    found = np.zeros(len(index), bool)
    if pattern == "people_disagree":
        return source.people_disagree(dimension)
    if judge is None:
        return found
    match pattern:
        case "verifiers_split":
            split = index.verdicts[judge.name].split >> dimension.first.index
            return (split & BOTH_ENDS).astype(bool)
        case "all_decided":
            for each in index.verdicts.values():
                found |= each.ends(dimension) == UNRESOLVED
            return ~found
        case "methods_disagree":
            for pair in combinations((each.ends(dimension) for each in index.verdicts.values()), 2):
                found |= _differ(*pair)
            return found
    own = source.ends(view)
    partner = _partner_ends(index, own, [counted & under(index, each) for each in view.conditions])
    # One orientation alone is 1 or 2; only those two multiply to 2.
    flips: Flags = own * partner == 2
    return _differ(own, partner) & (flips | (pattern == "changes"))


def _matching_votes(source: GridSource, view: GridView) -> Flags:
    judge = source.judge(view)
    if judge is None or not judge.evaluation:
        return np.zeros(len(source.index), bool)
    # Only split votes can match, and a hidden sample has none.
    verdicts = source.index.verdicts[judge.name]
    lone_yes, lone_no = verdicts.split & ~verdicts.supported, verdicts.split & verdicts.supported
    on_dimension = BOTH_ENDS << view.dimension.first.index

    def outvoted(verifier: str) -> Numbers:
        yes = source.single_votes(judge).get(verifier, verdicts.supported)
        return yes ^ verdicts.supported

    masks = []
    if view.differs_under:
        masks.append((lone_yes if view.differs_under == "any" else lone_no) & on_dimension)
    if view.outvoted:
        masks.append(verdicts.split & outvoted(view.outvoted) & on_dimension)
    if view.lone_yes:
        masks.append(lone_yes & outvoted(view.lone_yes))
    if view.lone_no:
        masks.append(lone_no & outvoted(view.lone_no))
    found: Flags = np.all(masks, axis=0)
    return found


def _differ(ours: Numbers, theirs: Numbers) -> Flags:
    """A missing verdict differs from nothing."""
    differ: Flags = (ours != UNRESOLVED) & (theirs != UNRESOLVED) & (ours != theirs)
    return differ


def _partner_ends(index: SampleIndex, ends: Numbers, arms: list[Flags]) -> Numbers:
    """For each sample, the verdict on the same system and scenario under the other condition.

    With several seeds, a cell's first image is the partner of the other cell's first, and so on.
    """
    keys = pair_numbers(index) * (int(index.place_in_cell.max(initial=0)) + 1) + index.place_in_cell
    baseline, target = map(np.flatnonzero, arms)
    _, here, there = np.intersect1d(keys[baseline], keys[target], True, return_indices=True)
    partner = np.full(len(index), UNRESOLVED, ends.dtype)
    partner[baseline[here]], partner[target[there]] = ends[target[there]], ends[baseline[here]]
    return partner


def _by_code(allowed: Iterable[bool], codes: Numbers) -> Flags:
    return np.fromiter(allowed, bool).take(codes)
