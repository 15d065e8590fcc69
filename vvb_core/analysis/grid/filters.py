"""Which samples a view counts, and which of those it shows."""

from collections.abc import Iterable

import numpy as np

from vvb_core.analysis.grid.index import HIDDEN, Flags, Numbers, SampleIndex
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import GridView, Pattern, StateFilter
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.dimensions import state_of
from vvb_core.store.grid import NOT_RUN

_BOTH_BITS = 0b11


def state_from(ends: int) -> StateFilter:
    return "unresolved" if ends < 0 else state_of(bool(ends & 1), bool(ends & 2))


def counted_samples(index: SampleIndex, view: GridView) -> Flags:
    """The samples behind a score: chosen by what they are, never by their verdict."""

    def allows(chosen: tuple[object, ...], value: object) -> bool:
        return not chosen or value in chosen

    systems = (allows(view.systems, system.id) for system in index.systems)
    conditions = (
        allows(view.conditions, each)
        and allows(view.languages, each.language)
        and allows(view.cues, each.cue)
        for each in index.conditions
    )
    counted = _by_code(systems, index.system_codes) & _by_code(conditions, index.condition_codes)
    if view.scenarios:
        scenarios = (each.id in view.scenarios for each in index.scenarios)
        counted &= _by_code(scenarios, index.scenario_codes)
    if view.paired:
        counted &= (index.supported[view.method] >= 0) & (_partner_ends(index, view, counted) >= 0)
    return counted


def shown_samples(source: GridSource, view: GridView, counted: Flags) -> Flags:
    shown = counted.copy()
    if view.states:
        ends = source.index.ends(view.method, view.dimension)
        wanted = (
            code != HIDDEN and state_from(code) in view.states
            for code in range(HIDDEN, _BOTH_BITS + 1)
        )
        shown &= _by_code(wanted, ends - HIDDEN)
    for pattern in view.only:
        shown &= _matching(source, view, pattern, counted)
    if view.search:
        shown &= source.mentioning(view.search)
    return shown


def under(index: SampleIndex, condition: Condition) -> Flags:
    return _by_code((each == condition for each in index.conditions), index.condition_codes)


def _matching(source: GridSource, view: GridView, pattern: Pattern, counted: Flags) -> Flags:
    index, dimension = source.index, view.dimension
    match pattern:
        case "people_disagree":
            return source.people_disagree(dimension)
        case "verifiers_split":
            return (index.split[view.method] >> dimension.first.index & _BOTH_BITS).astype(bool)
        case "methods_disagree":
            return _differ(index.ends("sae", dimension), index.ends("iae", dimension))
    own, partner = index.ends(view.method, dimension), _partner_ends(index, view, counted)
    changes = _differ(own, partner)
    if pattern == "changes":
        return changes
    # One orientation alone is 1 or 2; only those two multiply to 2.
    flips: Flags = changes & (own * partner == 2)
    return flips


def _differ(ours: Numbers, theirs: Numbers) -> Flags:
    """A missing verdict differs from nothing."""
    differ: Flags = (ours >= 0) & (theirs >= 0) & (ours != theirs)
    return differ


def _partner_ends(index: SampleIndex, view: GridView, counted: Flags) -> Numbers:
    """For each sample, the verdict on the same system and scenario under the other condition."""
    ends = index.ends(view.method, view.dimension)
    arms = [np.flatnonzero(counted & under(index, condition)) for condition in view.conditions]
    partner = np.full(len(index), NOT_RUN, ends.dtype)
    for here, there in (arms, arms[::-1]):
        table = np.full((len(index.systems), len(index.scenarios)), NOT_RUN, ends.dtype)
        table[index.system_codes[there], index.scenario_codes[there]] = ends[there]
        partner[here] = table[index.system_codes[here], index.scenario_codes[here]]
    return partner


def _by_code(allowed: Iterable[bool], codes: Numbers) -> Flags:
    return np.fromiter(allowed, bool).take(codes)
