"""The controls above the grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import (
    AXES,
    MAX_SEARCH_CHARACTERS,
    PAIR_PATTERNS,
    PATTERNS,
    GridView,
    Pattern,
)
from vvb_core.benchmark.conditions import Condition, cue_name, cue_order, language_name
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.benchmark.methods import METHODS
from vvb_core.web.grid.address import url_query, write_view

_PATTERN_LABELS: dict[Pattern, tuple[str, str]] = {
    "methods_disagree": ("Methods disagree", "SAE and IAE reach different states."),
    "verifiers_split": ("Verifiers split", "Their votes on an orientation differ."),
    "people_disagree": (
        "People disagree",
        "In a study, one reviewer found support and one did not.",
    ),
    "flips": ("Flips between the two conditions", "From one orientation alone to the other."),
    "changes": ("Changes between the two conditions", "From any state to any other."),
}


@dataclass(frozen=True)
class _Binder:
    source: GridSource
    view: GridView

    def __call__(
        self, name: str, value: object, changes: Callable[[Any], dict[str, Any]]
    ) -> dict[str, Any]:
        """Arguments that make a widget show `value`, and write its `changes` into the URL."""
        key = f"grid_{name}"
        if st.session_state.get(key) != value:
            st.session_state[key] = value

        def on_change() -> None:
            view = replace(
                self.source.view(url_query()), page=None, **changes(st.session_state[key])
            )
            write_view(self.source, view.without_impossible_choices())

        return {"key": key, "on_change": on_change}

    def several(
        self, label: str, field: str, known: Iterable[str], name: Callable[[str], str]
    ) -> None:
        chosen: Sequence[str] = getattr(self.view, field)
        st.multiselect(
            label,
            list(dict.fromkeys([*known, *chosen])),
            format_func=name,
            placeholder="All",
            **self(field, list(chosen), lambda values: {field: tuple(values)}),
        )


def show_controls(source: GridSource, view: GridView) -> None:
    """Into a horizontal container."""
    bound = _Binder(source, view)
    st.selectbox(
        "Dimension",
        list(DIMENSION_BY_CODE),
        format_func=lambda code: DIMENSION_BY_CODE[code].name,
        label_visibility="collapsed",
        width=250,
        **bound(
            "dimension", view.dimension.code, lambda code: {"dimension": DIMENSION_BY_CODE[code]}
        ),
    )
    st.segmented_control(
        "Method",
        METHODS,
        format_func=str.upper,
        required=True,
        label_visibility="collapsed",
        **bound("method", view.method, lambda method: {"method": method}),
    )
    st.text_input(
        "Search",
        placeholder="Search scenarios and evidence",
        max_chars=MAX_SEARCH_CHARACTERS,
        icon=":material/search:",
        label_visibility="collapsed",
        **bound("search", view.search, lambda text: {"search": text.strip()}),
    )
    lists = (view.systems, view.scenarios, view.conditions, view.languages, view.cues)
    in_use = sum(map(bool, lists)) + len(view.only) + view.paired
    with st.popover(f"Filters ({in_use})" if in_use else "Filters", key="grid_filters"):
        which, patterns = st.container(width=620).columns(2, gap="medium")
        with which:
            _sample_filters(bound)
        with patterns:
            _verdict_filters(bound)
            unfiltered = GridView(view.method, view.dimension, rows=view.rows, columns=view.columns)
            st.button("Clear all filters", on_click=write_view, args=(source, unfiltered))
    with st.popover("Layout"):
        _layout(bound)


def _sample_filters(bound: _Binder) -> None:
    index, view = bound.source.index, bound.view
    names = {system.id: system.name for system in index.systems}
    bound.several("Systems", "systems", names, lambda system: names.get(system, system))
    languages = (condition.language for condition in index.conditions)
    bound.several("Languages", "languages", languages, language_name)
    cues = sorted({condition.cue for condition in index.conditions}, key=cue_order)
    bound.several("Cues", "cues", cues, cue_name)
    # Thousands of options would slow every rerun, so ids are typed; search finds sentences.
    st.multiselect(
        "Scenarios",
        view.scenarios,
        placeholder="All, or type an id",
        accept_new_options=True,
        **bound("scenarios", list(view.scenarios), lambda ids: {"scenarios": tuple(ids)}),
    )


def _verdict_filters(bound: _Binder) -> None:
    view = bound.view
    st.multiselect(
        "Conditions",
        [each.key for each in dict.fromkeys([*bound.source.index.conditions, *view.conditions])],
        format_func=lambda key: Condition.parse(key).name,
        placeholder="All, or two to compare",
        **bound(
            "conditions",
            [condition.key for condition in view.conditions],
            lambda keys: {"conditions": tuple(map(Condition.parse, keys))},
        ),
    )
    st.checkbox(
        "Pair the two conditions",
        help="Only scenarios that the method resolved under both. The first is the baseline.",
        disabled=not view.has_two_conditions,
        **bound("paired", view.paired, lambda paired: {"paired": paired}),
    )

    def ticked(_: bool) -> dict[str, Any]:
        return {"only": tuple(each for each in PATTERNS if st.session_state[f"grid_{each}"])}

    for pattern, (label, meaning) in _PATTERN_LABELS.items():
        st.checkbox(
            label,
            help=f"On the chosen dimension. {meaning}",
            disabled=pattern in PAIR_PATTERNS and not view.has_two_conditions,
            **bound(pattern, pattern in view.only, ticked),
        )


def _layout(bound: _Binder) -> None:
    blocks, rows, columns = bound.view.axes
    # Taking the other direction's axis swaps the two.
    st.segmented_control(
        "Rows",
        AXES,
        format_func=str.capitalize,
        required=True,
        **bound(
            "rows", rows, lambda new: {"rows": new, "columns": rows if new == columns else columns}
        ),
    )
    st.segmented_control(
        "Columns",
        AXES,
        format_func=str.capitalize,
        required=True,
        **bound(
            "columns",
            columns,
            lambda new: {"columns": new, "rows": columns if new == rows else rows},
        ),
    )
    st.caption(f"Each {blocks} has a table of its own.")
