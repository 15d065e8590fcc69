"""The controls above the grid."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import (
    AXES,
    MAX_SEARCH_CHARACTERS,
    OTHER_RULES,
    PAIR_PATTERNS,
    Axis,
    GridView,
    Pattern,
)
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.analysis.sources import focus_key
from vvb_core.benchmark.conditions import Condition, cue_name, language_name
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.web.context import current
from vvb_core.web.grid.address import write_view
from vvb_core.web.grid.binding import Binder
from vvb_core.web.widgets import plain

_PATTERN_LABELS: dict[Pattern, tuple[str, str]] = {
    "all_decided": ("Every judge decided", "None of the judges left it unresolved."),
    "methods_disagree": ("Judges disagree", "Two of the judges reach different states."),
    "verifiers_split": ("Verifiers split", "Their votes on an orientation differ."),
    "people_disagree": ("People disagree", "In a study, one reviewer found support, one did not."),
    "flips": ("Flips between the two conditions", "From one orientation alone to the other."),
    "changes": ("Changes between the two conditions", "From any state to any other."),
}
_VOTE_LABELS = {
    "differs_under": "Another state under the vote rule “{}”",
    "outvoted": "{} is outvoted on this dimension",
    "lone_yes": "{} is the only yes, on any dimension",
    "lone_no": "{} is the only no, on any dimension",
}


def show_controls(source: GridSource, view: GridView) -> None:
    """Into a horizontal container."""
    bound = Binder(source, view)
    st.selectbox(
        "Dimension",
        list(DIMENSION_BY_CODE),
        view.dimension.index,
        format_func=_dimension_name,
        label_visibility="collapsed",
        width=250,
        **bound(
            "dimension", view.dimension.code, lambda code, _: {"dimension": DIMENSION_BY_CODE[code]}
        ),
    )
    titles = {focus_key(each, source.judges): source.titles[each.name] for each in source.judges}
    if len(titles) > 1:
        st.segmented_control(
            "Judge",
            list(titles),
            default=view.method,
            format_func=lambda key: plain(titles[key]),
            required=True,
            label_visibility="collapsed",
            **bound("method", view.method),
        )
    st.text_input(
        "Search",
        view.search,
        placeholder="Search scenarios, evidence, reasoning",
        max_chars=MAX_SEARCH_CHARACTERS,
        icon=":material/search:",
        label_visibility="collapsed",
        **bound("search", view.search),
    )
    lists: tuple[Sequence[object], ...] = (
        view.systems,
        view.scenarios,
        view.conditions,
        view.languages,
        view.cues,
    )
    lists += (view.written_for, view.not_written_for)
    in_use = sum(map(bool, lists)) + len(view.only) + view.paired + view.retired
    in_use += view.same_images + len(view.verifier_filters)
    with st.popover(f"Filters ({in_use})" if in_use else "Filters", key="grid_filters"):
        which, patterns = st.container(width=620).columns(2, gap="medium")
        with which:
            _sample_filters(bound)
        with patterns:
            _verdict_filters(bound)
            _vote_filter(bound)
            unfiltered = GridView(
                method=view.method, dimension=view.dimension, rows=view.rows, columns=view.columns
            )
            st.button("Clear all filters", on_click=write_view, args=(source, unfiltered))
    with st.popover("Layout"):
        blocks, rows, columns = view.axes
        for direction, axis in (("rows", rows), ("columns", columns)):
            st.segmented_control(
                direction.capitalize(),
                AXES,
                default=axis,
                format_func=str.capitalize,
                required=True,
                **bound(direction, axis, partial(_laid_along, direction)),
            )
        st.caption(f"Each {blocks} has a table of its own.")


def _sample_filters(bound: Binder) -> None:
    index = bound.source.index
    names = {system.id: system.name for system in index.systems}
    _several(bound, "systems", names, lambda system: names.get(system, system))
    _several(bound, "languages", (each.language for each in index.conditions), language_name)
    _several(bound, "cues", (each.cue for each in index.conditions), cue_name)
    # Thousands of options would slow every rerun, so ids are typed; search finds sentences.
    _several(bound, "scenarios", (), str, placeholder="All, or type an id", accept_new_options=True)
    if any(each.source_dimension for each in index.scenarios):
        _several(bound, "written_for", DIMENSION_BY_CODE, _dimension_name, placeholder="Any")
    if bound.view.not_written_for:
        _several(bound, "not_written_for", DIMENSION_BY_CODE, _dimension_name)
    if bound.view.retired or retired_scenarios(current().workspace):
        st.checkbox(
            "Include removed and replaced scenarios",
            bound.view.retired,
            **bound("retired", bound.view.retired),
        )
    if bound.view.same_images or len({each.source for each in bound.source.judges}) > 1:
        st.checkbox(
            "Only images that every judge was given",
            bound.view.same_images,
            **bound("same_images", bound.view.same_images),
        )


def _several(
    bound: Binder, field: str, known: Iterable[str], name: Callable[[str], str], **widget: Any
) -> None:
    chosen: Sequence[str] = getattr(bound.view, field)
    st.multiselect(
        field.replace("_", " ").capitalize(),
        list(dict.fromkeys([*known, *chosen])),
        list(chosen),
        format_func=name,
        **{"placeholder": "All", **widget},
        **bound(field, list(chosen), lambda values, _: {field: tuple(values)}),
    )


def _verdict_filters(bound: Binder) -> None:
    view, chosen = bound.view, [condition.key for condition in bound.view.conditions]
    st.multiselect(
        "Conditions",
        list(dict.fromkeys([*(each.key for each in bound.source.index.conditions), *chosen])),
        chosen,
        format_func=lambda key: Condition.parse(key).name,
        placeholder="All, or two to compare",
        **bound(
            "conditions", chosen, lambda keys, _: {"conditions": tuple(map(Condition.parse, keys))}
        ),
    )
    st.checkbox(
        "Pair the two conditions",
        view.paired,
        help="Only scenarios that the judge resolved under both. The first is the baseline.",
        disabled=not view.has_two_conditions,
        **bound("paired", view.paired),
    )
    judge, several = bound.source.judge(view), len(bound.source.judges) > 1
    possible = {
        "all_decided": several,
        "methods_disagree": several,
        "verifiers_split": bool(judge and judge.evaluation),
    }
    for pattern, (label, meaning) in _PATTERN_LABELS.items():
        if not (possible.get(pattern, True) or pattern in view.only):
            continue
        st.checkbox(
            label,
            pattern in view.only,
            help=f"On the chosen dimension. {meaning}",
            disabled=pattern in PAIR_PATTERNS and not view.has_two_conditions,
            **bound(pattern, pattern in view.only, partial(_ticked, pattern)),
        )


def _vote_filter(bound: Binder) -> None:
    judge, chosen = bound.source.judge(bound.view), list(bound.view.verifier_filters.items())
    own = (each for each in bound.source.evaluations if judge and each.name == judge.evaluation)
    verifiers = next((each.verifiers for each in own), ())
    options = [
        (field, value)
        for field in _VOTE_LABELS
        for value in (OTHER_RULES if field == "differs_under" else verifiers)
        if len(verifiers) > 1
    ]
    if not (options or chosen):
        return
    unset = {field: getattr(GridView(), field) for field in _VOTE_LABELS}
    st.multiselect(
        "Single votes",
        list(dict.fromkeys([*options, *chosen])),
        chosen,
        format_func=lambda option: _VOTE_LABELS[option[0]].format(option[1]),
        placeholder="Any",
        **bound("votes", chosen, lambda picked, _: unset | dict(picked)),
    )


def _dimension_name(code: str) -> str:
    return DIMENSION_BY_CODE[code].name


def _ticked(pattern: Pattern, ticked: bool, view: GridView) -> dict[str, Any]:
    others = tuple(each for each in view.only if each != pattern)
    return {"only": (*others, pattern) if ticked else others}


def _laid_along(direction: str, axis: Axis, view: GridView) -> dict[str, Any]:
    """Taking the other direction's axis swaps the two."""
    _, rows, columns = view.axes
    now = {"rows": rows, "columns": columns}
    if axis != now[direction] and axis in now.values():
        return {"rows": columns, "columns": rows}
    return now | {direction: axis}
