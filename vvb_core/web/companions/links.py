"""Links from a companion's figures to the items behind them, on the same page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup

from vvb_core.companions.report import Record, Table
from vvb_core.reports.tables import Grid

Link = Callable[[Record], str]
"""Gives the address of the items behind a row of a table."""


def tab_parameter(title: str) -> str:
    return title.lower().replace(" ", "-")


def address(tab: str, *, keep: tuple[str, ...] = (), **choices: object) -> str:
    """A tab with some choices made. `keep` are parameters of the present address that stay."""
    kept: Mapping[str, object] = {name: st.query_params.get(name) for name in keep}
    query = {"tab": tab_parameter(tab), **kept, **choices}
    return "?" + urlencode({name: value for name, value in query.items() if value})


@dataclass(frozen=True)
class LinkedTable:
    """A table in which each row ends its labels with a link."""

    table: Table
    link: Link
    words: str

    @property
    def key(self) -> str:
        return self.table.key

    @property
    def caption(self) -> str:
        return self.table.caption

    @property
    def note(self) -> str:
        return self.table.note

    @property
    def grid(self) -> Grid:
        grid, anchor = self.table.grid, Markup('<a href="{}" target="_self">{}</a>')
        labels = [
            [*own, anchor.format(self.link(row), self.words)]
            for own, row in zip(grid.labels, self.table.rows, strict=True)
        ]
        return replace(grid, label_titles=[*grid.label_titles, "Open"], labels=labels)
