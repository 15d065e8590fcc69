"""The explorer's part of the address bar, which is the only place where its choices are kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from vvb_core.analysis.choices import changed_query, evaluations_of, source_query
from vvb_core.analysis.query import Query
from vvb_core.reports.views import Page
from vvb_core.web.context import current
from vvb_core.web.grid.address import url_query
from vvb_core.web.widgets import key_following_url

_LAST_EVALUATION = "explorer_last_evaluation"


@dataclass(frozen=True)
class Address:
    query: Query

    def bind(self, name: str, value: object, write: Callable[[Any], Query]) -> dict[str, Any]:
        """Arguments that make a widget show `value`, and `write` a new one into the URL."""
        key = key_following_url(f"explorer_{name}", value)
        st.session_state[key] = value  # On every run, as a popover may be opened after any.

        def on_change() -> None:
            # The URL as it is by then: another control may have changed it in the same rerun.
            query = {**self._source, **url_query()}
            changes = write(st.session_state[key])
            if "evaluation" in changes or "published" in changes:
                st.session_state[_LAST_EVALUATION] = changes.get("evaluation")
            st.query_params.from_dict(changed_query(current().workspace, query, changes))

        return {"key": key, "on_change": on_change}

    def parameter(self, name: str, value: str | Sequence[str]) -> dict[str, Any]:
        """For a widget whose options are the parameter's own values."""
        return self.bind(name, value, lambda chosen: {name: chosen})

    @property
    def _source(self) -> Query:
        return {
            name: self.query[name] for name in ("published", "evaluation") if name in self.query
        }


def read_address(page: Page) -> Address:
    """A URL without a source means the newest evaluation, but the demo opens on the paper's."""
    query = url_query()
    if "published" in query or "evaluation" in query:
        return Address(query)
    evaluations = [each.name for each in evaluations_of(current().workspace)]
    # The navigation drops the query, so an evaluation that was chosen is carried over by hand.
    if (last := st.session_state.get(_LAST_EVALUATION)) in evaluations:
        st.query_params["evaluation"] = last
        return Address({**query, **source_query(last)})
    on_the_paper = not evaluations or (current().is_demo and page != "verifiers")
    return Address({**source_query(None if on_the_paper else evaluations[0]), **query})
