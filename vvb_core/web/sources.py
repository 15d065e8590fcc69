"""Choosing whose decisions a page shows. The choice is in the URL, and goes from page to page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from vvb_core.analysis.query import Parameters
from vvb_core.analysis.sources import SOURCE_PARAMETERS, judges_query, linked_judges
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError
from vvb_core.judges import (
    choose_judges,
    default_source,
    list_judges,
    set_default_source,
    sources_of,
)
from vvb_core.web.context import current
from vvb_core.web.widgets import key_following_url, plain, shown_errors

SourceQuery = dict[str, list[str]]

_KEPT = "kept_source"
_THE_PAPER: SourceQuery = {"published": ["1"]}
# No judge has a blank name.
_PUBLISHED = " "


def page_source(*, published: bool, demo_opens_on_the_paper: bool = False) -> SourceQuery:
    """The page's source parameters: the URL's, else the last page's, else the default's.

    `published` says whether the page can show the paper's results. If there are several sources
    and none has been chosen, the page asks which, and stops there.
    """
    workspace = current().workspace
    in_url = {n: st.query_params.get_all(n) for n in SOURCE_PARAMETERS if n in st.query_params}
    if _is_the_paper(in_url) and not published:
        in_url = {}
    if in_url:
        if _can_be_shown(in_url):
            st.session_state[_KEPT] = in_url
        return in_url
    # The navigation drops the query, so the last choice is carried over by hand.
    kept: SourceQuery = st.session_state.get(_KEPT, {})
    if kept and _can_be_shown(kept) and (published or not _is_the_paper(kept)):
        st.query_params.update(kept)
        return kept
    if not list_judges(workspace) or (demo_opens_on_the_paper and current().is_demo):
        return dict(_THE_PAPER) if published else {}
    if default_source(workspace) is None:
        _ask_which()
    return judges_query(workspace, choose_judges(workspace))


def pick_source(source: SourceQuery, *, published: bool, keep: Sequence[str] = ()) -> None:
    """Into a horizontal container: the source, and another judge to compare it with.

    A new source clears the URL's other parameters, but for those in `keep`.
    """
    workspace = current().workspace
    everyone = list_judges(workspace)
    shown = [] if _is_the_paper(source) else linked_judges(workspace, source)
    labels = _labels(everyone) | (
        {_PUBLISHED: "The paper's results (published)"} if published else {}
    )
    if not labels:
        return
    names = [name for values in judges_query(workspace, shown).values() for name in values]
    first, *others = names or [_PUBLISHED]

    def choose(name: str) -> None:
        kept = {each: st.query_params.get_all(each) for each in keep if each in st.query_params}
        st.query_params.from_dict(kept | _query_of([name]))

    def compare_with(chosen: list[str]) -> None:
        dropped = (*SOURCE_PARAMETERS, "method")
        rest = {n: st.query_params.get_all(n) for n in st.query_params if n not in dropped}
        st.query_params.from_dict(rest | _query_of([first, *chosen]))

    widget: dict[str, Any] = {
        "format_func": labels.__getitem__,
        "label_visibility": "collapsed",
        "width": 260,
    }
    st.selectbox("Results", list(labels), **widget, **_bound("source", first, choose))
    if not shown:
        return
    own = set(choose_judges(workspace, [first]))
    rivals = [n for n in _labels(everyone) if own.isdisjoint(choose_judges(workspace, [n]))]
    if rivals:
        st.multiselect(
            "Compare with",
            rivals,
            placeholder="Compare with another judge",
            **widget,
            **_bound("compared", [each for each in others if each in rivals], compare_with),
        )


def _labels(judges: Sequence[Judge]) -> dict[str, str]:
    """Each source as a whole, then each single method of an evaluation."""
    labels = {}
    for source in sources_of(judges):
        first, *more = (each for each in judges if sources_of([each]) == [source])
        whole = first.source_title.removeprefix("evaluation ") + " (simulated)" * first.simulated
        labels[source] = whole if first.evaluation else first.label
        labels |= {each.name: each.label for each in (first, *more) if more}
    return labels


def _query_of(names: Sequence[str]) -> SourceQuery:
    if names[0] == _PUBLISHED:
        return dict(_THE_PAPER)
    workspace = current().workspace
    return judges_query(workspace, choose_judges(workspace, names))


def _bound(name: str, value: object, write: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and `write` a new one into the URL."""
    key = key_following_url(name, value)
    st.session_state[key] = value
    return {"key": key, "on_change": shown_errors()(lambda: write(st.session_state[key]))}


def _is_the_paper(source: Mapping[str, list[str]]) -> bool:
    return Parameters(source).last("published") == "1"


def _can_be_shown(source: SourceQuery) -> bool:
    """False once its judge has been removed, or its study reopened."""
    try:
        return _is_the_paper(source) or bool(linked_judges(current().workspace, source))
    except InputError:
        return False


def _ask_which() -> None:
    workspace = current().workspace
    judges = list_judges(workspace)
    labels = _labels(judges)
    st.info("This workspace holds several sources of decisions. Choose the one to show.")
    remember = not current().read_only and st.checkbox(
        "Also make it the default, here and for commands"
    )

    def choose(name: str) -> None:
        if remember:
            set_default_source(workspace, name)
        st.query_params.update(_query_of([name]))

    with st.container(horizontal=True):
        for name in sources_of(judges):
            st.button(plain(labels[name]), on_click=shown_errors()(partial(choose, name)))
    st.stop()
