"""Tying a widget to a part of the grid's view, which lives in the URL."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import GridView
from vvb_core.web.grid.address import url_query, write_view

Changes = Callable[[Any, GridView], dict[str, Any]]
"""From a widget's new value, and the view as it is by then, to the fields that change."""


@dataclass(frozen=True)
class Binder:
    source: GridSource
    view: GridView

    def __call__(self, name: str, value: object, changes: Changes | None = None) -> dict[str, Any]:
        """A key and a callback, for a widget that is also given `value` as its default."""
        # A widget in a closed popover is not in the browser, so it would miss a value set through
        # the session state, and send its old one back. When the URL overrules it, it is replaced.
        generations = st.session_state.setdefault("grid_generations", {})
        if st.session_state.get(f"grid_{name}_{generations.setdefault(name, 0)}", value) != value:
            generations[name] += 1
        key = f"grid_{name}_{generations[name]}"

        def on_change() -> None:
            new, view = st.session_state[key], self.source.view(url_query())
            fields = changes(new, view) if changes else {name: new}
            write_view(self.source, replace(view, page=None, **fields).without_impossible_choices())

        return {"key": key, "on_change": on_change}
