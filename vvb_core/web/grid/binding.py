"""Tying a widget to a part of the grid's view, which lives in the URL."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import GridView
from vvb_core.web.grid.address import url_query, write_view
from vvb_core.web.widgets import key_following_url

Changes = Callable[[Any, GridView], dict[str, Any]]
"""From a widget's new value, and the view as it is by then, to the fields that change."""


@dataclass(frozen=True)
class Binder:
    source: GridSource
    view: GridView

    def __call__(self, name: str, value: object, changes: Changes | None = None) -> dict[str, Any]:
        """A key and a callback, for a widget that is also given `value` as its default."""
        key = key_following_url(f"grid_{name}", value)

        def on_change() -> None:
            new, view = st.session_state[key], self.source.view(url_query())
            fields = changes(new, view) if changes else {name: new}
            write_view(self.source, replace(view, page=None, **fields).without_impossible_choices())

        return {"key": key, "on_change": on_change}
