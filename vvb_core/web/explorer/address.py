"""The explorer's part of the address bar, which is the only place where its choices are kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from vvb_core.analysis.choices import changed_query
from vvb_core.analysis.query import Parameters, Query
from vvb_core.reports.views import Page
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.sources import SourceQuery, page_source
from vvb_core.web.widgets import key_following_url


@dataclass(frozen=True)
class Address:
    query: Query
    source: SourceQuery
    """Its source parameters, which are the default's if the URL names none."""

    def bind(self, name: str, value: object, write: Callable[[Any], Query]) -> dict[str, Any]:
        """Arguments that make a widget show `value`, and `write` a new one into the URL."""
        key = key_following_url(f"explorer_{name}", value)
        st.session_state[key] = value  # On every run, as a popover may be opened after any.

        return {"key": key, "on_change": lambda: self.change(write(st.session_state[key]))}

    def change(self, changes: Query) -> None:
        # The URL as it is by then: another control may have changed it in the same rerun.
        query = {**self.source, **url_query()}
        st.query_params.from_dict(changed_query(current().workspace, query, changes))

    def flag(self, name: str) -> dict[str, Any]:
        """For a toggle."""
        return self.bind(name, Parameters(self.query).flag(name), lambda on: {name: "1" * on})

    def parameter(self, name: str, value: str | Sequence[str]) -> dict[str, Any]:
        """For a widget whose options are the parameter's own values."""
        return self.bind(name, value, lambda chosen: {name: chosen})


def read_address(page: Page) -> Address:
    """The demo opens on the paper's results, where the page can show them."""
    source = page_source(published=True, demo_opens_on_the_paper=page != "verifiers")
    return Address(query={**url_query(), **source}, source=source)
